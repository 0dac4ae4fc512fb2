//! What an n-gram of a language model is made of, whichever structure holds it.
//!
//! It is a list of symbols, each of which is a word's or one of the three [`Markers`]. It has the
//! probability of its last symbol after the others, and a [`BackoffWeight`]. Its *context* is all
//! its symbols but the last, and its *suffix* is all but the first. The n-grams of one length are
//! an *order*.

mod backoff_weight;
mod listed;
mod markers;

pub(super) use backoff_weight::BackoffWeight;
pub(super) use listed::Listed;
pub(super) use markers::Markers;
