//! One question, and its answer.

use super::graph::Graph;
use super::rules::Rules;
use crate::counts::{PhraseRows, Table};
use crate::machine::Threads;
use crate::vocabulary::Symbols;

/// Where a prompt stands in the table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    /// The tokens used, after one place of padding if they must begin a document.
    pub(crate) phrase: PhraseRows,
    pub(crate) used: usize,
}

impl Start {
    pub(crate) fn is_anchored(self) -> bool {
        self.phrase.len > self.used
    }
}

/// All that a search looks at. It changes none of it.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) table: &'a Table,
    pub(crate) graph: &'a Graph,
    pub(crate) rules: &'a Rules,
    pub(crate) start: Start,
}

impl Search<'_> {
    /// The number of new tokens that complete the first context.
    #[inline]
    pub(super) fn opening_len(&self) -> u32 {
        (self.table.k() - self.start.used) as u32
    }

    /// The fewest new tokens of a text that goes on after its opening.
    #[inline]
    pub(super) fn shortest_walk(&self) -> u32 {
        self.rules.shortest().max(self.opening_len() + 1)
    }

    /// The first `tokens` new tokens of an opening that `row` holds.
    #[inline]
    pub(super) fn opening_symbols(&self, row: u32, tokens: u32) -> impl Iterator<Item = u32> {
        let first = self.start.phrase.len;
        (first..first + tokens as usize).map(move |place| self.table.symbol(row, place))
    }

    /// Whether the last k tokens of a row end a document.
    #[inline]
    pub(super) fn finishes(&self, row: u32) -> bool {
        self.graph.finishing_rows(Threads::Caller).contains(row)
    }

    /// Whether the last token of a row is an ending that the rules accept.
    #[inline]
    pub(super) fn may_end_with(&self, row: u32) -> bool {
        self.rules.may_end_on(self.table.last_symbol(row))
            && (!self.rules.must_finish() || self.finishes(row))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Text {
    pub(crate) symbols: Symbols,
    pub(crate) quality: u64,
}
