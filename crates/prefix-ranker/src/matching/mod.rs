//! Finds the spans that match what was typed, and merges them in rank order. It only reads.
//!
//! A plain prefix is one span in each part, which `merge` reads as one list. A query with options
//! is run by `search`, which reads one such list for each of its `stages`.

mod automaton;
mod cursor;
mod merge;
mod piece_search;
mod rank;
mod stages;
mod typed;
mod typo_walk;

pub(crate) use merge::Merge;
pub(crate) use piece_search::{Hit, Search};
pub(crate) use rank::rank_of;
pub(crate) use typed::Typed;
