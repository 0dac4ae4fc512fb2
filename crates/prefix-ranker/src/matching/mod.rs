//! Finds the spans that match what was typed, and puts their entries in order. It only reads.
//!
//! A plain prefix is one span in each part, which `merge` reads as one list in rank order.
//!
//! A query is run by `search`, one of its `stages` at a time. What was typed has one or more
//! `readings`, and a `matcher` finds the rows of each. If all matches are of one kind and nothing
//! fades, `plain_search` merges them as completions are merged. Otherwise `scored_search` takes the
//! `candidates` in the order of their scores.
//!
//! `key_starts` answers the opposite question: which keys begin what was typed.

mod automaton;
mod best_key;
mod candidates;
mod cursor;
mod frontier;
mod key_starts;
mod lookup;
mod matcher;
mod merge;
mod pairing;
mod piece;
mod plain_search;
mod rank;
mod reading;
mod readings;
mod scored_search;
mod scorer;
mod search;
mod stages;
mod tag_filter;
mod typo_walk;
mod walker;
mod whole_keys;
mod word_candidates;

pub(crate) use best_key::best_key;
pub(crate) use key_starts::{KeyStart, KeyStarts};
pub(crate) use merge::Merge;
pub(crate) use rank::rank_of;
pub(crate) use search::Search;
pub(crate) use stages::Hit;
