//! Finds the state of a weighted schedule at any position, in O(M) time.
//!
//! The curve gives one threshold that surely has too few claims under it, and one that surely has
//! too many. All claims under the first are granted at once. Only O(M) claims lie between the two,
//! and a selection finds which of those come before the position.

use core::cmp::Ordering;

use smallvec::SmallVec;

use super::claimants::Claimants;
use super::curve::Curve;
use crate::claims::{Bracket, Claim, Estimate};
use crate::method::Method;
use crate::source::Source;

/// How many turns each source has had since position 0. For a few sources it needs no allocation.
pub(crate) type NewTurns = SmallVec<[u64; 16]>;

/// The state of a schedule just before a position.
pub(crate) struct State {
    pub(crate) new_turns: NewTurns,
    /// The source that is picked at the position, or `None` if no claim is left.
    pub(crate) next_source: Option<usize>,
}

/// A weighted schedule, prepared for seeking.
#[derive(Clone, Debug)]
pub(crate) struct Seeker {
    pub(super) claimants: Claimants,
    curve: Curve,
}

/// A claim inside the bracket, which may come before the position or not.
#[derive(Clone, Copy)]
struct Candidate {
    estimate: Estimate,
    claim: Claim,
}

impl Seeker {
    pub(crate) fn new(sources: &[Source], method: Method) -> Self {
        Self {
            claimants: Claimants::new(sources, method),
            curve: Curve::new(sources),
        }
    }

    /// Returns the state just before `position`, which lies neither past the end nor past a pick
    /// that overflows a count.
    pub(crate) fn seek(&self, position: u64) -> State {
        let sources = self.claimants.len();
        let bracket = self.bracket(position);

        // Grant all claims below the bracket, and gather those inside it. They are about two for
        // each source, and a little more room than that spares the list from growing.
        let mut new_turns = NewTurns::with_capacity(sources);
        let mut candidates = SmallVec::<[Candidate; 48]>::with_capacity(sources * 9 / 4);
        let mut still_to_grant = position;
        for (source, claimant) in self.claimants.iter() {
            let standings = self.claimants.standings_inside(claimant, bracket);
            let granted = standings.start - claimant.first_standing;
            new_turns.push(granted);
            still_to_grant -= granted;

            for standing in standings {
                candidates.push(Candidate {
                    estimate: self.claimants.estimate(claimant, standing),
                    claim: Claim { source, standing },
                });
            }
        }

        // The earliest candidates make up the rest, and the one after them is the position's own.
        let still_to_grant = still_to_grant as usize;
        let next_source = self.move_earliest_to_front(&mut candidates, still_to_grant);
        for candidate in &candidates[..still_to_grant] {
            new_turns[candidate.claim.source as usize] += 1;
        }

        State {
            new_turns,
            next_source,
        }
    }

    /// Returns a bracket around the claim that is granted at `position`.
    fn bracket(&self, position: u64) -> Bracket {
        // The curve is off by at most one claim for each source. So where it is at most
        // `position - slack`, there are at most `position` claims, and where it is above
        // `position + slack`, there are more than `position`.
        let position = u128::from(position);
        let slack = self.claimants.len() as u128;
        let low = position
            .checked_sub(slack)
            .map(|turns| self.curve.highest_threshold_within(turns));
        let just_below_high = self.curve.highest_threshold_within(position + slack);
        Bracket {
            low,
            high: just_below_high.step_up(),
        }
    }

    /// Moves the `count` earliest candidates to the front, in any order, and returns the source of
    /// the earliest among the rest.
    fn move_earliest_to_front(&self, candidates: &mut [Candidate], count: usize) -> Option<usize> {
        if count >= candidates.len() {
            return None;
        }
        let (_, next, _) = candidates.select_nth_unstable_by(count, |a, b| self.order(a, b));
        Some(next.claim.source as usize)
    }

    /// Orders two candidates as the schedule does, by their estimates if those can tell.
    #[inline]
    fn order(&self, a: &Candidate, b: &Candidate) -> Ordering {
        if a.estimate.is_close_to(b.estimate) {
            self.claimants.exact_order(a.claim, b.claim)
        } else {
            a.estimate.cmp(&b.estimate)
        }
    }

    /// Returns the position at which a claim is granted, even if that is beyond 64 bits.
    pub(crate) fn position_of(&self, claim: Claim) -> u128 {
        self.claimants.count_before(claim)
    }
}
