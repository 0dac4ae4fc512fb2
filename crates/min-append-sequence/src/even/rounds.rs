//! Answers for one position, or one claim, of an even schedule.

use alloc::{boxed::Box, sync::Arc};

use once_cell::race::OnceBox;

use super::counts::Counts;
use super::holes::{Holes, MOST_HOLES};
use super::phases::{Phases, Spot};
use super::wavelet::Wavelet;
use crate::claims::Claim;

/// The rounds of a schedule with equal weights and no caps.
#[derive(Clone, Debug)]
pub(crate) struct Rounds {
    pub(super) phases: Phases,
    /// Each source's standing before position 0.
    standings: Arc<Counts>,
    /// How many entries a table may have, so that memory stays in proportion to the input.
    budget: usize,
    /// This is built by the first query about a phase that has holes. Once all sources have drawn
    /// level there are none, so many callers never pay for it.
    members: OnceBox<Members>,
}

/// What finds the member of a given rank in any phase.
#[derive(Clone, Debug)]
pub(super) enum Members {
    /// Takes near O(1) time, but an entry for each hole of each phase, which can come to M² / 2.
    Holes(Holes),
    /// Takes O(log M) time, and O(M) memory whatever the standings.
    Wavelet(Wavelet),
}

impl Rounds {
    /// Prepares the rounds of sources that start at these standings.
    ///
    /// If the standings were counted from a sequence, `sequence_len` is its length, and otherwise 0.
    /// The caller has that many values in memory already, so tables of that size are affordable.
    pub(crate) fn new(standings: Arc<Counts>, sequence_len: usize) -> Self {
        let budget = sequence_len.max(2 * standings.len());
        Self {
            phases: Phases::new(&standings, budget),
            standings,
            budget,
            members: OnceBox::new(),
        }
    }

    /// Returns what finds the members, and builds it if this is the first call.
    #[inline]
    pub(super) fn members(&self) -> &Members {
        self.members.get_or_init(|| Box::new(self.build_members()))
    }

    /// Lists the holes if they are within the budget, and builds a wavelet tree if not.
    fn build_members(&self) -> Members {
        let sources = self.standings.len() as u64;
        let phases = self.phases.all();
        let total_holes: u64 = phases
            .iter()
            .map(|phase| sources - u64::from(phase.width))
            .sum();

        if total_holes <= self.budget.min(MOST_HOLES) as u64 {
            Members::Holes(Holes::new(&self.standings, phases, total_holes as usize))
        } else {
            Members::Wavelet(Wavelet::new(&self.standings))
        }
    }

    /// Returns whether all sources are members of a phase. A rank is then the source itself.
    #[inline]
    pub(super) fn is_full(&self, phase: u32) -> bool {
        self.phases.width(phase) as usize == self.standings.len()
    }

    /// Returns the claim that is granted at `position`.
    #[inline]
    pub(crate) fn claim_at(&self, position: u64) -> Claim {
        let spot = self.phases.locate(position);
        Claim {
            source: self.source_at(spot),
            standing: spot.standing,
        }
    }

    /// Returns the source that is picked at a spot.
    #[inline]
    fn source_at(&self, spot: Spot) -> u32 {
        if self.is_full(spot.phase) {
            return spot.rank;
        }
        match self.members() {
            Members::Holes(holes) => holes.member_at(spot),
            Members::Wavelet(wavelet) => wavelet.member(self.phases.width(spot.phase), spot.rank),
        }
    }

    /// Returns how many turns a source has had since position 0, by the time that `next` is the
    /// next claim to be granted.
    #[inline]
    pub(crate) fn new_turns_before(&self, next: Claim, source: usize) -> u64 {
        let Some(full_rounds) = next.standing.checked_sub(self.standings.get(source)) else {
            // It has not joined the rounds yet.
            return 0;
        };
        let has_had_turn_in_this_round = source < next.source as usize;
        full_rounds + u64::from(has_had_turn_in_this_round)
    }

    /// Returns the position at which a claim is granted. Its standing must not be below the one
    /// that its source starts with.
    ///
    /// If the position is beyond 64 bits, so is the answer, but it may not be exact.
    pub(crate) fn position_of(&self, claim: Claim) -> u128 {
        let phase = self.phases.phase_of_round(claim.standing);
        let spot_of_rank = |rank| Spot {
            phase,
            rank,
            standing: claim.standing,
        };

        // The members ascend with their ranks, so a binary search finds the source's rank.
        let mut low = 0;
        let mut high = self.phases.width(phase);
        while low < high {
            let rank = low.midpoint(high);
            if self.source_at(spot_of_rank(rank)) < claim.source {
                low = rank + 1;
            } else {
                high = rank;
            }
        }
        self.phases.position_of(spot_of_rank(low))
    }
}
