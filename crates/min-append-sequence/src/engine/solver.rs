//! Chooses how a schedule is solved, and puts each question to the solver that was chosen.

use alloc::{sync::Arc, vec::Vec};

use super::sources::Sources;
use crate::claims::Claim;
use crate::even::{Counts, Rounds};
use crate::method::Method;
use crate::pick::Pick;
use crate::source::Source;
use crate::weighted::{NewTurns, Seeker};

/// A schedule's sources and method, with what finds their order.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    sources: Sources,
    method: Method,
    pub(super) solver: Solver,
}

/// What finds the order of the claims. The weighted solver suits any sources, but is slower.
#[derive(Clone, Debug)]
pub(super) enum Solver {
    Even(Rounds),
    Weighted(Seeker),
}

impl Engine {
    /// Builds the engine of these sources, of which at least one has a weight.
    pub(crate) fn new(sources: Vec<Source>, method: Method) -> Self {
        let first_weight = sources[0].weight();
        let is_even = sources
            .iter()
            .all(|source| source.weight() == first_weight && source.cap().is_none());

        let solver = if is_even {
            let standings = Counts::Wide(sources.iter().map(Source::standing).collect());
            Solver::Even(Rounds::new(Arc::new(standings), 0))
        } else {
            Solver::Weighted(Seeker::new(&sources, method))
        };
        Self {
            sources: Sources::Full(sources),
            method,
            solver,
        }
    }

    /// Builds the engine of equal sources with these counts. `sequence_len` is as in
    /// [`Rounds::new`].
    pub(crate) fn from_counts(counts: Counts, sequence_len: usize) -> Self {
        let counts = Arc::new(counts);
        let rounds = Rounds::new(Arc::clone(&counts), sequence_len);
        Self {
            sources: Sources::Counts(counts),
            method: Method::default(),
            solver: Solver::Even(rounds),
        }
    }

    #[inline]
    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn method(&self) -> Method {
        self.method
    }

    /// Returns the rounds, if the schedule is even.
    #[inline]
    pub(crate) fn rounds(&self) -> Option<&Rounds> {
        match &self.solver {
            Solver::Even(rounds) => Some(rounds),
            Solver::Weighted(_) => None,
        }
    }

    /// Returns the pick at a position that has one.
    #[inline]
    pub(crate) fn pick_at(&self, position: u64) -> Pick {
        match &self.solver {
            Solver::Even(rounds) => self.sources.to_pick(position, rounds.claim_at(position)),
            Solver::Weighted(seeker) => {
                let state = seeker.seek(position);
                let source = state.next_source.expect("the position has a pick");
                Pick {
                    position,
                    source,
                    turn: self.sources.get(source).count() + state.new_turns[source],
                }
            }
        }
    }

    /// Returns how many of the first `picks` picks go to each source. There must be that many.
    pub(crate) fn new_turns(&self, picks: u64) -> NewTurns {
        match &self.solver {
            Solver::Even(rounds) => {
                let next = rounds.claim_at(picks);
                (0..self.sources.len())
                    .map(|source| rounds.new_turns_before(next, source))
                    .collect()
            }
            Solver::Weighted(seeker) => seeker.seek(picks).new_turns,
        }
    }

    /// As [`Self::new_turns`] for one source, which is faster if the schedule is even.
    pub(crate) fn new_turns_of(&self, source: usize, picks: u64) -> u64 {
        match &self.solver {
            Solver::Even(rounds) => rounds.new_turns_before(rounds.claim_at(picks), source),
            Solver::Weighted(seeker) => seeker.seek(picks).new_turns[source],
        }
    }

    /// Returns the position at which a source is picked after it has had `new_turns` turns since
    /// position 0. It must be due that pick, and `new_turns` must be within its headroom.
    ///
    /// If the position is beyond 64 bits, so is the answer, but it may not be exact.
    pub(crate) fn position_after(&self, source: usize, new_turns: u64) -> u128 {
        let claim = Claim {
            source: source as u32,
            standing: self.sources.get(source).standing() + new_turns,
        };
        match &self.solver {
            Solver::Even(rounds) => rounds.position_of(claim),
            Solver::Weighted(seeker) => seeker.position_of(claim),
        }
    }
}
