//! Iterating over a blend.
//!
//! A dealer gives each pick more quickly than a seek does, but takes O(M) time to set up. So the
//! iterator begins by seeking, and sets up a dealer only once the caller has taken enough picks in
//! a row to pay for it. A jump, or the start of a stage, begins that afresh.

use core::fmt;
use core::iter::FusedIterator;

use crate::pick::{Pick, size_hint};
use crate::stages::{Dealer, Stage, stages_from};

/// The iterator that [`Blend::picks`](crate::Blend::picks) returns.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct BlendPicks<'a> {
    /// The current stage, and all after it. The current one holds `next`, or ends just there.
    stages: &'a [Stage],
    /// The position of the next pick, which is never past `end`.
    next: u64,
    /// The first position that has no pick.
    end: u64,
    /// How many picks in a row were found by seeking.
    seeks: usize,
    /// If there is one, it belongs to the current stage, and deals the pick at `next`.
    dealer: Option<Dealer>,
}

impl<'a> BlendPicks<'a> {
    pub(crate) fn new(stages: &'a [Stage], from: u64, end: u64) -> Self {
        Self {
            stages: stages_from(stages, from),
            next: from.min(end),
            end,
            seeks: 0,
            dealer: None,
        }
    }

    /// Starts afresh at `position`, which is not before `next`.
    fn jump_to(&mut self, position: u64) {
        *self = Self::new(self.stages, position, self.end);
    }

    /// Finds the pick at `position` without a dealer, and sets one up for the picks after it if
    /// that is due.
    #[inline]
    fn seek(&mut self, position: u64) -> Option<Pick> {
        let stage = &self.stages[0];
        self.seeks += 1;
        if self.seeks > seeks_per_dealer(stage.sources()) {
            self.dealer = stage.dealer_from(position + 1);
        }
        stage.seek(position)
    }
}

/// Returns about how many seeks take as long as setting up a dealer for this many sources.
#[inline]
fn seeks_per_dealer(sources: usize) -> usize {
    8 + sources / 4
}

impl Iterator for BlendPicks<'_> {
    type Item = Pick;

    #[inline]
    fn next(&mut self) -> Option<Pick> {
        let position = self.next;
        if position >= self.end {
            return None;
        }
        if let Some(next_stage) = self.stages.get(1)
            && next_stage.start() == position
        {
            self.jump_to(position);
        }

        let pick = match &mut self.dealer {
            Some(dealer) => self.stages[0].to_pick(position, dealer.deal()),
            None => self.seek(position)?,
        };
        self.next += 1;
        Some(pick)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Pick> {
        if skipped > 0 {
            self.jump_to(self.next.saturating_add(skipped as u64));
        }
        self.next()
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(mut self) -> Option<Pick> {
        if self.next >= self.end {
            return None;
        }
        self.jump_to(self.end - 1);
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint((self.end - self.next).into())
    }
}

impl FusedIterator for BlendPicks<'_> {}

impl fmt::Debug for BlendPicks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlendPicks")
            .field("next", &self.next)
            .finish_non_exhaustive()
    }
}
