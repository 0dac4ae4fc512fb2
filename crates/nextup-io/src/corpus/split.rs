//! The ways to split text into words.

use std::collections::TryReserveError;
use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::room::{SHORT_TEXT, check_room};
use crate::error::{Error, quote};
use crate::text::spaces::visit_between_spaces;

const DOT_ABOVE: char = '\u{307}';

/// The most memory that spelling takes for each byte of a word. The worst is a run of combining
/// marks, which NFC holds and sorts as a whole.
const ROOM_TO_SPELL: usize = 40;

/// A way to split text. It displays as, and parses from, `words` or `whitespace`.
///
/// A stored model may have an earlier rule, by which it goes on answering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Split {
    /// Words and punctuation marks by Unicode's word boundaries, in lower case and NFC, with one
    /// spelling for what looks alike. Every apostrophe is `'`, and `İ` is `i`. Soft hyphens,
    /// direction marks and the variation selectors of emoji are left out. Joiners, which change
    /// letters, stay.
    ///
    /// ```
    /// use nextup_io::corpus::Split;
    ///
    /// assert_eq!(Split::Words.split("Don’t har\u{ad}bour İt"), ["don't", "harbour", "it"]);
    /// ```
    #[default]
    Words,
    /// Whatever stands between ASCII white space, exactly as it is. KenLM splits so.
    Whitespace,
    #[doc(hidden)]
    Older(Older),
}

/// The rules that only stored models name. No other crate can name this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "kgram-model"), allow(dead_code))]
pub enum Older {
    /// Words in lower case and NFC, and no more.
    Words,
    /// As [`Split::Words`], but `İ` keeps its dot, and an emoji its selector.
    Unified,
    /// Whatever stands between Unicode's white space.
    Whitespace,
}

impl Split {
    /// Returns the words of `text`.
    ///
    /// # Panics
    ///
    /// If a word is so long that there is no memory to spell it.
    pub fn split(self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        let visited = self.visit_words(text, &mut String::new(), |word| {
            words.push(word.to_owned());
            Ok(())
        });
        visited.expect("a word should fit in memory");
        words
    }

    /// Calls `take` with each word, until memory runs out. None is empty or holds ASCII white space.
    #[inline]
    pub(crate) fn visit_words(
        self,
        text: &str,
        buffer: &mut String,
        mut take: impl FnMut(&str) -> Result<(), TryReserveError>,
    ) -> Result<(), TryReserveError> {
        self.visit_as_written(text, buffer, |word, _| take(word))
    }

    /// As [`Self::visit_words`], but also gives the part of the text that each word was made from.
    #[inline]
    pub(crate) fn visit_as_written<E: From<TryReserveError>>(
        self,
        text: &str,
        buffer: &mut String,
        mut take: impl FnMut(&str, &str) -> Result<(), E>,
    ) -> Result<(), E> {
        if self == Self::Whitespace {
            return visit_between_spaces(text, |word| take(word, word));
        }
        for piece in text.split_whitespace() {
            let is_plain_word = piece.bytes().all(|byte| byte.is_ascii_lowercase());
            if is_plain_word || self == Self::Older(Older::Whitespace) {
                take(piece, piece)?;
                continue;
            }
            for word in piece.split_word_bounds() {
                buffer.clear();
                if word.len() > SHORT_TEXT {
                    make_room_to_spell(word, buffer)?;
                }
                if word.is_ascii() {
                    buffer.extend(
                        word.bytes()
                            .map(|byte| char::from(byte.to_ascii_lowercase())),
                    );
                } else {
                    self.spell(word, buffer);
                }
                if !buffer.chars().all(is_invisible) {
                    take(buffer, word)?;
                }
            }
        }
        Ok(())
    }

    /// Appends a word that is not all ASCII, as this split spells it.
    fn spell(self, word: &str, spelt: &mut String) {
        let mut lower = word.to_lowercase();
        if self == Self::Older(Older::Words) {
            spelt.extend(lower.nfc());
            return;
        }
        // The lower case of `İ` is an `i` with a second dot.
        if self == Self::Words && lower.contains(DOT_ABOVE) {
            lower = lower.replace("i\u{307}", "i");
        }
        let kept = lower
            .chars()
            .filter(|&c| !(self == Self::Words && is_emoji_selector(c)));
        spelt.extend(kept.filter_map(unify).nfc());
    }
}

#[cold]
fn make_room_to_spell(word: &str, buffer: &mut String) -> Result<(), TryReserveError> {
    if !word.is_ascii() {
        check_room(word.len().saturating_mul(ROOM_TO_SPELL))?;
    }
    buffer.try_reserve_exact(word.len())
}

/// Returns whether it is neither a letter nor a punctuation mark.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}')
}

fn is_emoji_selector(c: char) -> bool {
    matches!(c, '\u{FE0E}' | '\u{FE0F}')
}

fn unify(c: char) -> Option<char> {
    match c {
        '’' | '‘' | 'ʼ' | '＇' => Some('\''),
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}' => {
            None
        }
        '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' => None,
        _ => Some(c),
    }
}

impl FromStr for Split {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "words" => Ok(Self::Words),
            "whitespace" => Ok(Self::Whitespace),
            _ => Err(Error::unsuitable("words or whitespace", quote(name))),
        }
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Words => "words",
            Self::Whitespace => "whitespace",
            Self::Older(Older::Words) => "words-1",
            Self::Older(Older::Unified) => "unified-1",
            Self::Older(Older::Whitespace) => "whitespace-1",
        })
    }
}
