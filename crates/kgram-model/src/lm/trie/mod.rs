//! The compact form of a language model: a trie from the first word to the last.
//!
//! Each order is an array of bit-packed records, sorted by context and then by word, so the
//! *followers* of a context are a range of the next order. An n-gram's *slot* is its index, and a
//! unigram's is its symbol. Above the unigrams, a probability or a back-off weight is a code of 8 bits.
//!
//! | File | Holds |
//! | --- | --- |
//! | [`level`] | The records of one order |
//! | [`tables`] | All orders together, and scoring one word |
//! | [`batch`] | Scoring many texts at once |
//! | [`predict`] | The most probable next words |
//! | [`listing`] | From the trie to a list of n-grams |
//! | [`codebook`], [`writer`] | From such a list to a file |
//! | [`file`](mod@file) | The columns of a file |

mod batch;
mod codebook;
mod file;
mod level;
mod listing;
mod predict;
mod tables;
mod writer;

pub(super) use batch::score_texts;
pub(super) use file::{is_compact, open};
pub(super) use listing::try_for_each_ngram;
pub(super) use predict::Predictions;
pub(super) use tables::Trie;
pub(super) use writer::TrieWriter;
