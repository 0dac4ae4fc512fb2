//! Probabilities of words after contexts, with back-off.
//!
//! The n-grams of one length are an *order*. An n-gram is known by its last word and by the *place*
//! of its context in the order below. The words have the symbols 1 to V, and the three [`Markers`]
//! come after them.

mod assemble;
mod followers;
pub(crate) mod hash_table;
mod listing;
mod predict;
pub(crate) mod tables;

pub(crate) use assemble::{Listed, assemble};
pub(crate) use followers::Followers;
pub(crate) use listing::try_for_each_ngram;
pub(crate) use predict::Predictions;
pub(crate) use tables::{Backoff, Markers, Order};
