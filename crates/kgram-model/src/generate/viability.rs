use std::sync::Arc;

use super::goal::{Goal, State};
use super::graph::{Rung, WalkTable};
use super::layers::Layers;

/// Knows, for one goal, from where a walk can still succeed.
pub(super) enum Reach {
    Longest(Arc<WalkTable>),
    Layers(Layers),
}

impl Reach {
    /// `rung` has the goal's subgraph. The result need only hold for walks from `starts`.
    pub(super) fn new(goal: Goal, rung: &Rung, starts: impl Iterator<Item = u32>) -> Self {
        let (table, rules) = (goal.search.table, goal.search.rules);
        let at = rung.first_floor_from(goal.floor);
        if !rules.allow_any_cut() {
            Self::Layers(Layers::new(goal, starts))
        } else if rules.are_plain()
            && let Some(walks) = rung.walk_table(table, at)
        {
            Self::Longest(Arc::clone(walks))
        } else {
            Self::Longest(Arc::new(WalkTable::new(table, goal.graph, |edge| {
                goal.keeps(edge)
            })))
        }
    }

    /// Whether one more token, or several, can complete the text.
    #[inline]
    pub(super) fn goes_on(&self, goal: &Goal, state: State) -> bool {
        state.tokens < goal.search.rules.longest()
            && match self {
                Self::Longest(walks) => {
                    walks.len(state.node) >= goal.shortest.saturating_sub(state.tokens).max(1)
                }
                Self::Layers(layers) => layers.goes_on(state),
            }
    }

    #[inline]
    pub(super) fn follow(&self, goal: &Goal, state: State, edge: u32) -> Option<State> {
        goal.follow(state, edge, |next| self.goes_on(goal, next))
    }
}
