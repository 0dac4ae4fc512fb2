//! Visits ascending positions, each starting from what the last one found out.

use super::solver::{Engine, Solver};
use crate::even::Walker;
use crate::pick::Pick;
use crate::weighted::Tournament;

/// A place in a schedule that only moves forwards.
///
/// It uses either its walker or its tournament, as the solver needs. The other stays empty, and
/// neither allocates before its first visit.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    engine: &'a Engine,
    walker: Walker,
    tournament: Tournament,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(engine: &'a Engine) -> Self {
        Self {
            engine,
            walker: Walker::default(),
            tournament: Tournament::default(),
        }
    }

    /// Returns the pick at `position`, which must have one, and not lie before the one last visited.
    #[inline]
    pub(crate) fn visit(&mut self, position: u64) -> Pick {
        let claim = match &self.engine.solver {
            Solver::Even(rounds) => self.walker.visit(rounds, position),
            Solver::Weighted(seeker) => self.tournament.visit(seeker, position),
        };
        self.engine.sources().to_pick(position, claim)
    }
}
