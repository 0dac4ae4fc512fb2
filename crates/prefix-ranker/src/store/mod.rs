//! The parts as one set of entries, with ids and with what was learned. Only this changes them.
//!
//! A [`Store`] is a [`Dictionary`] and what was learned about it. A dictionary is its `parts`, which
//! hold the entries, and its `slots`, which keep track of them as they move.

mod additions;
mod course;
mod dictionary;
mod dictionary_builder;
mod hiding;
mod journal;
mod learning;
mod limits;
mod names;
mod parts;
mod pins;
mod replacing;
mod slots;
mod teaching;
mod usage;
mod uses;

pub(crate) use dictionary::Dictionary;
pub(crate) use dictionary_builder::DictionaryBuilder;
pub(crate) use learning::{OnRepeat, Store};
pub(crate) use limits::{MAX_BYTES, MAX_ENTRIES, MAX_LABELS_TO_EXTEND, MAX_PAIRS_TO_EXTEND};
pub(crate) use slots::Place;
