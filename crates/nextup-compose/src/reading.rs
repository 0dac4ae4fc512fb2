//! One way to read what was typed.

use std::fmt;
use std::sync::Arc;

use crate::word::{Word, join};
use crate::words::Context;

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
    pub(crate) context: Context,
    pub(crate) typed: Arc<str>,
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
