//! Estimates the threshold that has a given number of claims under it.
//!
//! If turns could be split, a source would have had `threshold × weight − standing` of them, but
//! no fewer than none and no more than its cap allows. The total is piecewise linear in the
//! threshold, and within one claim a source of the true number. All of this is in integers.

use alloc::{vec, vec::Vec};

use crate::method::Threshold;
use crate::source::Source;

#[derive(Clone, Debug)]
pub(super) struct Estimator {
    pieces: Vec<Piece>,
}

/// From `start` on, the total is `threshold × slope − offset`.
#[derive(Clone, Copy, Debug, Default)]
struct Piece {
    start: Threshold,
    slope: i128,
    offset: i128,
}

impl Estimator {
    pub(super) fn new(sources: &[Source]) -> Self {
        // Until they are summed, pieces hold the changes in slope and offset.
        let mut pieces = vec![Piece::default()];
        for source in sources
            .iter()
            .filter(|source| source.turns_left() != Some(0))
        {
            let (weight, first) = (source.weight(), source.standing());
            let mut bend = |standing: u64, sign: i128| {
                let start = (u128::from(standing) << 64).div_ceil(weight.into());
                let (slope, offset) = (sign * i128::from(weight), sign * i128::from(standing));
                if start == 0 {
                    pieces[0].slope += slope;
                } else {
                    pieces.push(Piece {
                        start,
                        slope,
                        offset,
                    });
                }
            };
            bend(first, 1);
            if let Some(end) = source
                .turns_left()
                .and_then(|turns| first.checked_add(turns))
            {
                bend(end, -1);
            }
        }
        pieces.sort_unstable_by_key(|piece| piece.start);
        pieces.dedup_by(|change, previous| {
            change.slope += previous.slope;
            change.offset += previous.offset;
            let same_start = change.start == previous.start;
            if same_start {
                *previous = *change;
            }
            same_start
        });
        pieces.shrink_to_fit();
        Self { pieces }
    }

    /// The highest threshold whose total is at most `total`.
    pub(super) fn threshold_for(&self, total: i128) -> Option<Threshold> {
        let reaches = |piece: &Piece| piece.solve(total).is_some_and(|at| at >= piece.start);
        let next = self.pieces.partition_point(reaches);
        let last = self
            .pieces
            .get(next)
            .map_or(Some(Threshold::MAX), |p| p.start.checked_sub(1))?;
        Some(self.pieces[next.checked_sub(1)?].solve(total)?.min(last))
    }
}

impl Piece {
    /// The highest threshold at which this piece's line is at most `total`.
    fn solve(&self, total: i128) -> Option<Threshold> {
        let (dividend, slope) = (
            u128::try_from(total + self.offset).ok()?,
            self.slope as u128,
        );
        if dividend >> 64 >= slope {
            return Some(Threshold::MAX);
        }
        // Long division, 32 bits at a time: the slope, and so the remainder, is below 2^96.
        let (mut quotient, mut remainder) = (dividend / slope, dividend % slope);
        for _ in 0..2 {
            quotient = quotient << 32 | ((remainder << 32) / slope);
            remainder = (remainder << 32) % slope;
        }
        Some(quotient)
    }
}
