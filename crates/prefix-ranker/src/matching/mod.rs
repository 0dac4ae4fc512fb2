//! Finds the spans that match what was typed, and merges them in rank order. It only reads.
//!
//! A plain prefix is one span in each part, which `merge` reads as one list. A query with options
//! is run by `search`, which reads one such list for each of its `stages`. For one typed piece, that
//! list has just the matches. For several words it has `word_candidates`, which `pairing` checks.

mod automaton;
mod cursor;
mod merge;
mod pairing;
mod piece;
mod piece_search;
mod rank;
mod search;
mod stages;
mod typed;
mod typo_walk;
mod word_candidates;
mod word_search;

pub(crate) use merge::Merge;
pub(crate) use rank::rank_of;
pub(crate) use search::Search;
pub(crate) use stages::Hit;
pub(crate) use typed::Typed;
