//! Finds the spans that match what was typed, and merges them in rank order.

mod automaton;
mod highlight;
mod merge;
mod options;
mod rank;
mod search;
mod typed;
mod typos;

pub(crate) use automaton::Pattern;
pub use highlight::Highlight;
pub(crate) use highlight::highlight;
pub(crate) use merge::{Hit, Merge};
pub use options::{Query, Typos};
pub(crate) use rank::rank_of;
pub(crate) use search::{Search, has_several_keys};
pub(crate) use typos::{Found, find_spans};
