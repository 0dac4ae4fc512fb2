//! What a walk has to do to complete a text.

use super::graph::Subgraph;
use super::query::Query;
use super::rules::Owed;

/// A query's rules, as they apply to the walks in one subgraph.
///
/// The floor and the least length may be above those of the rules. The search for the best text
/// raises them to find out how far they can go.
#[derive(Clone, Copy)]
pub(super) struct WalkGoal<'a> {
    pub(super) query: &'a Query<'a>,
    pub(super) graph: &'a Subgraph,
    /// The least count of an edge.
    pub(super) floor: u64,
    /// The fewest new tokens, counting those of the opening.
    pub(super) shortest: u32,
}

/// All that matters about a text for how its walk can go on.
#[derive(Clone, Copy)]
pub(super) struct WalkState {
    /// The node of the text's last k tokens, or the dead end.
    pub(super) node: u32,
    /// The number of new tokens so far, counting those of the opening.
    pub(super) len: u32,
    pub(super) owed: Owed,
}

impl<'a> WalkGoal<'a> {
    /// Asks for just what the query does, in the whole graph.
    pub(super) fn in_whole_graph(query: &'a Query<'a>) -> Self {
        Self {
            query,
            graph: query.graph.whole(),
            floor: query.rules.floor(),
            shortest: query.rules.shortest(),
        }
    }

    /// The symbol that an edge adds.
    #[inline]
    pub(super) fn symbol(&self, edge: u32) -> u32 {
        self.graph.symbol(self.query.table, edge)
    }

    #[inline]
    pub(super) fn count(&self, edge: u32) -> u64 {
        self.graph.count(self.query.table, edge)
    }

    /// Whether a walk may take an edge: it adds a token that is not banned, and reaches the floor.
    #[inline(always)]
    pub(super) fn keeps(&self, edge: u32) -> bool {
        // Every edge reaches a floor of 1, and not to read its count saves a cache miss.
        self.query.rules.allows_symbol(self.symbol(edge))
            && (self.floor <= 1 || self.count(edge) >= self.floor)
    }

    /// Whether the rules accept the ending of a walk whose last edge this is.
    #[inline]
    pub(super) fn may_end_with(&self, edge: u32) -> bool {
        self.query.may_end_with(self.graph.row(edge))
    }

    /// The state after an edge, if the walk may take the edge and can then succeed. It succeeds
    /// by stopping there, or by going on, which `can_go_on` decides.
    #[inline]
    pub(super) fn follow(
        &self,
        state: WalkState,
        edge: u32,
        can_go_on: impl Fn(WalkState) -> bool,
    ) -> Option<WalkState> {
        let next = WalkState {
            node: self.graph.target(edge),
            len: state.len + 1,
            owed: self.query.rules.owed_after(state.owed, self.symbol(edge)),
        };
        if !self.keeps(edge) {
            return None;
        }
        let can_stop = next.len >= self.shortest && next.owed == 0 && self.may_end_with(edge);
        (can_stop || can_go_on(next)).then_some(next)
    }
}
