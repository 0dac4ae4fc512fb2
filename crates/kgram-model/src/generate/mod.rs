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
mod layers;
mod linked;
mod opening;
mod query;
mod rules;
mod sample;
mod sweep;
mod viability;
mod viable_steps;

pub(crate) use best::best;
pub(crate) use greedy::prefetch_walks;
pub(crate) use linked::LinkedCounts;
pub(crate) use query::{Search, Start, Text};
pub(crate) use rules::Rules;
pub(crate) use sample::Draw;
