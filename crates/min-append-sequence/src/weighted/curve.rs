//! Finds the threshold that has about a given number of claims under it.
//!
//! Suppose that turns could be split. Up to a threshold, a source would then have had
//! `threshold × weight − standing` new turns, but no fewer than none, and no more than its cap
//! allows. That differs from the true number of its claims by at most 1, since n ≤ d(n) ≤ n + 1.
//!
//! As the threshold rises, each source's split turns are flat, then climb in a straight line, and
//! are flat again after its cap. Their sum is the *curve*: it is made of straight pieces, never
//! falls, and is within M of the true number of claims. All of this is done in exact integers.

use alloc::{vec, vec::Vec};

use crate::claims::Threshold;
use crate::source::Source;

/// The sum of all sources' split turns, as a function of the threshold.
#[derive(Clone, Debug)]
pub(super) struct Curve {
    /// They ascend strictly by their start, and the first starts at 0, where the curve is 0.
    pieces: Vec<Piece>,
}

/// From `start` until the next piece starts, the curve is `threshold × slope − offset`.
#[derive(Clone, Copy, Debug)]
struct Piece {
    start: Threshold,
    /// The sum of the weights of the sources that are climbing. It is below 2⁹⁶.
    slope: i128,
    /// The sum of those sources' first standings, less the turns of the sources at their caps.
    offset: i128,
}

/// A threshold at which the curve's slope and offset change, because a source starts or stops.
#[derive(Clone, Copy)]
struct Bend {
    threshold: Threshold,
    slope_change: i128,
    offset_change: i128,
}

impl Curve {
    pub(super) fn new(sources: &[Source]) -> Self {
        let mut bends = bends_of(sources);
        bends.sort_unstable_by_key(|bend| bend.threshold);

        // Each bend applies to what the bends before it have added up to. Bends at one threshold
        // make a single piece, so a piece is complete only when a later bend comes.
        let mut pieces = Vec::with_capacity(bends.len());
        let mut piece = Piece {
            start: Threshold::ZERO,
            slope: 0,
            offset: 0,
        };
        for bend in bends {
            if bend.threshold > piece.start {
                pieces.push(piece);
                piece.start = bend.threshold;
            }
            piece.slope += bend.slope_change;
            piece.offset += bend.offset_change;
        }
        pieces.push(piece);

        pieces.shrink_to_fit();
        Self { pieces }
    }

    /// Returns the highest threshold at which the curve is at most `turns`.
    pub(super) fn highest_threshold_within(&self, turns: u128) -> Threshold {
        // The answer lies in the last piece that starts within `turns`. The first piece always does.
        let pieces_within = self
            .pieces
            .partition_point(|piece| piece.solve(turns).is_some());
        let solution = self.pieces[pieces_within - 1]
            .solve(turns)
            .expect("the search has solved this piece");

        // The piece's line runs on past its end, where the curve no longer follows it.
        let next_piece = self.pieces.get(pieces_within);
        match next_piece.and_then(|next| next.start.step_down()) {
            Some(last_of_piece) => solution.min(last_of_piece),
            None => solution,
        }
    }
}

impl Piece {
    /// Returns the highest threshold at which this piece's line is at most `turns`, or `None` if it
    /// is above that from its start.
    fn solve(&self, turns: u128) -> Option<Threshold> {
        // threshold × slope − offset ≤ turns is the same as threshold × slope ≤ turns + offset.
        let dividend = turns.checked_add_signed(self.offset)?;
        let solution = Threshold::at_most(dividend, self.slope as u128);
        (solution >= self.start).then_some(solution)
    }
}

/// Returns the bends of all sources, in no order.
fn bends_of(sources: &[Source]) -> Vec<Bend> {
    // As a rule, most sources start at the standing 0. They share the first bend, which saves
    // sorting one for each.
    let mut bends = vec![Bend {
        threshold: Threshold::ZERO,
        slope_change: 0,
        offset_change: 0,
    }];

    for source in sources {
        if source.turns_left() == Some(0) {
            continue;
        }
        let weight = source.weight();
        let first_standing = source.standing();

        if first_standing == 0 {
            bends[0].slope_change += i128::from(weight);
        } else {
            bends.push(Bend::start(first_standing, weight));
        }

        // A cap that would take the standing beyond 64 bits is never reached.
        if let Some(turns_left) = source.turns_left()
            && let Some(end_standing) = first_standing.checked_add(turns_left)
        {
            bends.push(Bend::stop(end_standing, weight));
        }
    }
    bends
}

impl Bend {
    /// Returns the bend from which a source adds `threshold × weight − standing` to the curve.
    fn start(standing: u64, weight: u64) -> Self {
        Self {
            threshold: Threshold::at_least(standing, weight),
            slope_change: weight.into(),
            offset_change: standing.into(),
        }
    }

    /// Returns the bend at which a source has climbed to `standing`, and stops. It takes off all
    /// that the source would gain from there on.
    fn stop(standing: u64, weight: u64) -> Self {
        Self {
            threshold: Threshold::at_least(standing, weight),
            slope_change: -i128::from(weight),
            offset_change: -i128::from(standing),
        }
    }
}
