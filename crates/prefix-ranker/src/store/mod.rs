//! The parts as one set of entries, with ids and with what was learned. Only this changes them.

mod dictionary;
mod learning;
mod parts;
mod slots;
mod usage;

pub(crate) use dictionary::{Dictionary, MAX_BYTES, MAX_ENTRIES};
pub(crate) use learning::{FullName, Lessons, Store};
pub(crate) use slots::Place;
pub(crate) use usage::Usage;
