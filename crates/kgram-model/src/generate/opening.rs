//! The ways to grow a prompt to k tokens. Each is a node at which a walk can start.
//!
//! The rows that begin with the prompt are one range of the table, and each holds an opening in the
//! places after the prompt. There are two cases:
//!
//! - As a rule, the prompt and the opening fill the first k places of a row. They are its context,
//!   so all rows of one node hold the same opening.
//! - An anchored prompt has padding before it, so they fill the last k places. Then each row holds
//!   an opening of its own, and the walk starts at the row's target.

use super::goal::WalkState;
use super::query::{GeneratedText, Query};
use super::rules::Owed;
use crate::vocabulary::Symbols;

/// The new tokens that grow a prompt to k tokens. There are none if it has k already.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// The state in which the walk starts.
    state: WalkState,
    /// The first row that holds these tokens.
    row: u32,
}

impl Opening {
    /// The opening whose first row is `row`, and after which `owed` is left. Its node is one of the
    /// whole graph.
    #[inline]
    pub(super) fn new(query: &Query, row: u32, owed: Owed) -> Self {
        let node = if query.prompt.is_anchored() {
            query.graph.whole().target(row)
        } else {
            row
        };
        let state = WalkState {
            node,
            len: query.opening_len(),
            owed,
        };
        Self { state, row }
    }

    /// The only opening of a prompt that has k tokens.
    #[inline]
    pub(super) fn empty(query: &Query) -> Self {
        Self::new(query, query.prompt.phrase.start, query.rules.all_owed())
    }

    /// All openings that the rules allow and that lead to a node, in ascending order of their
    /// tokens.
    pub(super) fn all(query: &Query) -> impl Iterator<Item = Self> {
        let first_row = query.prompt.phrase.rows().next();
        std::iter::successors(first_row, |&row| row_of_next_opening(query, row))
            .filter_map(|row| Self::if_allowed(query, row))
    }

    #[inline]
    fn if_allowed(query: &Query, row: u32) -> Option<Self> {
        let mut owed = query.rules.all_owed();
        for symbol in query.opening_symbols(row, query.opening_len()) {
            if !query.rules.allows_symbol(symbol) {
                return None;
            }
            owed = query.rules.owed_after(owed, symbol);
        }

        let opening = Self::new(query, row, owed);
        let leads_to_node = opening.node() < query.graph.whole().dead_end();
        leads_to_node.then_some(opening)
    }

    #[inline]
    pub(super) fn state(&self) -> WalkState {
        self.state
    }

    #[inline]
    pub(super) fn node(&self) -> u32 {
        self.state.node
    }

    /// The same opening, for a subgraph in which its node has this number.
    #[inline]
    pub(super) fn with_node(mut self, node: u32) -> Self {
        self.state.node = node;
        self
    }

    /// A text that has just these tokens so far, and that will have this quality with its walk.
    #[inline]
    pub(super) fn begin_text(&self, query: &Query, quality: u64) -> GeneratedText {
        let mut text = GeneratedText {
            symbols: Symbols::new(),
            quality,
        };
        for symbol in query.opening_symbols(self.row, self.state.len) {
            text.symbols.push(symbol);
        }
        text
    }
}

/// The first row of the opening after that whose first row is `row`, if the prompt has another.
#[inline]
fn row_of_next_opening(query: &Query, row: u32) -> Option<u32> {
    let next_row = if query.prompt.is_anchored() {
        row + 1
    } else {
        query.graph.whole().edges(row).end
    };
    (next_row < query.prompt.phrase.end).then_some(next_row)
}
