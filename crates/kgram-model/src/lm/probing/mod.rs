//! A language model as one hash table for each order, and all that is asked of those tables.
//!
//! An n-gram does not store its words. It stores its last word, and the *slot* at which its context
//! lies in the table of the order below. So the context of every n-gram has to be in the model too,
//! though its suffix need not be. A unigram's slot is its symbol.
//!
//! | File | Holds |
//! | --- | --- |
//! | [`entry`] | One n-gram as it is stored, and its [`Location`] |
//! | [`hash_table`] | Finding and inserting the n-grams of one order |
//! | [`followers`] | The index of one order that prediction needs |
//! | [`history`] | What is remembered of the words so far |
//! | [`tables`] | All orders together, and scoring one word |
//! | [`batch`] | Scoring many texts at once |
//! | [`predict`] | The most probable next words |
//! | [`listing`], [`assemble`](mod@assemble) | From the tables to lists of n-grams, and back |

mod assemble;
mod batch;
mod entry;
mod followers;
mod hash_table;
mod history;
mod listing;
mod predict;
mod tables;

pub(super) use assemble::{Logarithms, NgramList, assemble};
pub(super) use batch::{Prefetcher, WordOfText, score_texts};
pub(super) use entry::{Entry, Location, NO_SLOT};
pub(super) use followers::Followers;
pub(super) use hash_table::{Filler, NewNgram, empty_table, has_room};
pub(super) use history::History;
pub(super) use listing::try_for_each_ngram;
pub(super) use predict::{Prediction, Predictions};
pub(super) use tables::{Match, Order, ProbingTables};
