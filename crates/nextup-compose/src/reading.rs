//! One way to read what was typed.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use kgram_model::State;
use prefix_ranker::EntryId;

/// One way to read what was typed. It displays as its [`text`](Self::text).
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub(crate) question: Question,
    words: Vec<Word>,
    text: String,
    score: f64,
}

/// What a reading is the answer to. Learning asks it again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub(crate) context: State,
    pub(crate) typed: Arc<str>,
}

/// A word of a [`Reading`], or a candidate for one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Word {
    /// What is shown.
    pub text: String,
    /// The bytes of the input that it covers, without the separators around them. It is empty for a
    /// word that was predicted.
    pub typed: Range<usize>,
    /// Its entry in the ranker, or `None` for input that passes through as it is.
    pub entry: Option<EntryId>,
    /// How many typos it has.
    pub edits: usize,
    /// Whether it was taken for the start of its entry's key, and not for all of it.
    pub is_unfinished: bool,
}

impl Reading {
    /// Neighbours that pass through become one word, if nothing was typed between them.
    pub(crate) fn new(
        question: Question,
        pieces: impl IntoIterator<Item = Word>,
        score: f64,
        is_spaced: bool,
    ) -> Self {
        let mut words: Vec<Word> = Vec::new();
        for piece in pieces {
            match words.last_mut() {
                Some(last)
                    if last.entry.is_none() && piece.entry.is_none() && last.touches(&piece) =>
                {
                    last.text += &piece.text;
                    last.typed.end = piece.typed.end;
                }
                _ => words.push(piece),
            }
        }
        Self {
            question,
            text: join(&words, is_spaced),
            words,
            score,
        }
    }

    /// Returns its words joined: with nothing between them or, if they are
    /// [spaced](crate::Options::spaced), with a space for the separators.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns its words, in order.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Returns its score: the logarithm of its probability to base 10, less its costs.
    pub fn score(&self) -> f64 {
        self.score
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Word {
    fn touches(&self, next: &Self) -> bool {
        self.typed.end == next.typed.start
    }

    /// Only punctuation is set directly beside a word. Two words can touch as well, where the first
    /// was fixed before the second was typed.
    fn needs_space_before(&self, next: &Self) -> bool {
        let letters_meet = self.text.ends_with(char::is_alphanumeric)
            && next.text.starts_with(char::is_alphanumeric);
        !self.touches(next) || next.typed.is_empty() || letters_meet
    }
}

pub(crate) fn join(words: &[Word], is_spaced: bool) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        if is_spaced && index > 0 && words[index - 1].needs_space_before(word) {
            text.push(' ');
        }
        text += &word.text;
    }
    text
}
