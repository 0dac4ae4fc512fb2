//! Knows, for one floor and one range of lengths, from where a walk can still succeed.

use std::borrow::Cow;

use super::Search;
use super::layers::Layers;
use crate::graph::ladder::Rung;
use crate::graph::longest::{Walks, longest_walks};

/// What a walk on one rung has to do.
#[derive(Clone, Copy)]
pub(super) struct Goal<'m> {
    pub(super) rung: &'m Rung,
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
    /// Whether the token to include has yet to come.
    pub(super) owes: bool,
}

#[derive(Clone)]
pub(super) struct Plan<'m> {
    pub(super) goal: Goal<'m>,
    pub(super) reach: Reach<'m>,
}

#[derive(Clone)]
pub(super) enum Reach<'m> {
    Longest(Cow<'m, Walks>),
    Layers(Box<Layers>),
}

impl<'m> Search<'m> {
    /// The plan need only hold for walks from `starts`.
    #[inline]
    pub(super) fn plan(&self, goal: Goal<'m>, starts: impl Iterator<Item = u32>) -> Plan<'m> {
        let Goal { rung, floor, .. } = goal;
        let known = rung.floors.get(rung.floors.partition_point(|known| known.count < floor));
        let reach = match known {
            _ if !self.rules.allow_any_cut() => {
                Reach::Layers(Box::new(Layers::new(self, goal, starts)))
            }
            Some(known) if self.rules.banned.is_empty() => {
                Reach::Longest(known.walks(self.table, rung, &self.graph.allowance))
            }
            _ => Reach::Longest(Cow::Owned(longest_walks(self.table, rung, |edge| {
                self.keeps(floor, rung.row(edge))
            }))),
        };
        Plan { goal, reach }
    }

    #[inline]
    pub(super) fn keeps(&self, floor: u64, row: u32) -> bool {
        self.rules.allow(self.table.last_symbol(row))
            && (floor <= 1 || self.table.count(row) >= floor)
    }

    /// Whether the last token of a row is an ending that the rules accept.
    #[inline]
    pub(super) fn may_end_with(&self, row: u32) -> bool {
        self.rules.may_end_on(self.table.last_symbol(row))
            && (!self.rules.finish || self.graph.finishes(row))
    }

    /// The state after `edge`, if the edge is allowed and the walk can succeed: by stopping there,
    /// or by going on, which `goes_on` knows.
    #[inline]
    pub(super) fn follow(
        &self,
        goal: Goal,
        state: State,
        edge: u32,
        goes_on: impl Fn(State) -> bool,
    ) -> Option<State> {
        let row = goal.rung.row(edge);
        let owes = self.rules.still_owed(state.owes, self.table.last_symbol(row));
        let next = State { node: goal.rung.target(edge), tokens: state.tokens + 1, owes };
        let stops = || next.tokens >= goal.shortest && !owes && self.may_end_with(row);
        (self.keeps(goal.floor, row) && (stops() || goes_on(next))).then_some(next)
    }
}

impl Plan<'_> {
    /// Whether one more token, or several, can complete the text.
    #[inline]
    pub(super) fn goes_on(&self, search: &Search, state: State) -> bool {
        state.tokens < search.rules.longest
            && match &self.reach {
                Reach::Longest(walks) => {
                    let needed = self.goal.shortest.saturating_sub(state.tokens).max(1);
                    walks.len(state.node) >= needed
                }
                Reach::Layers(layers) => layers.goes_on(state),
            }
    }

    #[inline]
    pub(super) fn follow(&self, search: &Search, state: State, edge: u32) -> Option<State> {
        search.follow(self.goal, state, edge, |next| self.goes_on(search, next))
    }
}
