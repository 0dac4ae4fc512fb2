//! Finds the spans that match what was typed, and merges them in rank order.

mod automaton;
mod merge;
mod rank;
mod search;
mod typed;
mod typo_walk;

pub(crate) use automaton::Pattern;
pub(crate) use merge::{Hit, Merge};
pub(crate) use rank::rank_of;
pub(crate) use search::{Search, has_several_keys};
pub(crate) use typed::Typed;
pub(crate) use typo_walk::{Found, find_spans};
