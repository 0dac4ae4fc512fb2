//! Tells from where a walk can still succeed.
//!
//! A walk that takes only edges after which it can succeed never comes to a dead end. So the best
//! text and the samples are both found without going back on a choice.

use std::sync::Arc;

use super::goal::{WalkGoal, WalkState};
use super::graph::{Rung, WalkTable};
use super::layers::Layers;
use crate::memory::Shortage;

/// Knows the states from which a walk can meet one goal. Each method has to be given that goal.
pub(super) enum Viability {
    /// For rules under which any walk will do if it is long enough.
    LongestWalks(Arc<WalkTable>),
    /// For rules with an ending or included tokens, which leave gaps among the possible lengths.
    Layers(Layers),
}

impl Viability {
    /// `rung` is the one that has the goal's subgraph. The result is right for all walks from the
    /// nodes `starts`, and may not know of others.
    pub(super) fn new(
        goal: WalkGoal,
        rung: &Rung,
        starts: impl Iterator<Item = u32>,
    ) -> Result<Self, Shortage> {
        let table = goal.query.table;
        let rules = goal.query.rules;
        if !rules.allow_any_cut() {
            return Ok(Self::Layers(Layers::new(goal, starts)?));
        }
        if rules.are_plain()
            && let Some(walks) = rung.walk_table(table, rung.first_floor_from(goal.floor))?
        {
            return Ok(Self::LongestWalks(Arc::clone(walks)));
        }
        // Tokens are banned, or the rung keeps no table for this floor.
        let walks = WalkTable::new(table, goal.graph, |edge| goal.keeps(edge))?;
        Ok(Self::LongestWalks(Arc::new(walks)))
    }

    /// Whether one or more further edges can complete the text.
    #[inline]
    pub(super) fn can_go_on(&self, goal: &WalkGoal, state: WalkState) -> bool {
        if state.len >= goal.query.rules.longest() {
            return false;
        }
        match self {
            Self::LongestWalks(walks) => {
                let edges_needed = goal.shortest.saturating_sub(state.len).max(1);
                walks.len(state.node) >= edges_needed
            }
            Self::Layers(layers) => layers.can_go_on(state),
        }
    }

    /// The state after an edge, if the walk may take the edge and can then succeed.
    #[inline]
    pub(super) fn follow(&self, goal: &WalkGoal, state: WalkState, edge: u32) -> Option<WalkState> {
        goal.follow(state, edge, |next| self.can_go_on(goal, next))
    }
}
