//! A word that could stand for a stretch of the input.

use std::borrow::Cow;
use std::ops::Range;

use prefix_ranker::Completion;

use super::input::Input;
use super::phrase::Phrase;
use crate::Word;

pub(crate) struct Proposal<'a, T> {
    pub(crate) places: Range<usize>,
    pub(crate) text: Cow<'a, str>,
    /// `None` for input that passes through.
    pub(super) entry: Option<Completion<'a, T>>,
    /// What the entry holds, if it was learned from a correction.
    pub(super) phrase: Option<Phrase<'a>>,
    pub(super) is_unfinished: bool,
    /// What it adds to a score, whatever comes before it: its bonus, less its costs.
    pub(crate) premium: f64,
}

impl<T> Proposal<'_, T> {
    pub(crate) fn to_word(&self, input: &Input) -> Word {
        Word {
            text: self.text.to_string(),
            typed: input.typed_range(self.places.clone()),
            entry: self.entry.map(|entry| entry.id()),
            edits: self.entry.map_or(0, |entry| entry.edits()),
            is_unfinished: self.is_unfinished,
        }
    }
}
