//! Any weights, standings and caps.
//!
//! The picks are all the sources' claims in ascending order. To seek, take one threshold that
//! surely has too few claims under it and one that surely has too many. Only O(M) claims lie
//! between them, and a selection settles those.

use alloc::vec::Vec;
use core::cmp::Ordering;

use smallvec::SmallVec;

use super::curve::Estimator;
use crate::method::{Claim, Estimate, Method, Threshold};
use crate::source::Source;

/// How many new turns each source has had.
pub(crate) type Taken = SmallVec<[u64; 16]>;

#[derive(Clone, Debug)]
pub(crate) struct Weighted {
    method: Method,
    pub(super) bidders: Vec<Bidder>,
    estimator: Estimator,
}

/// A source, reduced to what orders its claims.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bidder {
    weight: u64,
    scale: f64,
    /// It claims each standing in `first..end`. Without a cap, `end` is where a counter is full.
    pub(super) first: u64,
    end: u64,
}

#[derive(Clone, Copy)]
struct Candidate {
    estimate: Estimate,
    standing: u64,
    source: u32,
}

/// The state before a position, and the source picked there.
pub(crate) struct Seek {
    pub(crate) taken: Taken,
    pub(crate) next: Option<usize>,
}

impl Weighted {
    pub(crate) fn new(sources: &[Source], method: Method) -> Self {
        let bidder = |source: &Source| {
            let (weight, first) = (source.weight(), source.standing());
            let turns = source
                .turns_left()
                .unwrap_or(u64::MAX)
                .min(source.headroom());
            Bidder {
                weight,
                scale: method.scale(weight),
                first,
                end: first + turns,
            }
        };
        let bidders = sources.iter().map(bidder).collect();
        Self {
            method,
            bidders,
            estimator: Estimator::new(sources),
        }
    }

    /// `position` is neither past the end nor past a pick that overflows a count.
    pub(crate) fn seek(&self, position: u64) -> Seek {
        // Rounding moves each source's share by at most one claim.
        let (wanted, slack) = (i128::from(position), self.bidders.len() as i128);
        let low = self.estimator.threshold_for(wanted - slack);
        let high = self
            .estimator
            .threshold_for(wanted + slack)
            .map_or(0, |t| t.saturating_add(1));

        let mut taken = Taken::with_capacity(self.bidders.len());
        let mut open = SmallVec::<[Candidate; 48]>::with_capacity(self.bidders.len() * 9 / 4);
        let mut missing = position;
        for (source, bidder) in (0..).zip(&self.bidders) {
            let settled = low.map_or(bidder.first, |low| self.standing_at(bidder, low));
            taken.push(settled - bidder.first);
            missing -= settled - bidder.first;
            for standing in settled..self.standing_at(bidder, high) {
                let estimate = self.method.estimate(standing, bidder.scale);
                open.push(Candidate {
                    estimate,
                    standing,
                    source,
                });
            }
        }
        let missing = missing as usize;
        let next = (missing < open.len()).then(|| {
            open.select_nth_unstable_by(missing, |a, b| self.order(a, b))
                .1
                .source as usize
        });
        open[..missing]
            .iter()
            .for_each(|candidate| taken[candidate.source as usize] += 1);
        Seek { taken, next }
    }

    /// The bidder's standing once it has been granted all its claims up to `threshold`.
    #[inline]
    fn standing_at(&self, bidder: &Bidder, threshold: Threshold) -> u64 {
        self.method
            .claims_within(threshold, bidder.weight)
            .max(bidder.first)
            .min(bidder.end)
    }

    /// The estimate of a source's claim at `standing`, if it makes one.
    #[inline]
    pub(super) fn estimate(&self, source: u32, standing: u64) -> Estimate {
        let bidder = &self.bidders[source as usize];
        if standing < bidder.end {
            self.method.estimate(standing, bidder.scale)
        } else {
            Estimate::NEVER
        }
    }

    #[inline]
    fn order(&self, a: &Candidate, b: &Candidate) -> Ordering {
        if a.estimate.is_close_to(b.estimate) {
            self.exact_order((a.source, a.standing), (b.source, b.standing))
        } else {
            a.estimate.cmp(&b.estimate)
        }
    }

    /// Orders two (source, standing) pairs.
    #[inline(never)]
    pub(super) fn exact_order(&self, a: (u32, u64), b: (u32, u64)) -> Ordering {
        let claim = |(source, standing): (u32, u64)| Claim {
            standing,
            weight: self.bidders[source as usize].weight,
        };
        self.method.compare(claim(a), claim(b)).then(a.0.cmp(&b.0))
    }

    /// The number of claims that come before that of `source` at `standing`.
    pub(crate) fn position_of(&self, source: u32, standing: u64) -> u128 {
        let weight = u128::from(self.bidders[source as usize].weight);
        // The claim's value is between these, so they leave little for the exact search.
        let low = ((u128::from(standing) << 64) / weight).checked_sub(1);
        let high = (u128::from(standing) << 64)
            .div_ceil(weight)
            .saturating_add((1 << 64) / weight + 1);
        let claims_before = |(other, bidder): (u32, &Bidder)| {
            let mut below = low.map_or(bidder.first, |low| self.standing_at(bidder, low));
            let mut above = self.standing_at(bidder, high);
            while below < above {
                let middle = below.midpoint(above);
                match self.exact_order((other, middle), (source, standing)) {
                    Ordering::Less => below = middle + 1,
                    _ => above = middle,
                }
            }
            u128::from(below - bidder.first)
        };
        (0..).zip(&self.bidders).map(claims_before).sum()
    }
}
