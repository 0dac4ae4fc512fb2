//! What an index answers with, whichever kind of token it has.
//!
//! A document is named by its id, or else by its number from 1. Positions count from 0.

use std::ops::Range;

/// What follows a prompt. See `kgram_model::phrases::Next`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Followers {
    /// How many of the prompt's last tokens were used.
    pub ending_len: usize,
    /// The most frequent tokens after those, with their counts.
    pub tokens: Vec<(String, u64)>,
    /// How often a document ends with them.
    pub ends: u64,
}

/// A place where a phrase stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of its document.
    pub document: String,
    /// How many tokens of that come before it.
    pub position: usize,
    /// The phrase among its neighbours.
    pub tokens: Vec<String>,
}

/// How much of a row an index has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowMatch {
    /// The tokens in its longest phrase that the index has.
    pub longest: usize,
    /// The tokens that lie in a phrase that is long enough.
    pub covered: usize,
    /// All its tokens.
    pub tokens: usize,
    /// The name of the first document that has the longest phrase.
    pub document: Option<String>,
}

/// A whole stretch of repeated tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stretch {
    /// The name of its document.
    pub document: String,
    /// The number of that among all, from 0.
    pub number: u64,
    /// Its positions in that.
    pub positions: Range<usize>,
}

/// How much an index holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// The documents, with those that are empty. So it is the number of the last.
    pub documents: u64,
    /// Their tokens.
    pub tokens: u64,
}
