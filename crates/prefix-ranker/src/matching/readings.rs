//! Finds the ways to take what was typed. An entry matches if it does so in any of them.
//!
//! Without words there is one. With words, `oak-ridge us` is taken as three words and as
//! `oakridgeus`. If `us` is a tag, it is also taken as two words and as `oakridge`, among the entries
//! that have the tag.

use std::ops::Range;

use smallvec::SmallVec;

use super::piece::Pieces;
use super::reading::{Manner, Reading};
use crate::Asked;
use crate::segment::{KeyRules, is_apostrophe, words};

/// Only so many of the last tags that were typed count as tags, since each doubles the readings.
const MOST_TYPED_TAGS: usize = 3;
/// A tag of more words than this cannot be typed.
const MOST_WORDS_IN_A_TAG: usize = 6;
/// A key is asked for the punctuation of only so many typed words.
const MOST_PUNCTUATED: usize = 8;

pub(super) type Readings = SmallVec<[Reading; 1]>;

/// Returns at least one reading. The first takes no word for a tag, and allows the most edits.
/// `is_tag` is asked about stretches of what was typed.
#[inline]
pub(super) fn readings(
    key_rules: &KeyRules,
    asked: &Asked,
    folded: &str,
    is_tag: impl Fn(&str) -> bool,
) -> Readings {
    let mut readings = Readings::new();
    if !key_rules.by_words || asked.one_prefix {
        readings.push(of_one_piece(folded, asked.typos.allowed_edits(folded)));
        return readings;
    }
    push_readings(asked, folded, &mut readings);

    let tags = typed_tags(folded, is_tag);
    // Each bit of a choice says whether one of the tags is taken for a tag.
    for choice in 1..1_usize << tags.len() {
        let is_chosen = |index: &usize| (choice >> index) & 1 == 1;
        let chosen: Vec<&Range<usize>> = (0..tags.len())
            .filter(is_chosen)
            .map(|index| &tags[index])
            .collect();
        let Some(rest) = without(folded, &chosen) else {
            continue;
        };
        let first_new = readings.len();
        push_readings(asked, &rest, &mut readings);
        for reading in &mut readings[first_new..] {
            reading.tags = chosen
                .iter()
                .map(|&tag| folded[tag.clone()].to_owned())
                .collect();
        }
    }
    readings
}

#[inline]
fn of_one_piece(text: &str, allowed_edits: u8) -> Reading {
    Reading {
        pieces: Pieces::new(&[text]),
        manner: Manner::Piece,
        allowed_edits,
        misses_punctuation: false,
        tags: Vec::new(),
    }
}

/// Appends the readings of a folded text, all of whose words are to match a key.
fn push_readings(asked: &Asked, text: &str, readings: &mut Readings) {
    let allowed_edits = asked.typos.allowed_edits(text);
    let typed_words: SmallVec<[&str; 4]> = words(text).map(|word| &text[word]).collect();
    let is_punctuated = |chunk: &&str| words(chunk).next() != Some(0..chunk.len());
    let mut punctuated = text.split_whitespace().filter(is_punctuated).peekable();
    let has_punctuation = punctuated.peek().is_some();

    match typed_words[..] {
        [] => readings.push(of_one_piece(text, allowed_edits)),
        // A word that was typed with more, as "st." is, may be a whole key with any punctuation.
        // Only comparing the key's words finds those, so a query for whole keys takes the last arm.
        [word] if word == text || !(asked.whole_first || asked.whole_only) => {
            readings.push(Reading {
                misses_punctuation: has_punctuation,
                ..of_one_piece(word, allowed_edits)
            });
            if has_punctuation {
                readings.push(of_one_piece(text.trim(), 0));
            }
        }
        _ => {
            let punctuated = punctuated
                .take(MOST_PUNCTUATED)
                .map(str::to_owned)
                .collect();
            readings.push(Reading {
                pieces: Pieces::new(&typed_words),
                manner: Manner::Words { punctuated },
                allowed_edits,
                misses_punctuation: false,
                tags: Vec::new(),
            });
        }
    }

    if typed_words.len() > 1 || text.contains(is_apostrophe) {
        let glued = typed_words.concat().replace(is_apostrophe, "");
        if !glued.is_empty() {
            readings.push(Reading {
                manner: Manner::Glued,
                misses_punctuation: has_punctuation,
                ..of_one_piece(&glued, 0)
            });
        }
    }
}

/// Returns the last few stretches of a folded text that are tags, in the order of their starts.
/// Each is some whole words, with or without the punctuation after them.
fn typed_tags(text: &str, is_tag: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut tags = Vec::new();
    let typed_words: SmallVec<[Range<usize>; 4]> = words(text).collect();
    // One word at least has to be left for the key.
    let longest_run = MOST_WORDS_IN_A_TAG.min(typed_words.len().saturating_sub(1));
    for (first, first_word) in typed_words.iter().enumerate().rev() {
        for last in first..typed_words.len().min(first + longest_run) {
            let end = typed_words[last].end;
            let next_start = typed_words
                .get(last + 1)
                .map_or(text.len(), |next| next.start);
            let gap = &text[end..next_start];
            let punctuation = gap.find(char::is_whitespace).unwrap_or(gap.len());

            let with_punctuation = first_word.start..end + punctuation;
            if punctuation > 0 && is_tag(&text[with_punctuation.clone()]) {
                tags.push(with_punctuation);
            } else if is_tag(&text[first_word.start..end]) {
                tags.push(first_word.start..end);
            }
        }
        if tags.len() >= MOST_TYPED_TAGS {
            break;
        }
    }
    tags.truncate(MOST_TYPED_TAGS);
    tags.reverse();
    tags
}

/// Returns a text without some ascending stretches, and without the commas beside those. Returns
/// `None` if they overlap, or no word is left.
fn without(text: &str, stretches: &[&Range<usize>]) -> Option<String> {
    let mut kept = Vec::new();
    let mut kept_from = 0;
    for stretch in stretches {
        kept.push(text.get(kept_from..stretch.start)?);
        kept_from = stretch.end;
    }
    kept.push(&text[kept_from..]);

    for piece in &mut kept {
        *piece = piece.trim_matches([' ', ',']);
    }
    kept.retain(|piece| !piece.is_empty());
    let rest = kept.join(" ");
    let has_words = words(&rest).next().is_some();
    has_words.then_some(rest)
}
