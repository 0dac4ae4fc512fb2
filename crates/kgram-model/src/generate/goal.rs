use super::graph::Subgraph;
use super::query::Search;
use super::rules::Owed;

/// What a walk in one subgraph has to do.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) graph: &'a Subgraph,
    pub(super) floor: u64,
    /// The fewest new tokens, those of the opening included.
    pub(super) shortest: u32,
}

/// A place on a walk.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) node: u32,
    /// The number of new tokens so far.
    pub(super) tokens: u32,
    pub(super) owed: Owed,
}

impl Goal<'_> {
    #[inline]
    pub(super) fn keeps(&self, edge: u32) -> bool {
        let Search { table, rules, .. } = self.search;
        rules.allow(self.graph.symbol(table, edge))
            && (self.floor <= 1 || self.graph.count(table, edge) >= self.floor)
    }

    /// The state after `edge`, if the edge is allowed and the walk can succeed: by stopping there,
    /// or by going on, which `goes_on` knows.
    #[inline]
    pub(super) fn follow(
        &self,
        state: State,
        edge: u32,
        goes_on: impl Fn(State) -> bool,
    ) -> Option<State> {
        let Self { search, graph, .. } = self;
        let owed = state.owed & !search.rules.paid_by(graph.symbol(search.table, edge));
        let next = State {
            node: graph.target(edge),
            tokens: state.tokens + 1,
            owed,
        };
        let stops =
            || next.tokens >= self.shortest && owed == 0 && search.may_end_with(graph.row(edge));
        (self.keeps(edge) && (stops() || goes_on(next))).then_some(next)
    }
}
