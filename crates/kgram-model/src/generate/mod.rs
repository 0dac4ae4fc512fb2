//! Finds continuations.
//!
//! A text has two parts. Its *opening* grows the prompt to k tokens, by narrowing a range of the
//! table. From there it is a walk in the graph whose nodes are contexts and whose edges are runs.

mod best;
mod greedy;
mod guide;
mod layers;
mod opening;
mod plan;
mod rules;

pub(crate) use crate::graph::ladder::Graph;
pub(crate) use guide::Guide;
pub(crate) use opening::Step;
pub(crate) use rules::Rules;

use crate::counts::{Phrase, Table};

/// Where a prompt stands in the table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    /// The tokens used, after one place of padding if they must begin a document.
    pub(crate) phrase: Phrase,
    pub(crate) used: usize,
}

impl Start {
    pub(crate) fn is_anchored(self) -> bool {
        self.phrase.len > self.used
    }
}

#[derive(Clone)]
pub(crate) struct Search<'m> {
    pub(crate) table: &'m Table,
    pub(crate) graph: &'m Graph,
    pub(crate) rules: Rules,
    pub(crate) start: Start,
}

#[derive(Clone, Default)]
pub(crate) struct Text {
    pub(crate) symbols: crate::model::Symbols,
    pub(crate) quality: u64,
}
