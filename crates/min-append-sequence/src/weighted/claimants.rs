//! The sources, reduced to the claims that they make and the order of those claims.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

use crate::claims::{Bracket, Claim, Estimate, Quotient, Scale, Threshold};
use crate::method::Method;
use crate::source::Source;

/// A source that makes one claim at each standing from `first_standing` up to `end_standing`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claimant {
    weight: u64,
    scale: Scale,
    /// Its standing before position 0.
    pub(super) first_standing: u64,
    /// Its standing once it has reached its cap, or has filled one of its counters. With the
    /// weight 0, this is `first_standing`.
    end_standing: u64,
}

impl Claimant {
    fn new(source: &Source, method: Method) -> Self {
        let turns = match source.turns_left() {
            Some(turns_left) => turns_left.min(source.headroom()),
            None => source.headroom(),
        };
        Self {
            weight: source.weight(),
            scale: Scale::new(method, source.weight()),
            first_standing: source.standing(),
            end_standing: source.standing() + turns,
        }
    }
}

/// All sources of a schedule, by index, and the method that orders their claims.
#[derive(Clone, Debug)]
pub(super) struct Claimants {
    method: Method,
    by_source: Vec<Claimant>,
}

impl Claimants {
    pub(super) fn new(sources: &[Source], method: Method) -> Self {
        let by_source = sources
            .iter()
            .map(|source| Claimant::new(source, method))
            .collect();
        Self { method, by_source }
    }

    pub(super) fn len(&self) -> usize {
        self.by_source.len()
    }

    /// Returns each source's index and claimant.
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &Claimant)> {
        (0..).zip(&self.by_source)
    }

    /// Returns the standings of the claims that a claimant makes inside the bracket. All that it
    /// makes before the start of this range are below the bracket.
    #[inline]
    pub(super) fn standings_inside(&self, claimant: &Claimant, bracket: Bracket) -> Range<u64> {
        let start = match bracket.low {
            Some(low) => self.standing_after(claimant, low),
            None => claimant.first_standing,
        };
        start..self.standing_after(claimant, bracket.high)
    }

    /// Returns a claimant's standing once all its claims up to `threshold` are granted.
    #[inline]
    fn standing_after(&self, claimant: &Claimant, threshold: Threshold) -> u64 {
        threshold
            .first_standing_above(self.method, claimant.weight)
            .max(claimant.first_standing)
            .min(claimant.end_standing)
    }

    /// Estimates the quotient of a claim that the claimant is known to make.
    #[inline]
    pub(super) fn estimate(&self, claimant: &Claimant, standing: u64) -> Estimate {
        Estimate::new(self.method, standing, claimant.scale)
    }

    /// Estimates the quotient of a source's claim at `standing`, or returns [`Estimate::NEVER`] if
    /// the source is spent by then.
    #[inline]
    pub(super) fn estimate_or_never(&self, source: u32, standing: u64) -> Estimate {
        let claimant = &self.by_source[source as usize];
        if standing < claimant.end_standing {
            self.estimate(claimant, standing)
        } else {
            Estimate::NEVER
        }
    }

    fn quotient(&self, claim: Claim) -> Quotient {
        Quotient {
            standing: claim.standing,
            weight: self.by_source[claim.source as usize].weight,
        }
    }

    /// Orders two claims as the schedule does: by their exact quotients, and then by their sources.
    ///
    /// Estimates settle nearly all comparisons, so this is kept out of the loops that compare.
    #[inline(never)]
    pub(super) fn exact_order(&self, a: Claim, b: Claim) -> Ordering {
        let by_quotient = self.quotient(a).compare(self.quotient(b), self.method);
        by_quotient.then(a.source.cmp(&b.source))
    }

    /// Returns how many claims of all sources come before this one.
    pub(super) fn count_before(&self, claim: Claim) -> u128 {
        let bracket = Bracket::around(self.quotient(claim));
        let mut count = 0;
        for (source, claimant) in self.iter() {
            let in_doubt = self.standings_inside(claimant, bracket);
            let standing = self.standing_when_granted(claim, source, in_doubt);
            count += u128::from(standing - claimant.first_standing);
        }
        count
    }

    /// Returns the standing that `source` has when the turn of `claim` comes, by a binary search.
    /// It is known to lie from the start of `in_doubt` to its end, inclusive.
    #[inline]
    fn standing_when_granted(&self, claim: Claim, source: u32, in_doubt: Range<u64>) -> u64 {
        let mut low = in_doubt.start;
        let mut high = in_doubt.end;
        while low < high {
            let standing = low.midpoint(high);
            if self.exact_order(Claim { source, standing }, claim).is_lt() {
                low = standing + 1;
            } else {
                high = standing;
            }
        }
        low
    }
}
