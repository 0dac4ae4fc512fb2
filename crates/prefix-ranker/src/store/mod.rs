//! The parts as one set of entries, with ids and with what was learned. Only this changes them.

mod dictionary;
mod habit;
mod learning;
mod parts;
mod slots;

pub(crate) use dictionary::{Dictionary, MAX_BYTES, MAX_ENTRIES};
pub use habit::Faded;
pub(crate) use habit::Habit;
pub(crate) use learning::{FullName, Lessons, Store};
pub use slots::EntryId;
pub(crate) use slots::Place;
