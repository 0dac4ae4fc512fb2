//! Finds continuations.
//!
//! A text has two parts. Its *opening* grows the prompt to k tokens, by narrowing a range of the
//! table. From there it is a walk in the graph whose nodes are contexts and whose edges are runs.

mod best;
mod chances;
mod distances;
mod goal;
mod graph;
mod greedy;
mod guide;
mod layers;
mod linked;
mod opening;
mod reach;
mod rules;
mod sample;
mod search;
mod sweep;

pub(crate) use best::best;
pub(crate) use greedy::prefetch_walks;
pub(crate) use linked::LinkedCounts;
pub(crate) use rules::Rules;
pub(crate) use sample::Draw;
pub(crate) use search::{Search, Start, Text};
