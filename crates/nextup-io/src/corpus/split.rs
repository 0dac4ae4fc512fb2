use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::error::{Error, quote};

/// A way to split text. It displays as, and parses from, `words`, `unified` or `whitespace`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Split {
    /// Words and punctuation marks by Unicode's word boundaries, in lower case and NFC.
    #[default]
    Words,
    /// Whatever stands between Unicode white space, exactly as it is.
    Whitespace,
    /// As [`Self::Words`], with one spelling for what looks alike: every apostrophe is `'`, and
    /// soft hyphens, direction marks and the like are left out. Joiners, which change letters, stay.
    ///
    /// ```
    /// use nextup_io::corpus::Split;
    ///
    /// assert_eq!(Split::Unified.split("Don’t har\u{ad}bour"), ["don't", "harbour"]);
    /// ```
    Unified,
}

impl Split {
    /// Returns the words of `text`.
    pub fn split(self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        self.for_each(text, &mut String::new(), |word| words.push(word.to_owned()));
        words
    }

    #[inline]
    pub(crate) fn for_each(self, text: &str, buffer: &mut String, mut take: impl FnMut(&str)) {
        for piece in text.split_whitespace() {
            if self == Self::Whitespace || piece.bytes().all(|byte| byte.is_ascii_lowercase()) {
                take(piece);
                continue;
            }
            for word in piece.split_word_bounds().filter(|word| !word.chars().all(is_invisible)) {
                buffer.clear();
                if word.is_ascii() {
                    buffer.push_str(word);
                    buffer.make_ascii_lowercase();
                } else if self == Self::Unified {
                    buffer.extend(word.to_lowercase().chars().filter_map(unify).nfc());
                } else {
                    buffer.extend(word.to_lowercase().nfc());
                }
                if !buffer.chars().all(is_invisible) {
                    take(buffer);
                }
            }
        }
    }
}

/// Neither a word nor a punctuation mark.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}')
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
        let known = [Self::Words, Self::Unified, Self::Whitespace]
            .into_iter()
            .find(|split| split.to_string() == name);
        known.ok_or_else(|| Error::UnknownName {
            expected: "unified, words or whitespace",
            found: quote(name),
        })
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Words => "words",
            Self::Whitespace => "whitespace",
            Self::Unified => "unified",
        })
    }
}
