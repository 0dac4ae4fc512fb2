//! Probabilities of words after contexts, with back-off.
//!
//! The n-grams of one length are an *order*. An n-gram is known by its last word and by the *place*
//! of its context in the order below. The words have the symbols 1 to V, and the three [`Markers`]
//! come after them.

mod assemble;
pub(crate) mod backoff;
pub(crate) mod entries;
mod followers;
mod listing;
mod predict;

pub(crate) use assemble::{Listed, assemble};
pub(crate) use backoff::{Backoff, Markers, Order};
pub(crate) use followers::Followers;
pub(crate) use listing::try_for_each_ngram;
pub(crate) use predict::Predictions;
