//! The stages that a blend keeps: a list that is also cheap to shorten at its front.

use alloc::{vec, vec::Vec};
use core::ops::Deref;

use super::stage::Stage;

/// A slice of stages, from which the oldest can be dropped in amortised O(1) time each.
#[derive(Clone, Debug)]
pub(super) struct StageList {
    /// The dropped stages, which are emptied, and then those that are kept.
    slots: Vec<Stage>,
    dropped: usize,
}

impl StageList {
    pub(super) fn new(first: Stage) -> Self {
        Self {
            slots: vec![first],
            dropped: 0,
        }
    }

    /// Keeps the first `kept` stages, and puts `later` in place of the others.
    pub(super) fn replace_after(&mut self, kept: usize, later: Vec<Stage>) {
        self.slots.truncate(self.dropped + kept);
        self.slots.extend(later);
    }

    /// Frees the first `count` stages.
    pub(super) fn drop_oldest(&mut self, count: usize) {
        self.slots[self.dropped..][..count].fill_with(Stage::default);
        self.dropped += count;

        // Closing the gap moves every stage that is kept, so it waits until as many were dropped.
        if self.dropped >= self.len() {
            self.slots.drain(..self.dropped);
            self.dropped = 0;
        }
    }
}

impl Deref for StageList {
    type Target = [Stage];

    #[inline]
    fn deref(&self) -> &[Stage] {
        &self.slots[self.dropped..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drops all stages but the last, one at a time. Returns how often a stage was moved.
    fn moves_to_drop(stages: u64) -> usize {
        let stage_at = |start| Stage::new(start, Vec::new(), &[]);
        let mut list = StageList::new(stage_at(0));
        list.replace_after(1, (1..stages).map(stage_at).collect());

        let mut moves = 0;
        for oldest in 1..stages {
            let second = list[1..].as_ptr();
            list.drop_oldest(1);
            if list.as_ptr() != second {
                moves += list.len();
            }
            assert_eq!(list[0].start(), oldest);
            assert!(list.slots.len() < 2 * list.len());
        }
        moves
    }

    #[test]
    fn ten_times_the_stages_take_ten_times_the_moves_to_drop() {
        assert_eq!(moves_to_drop(1000), 994);
        assert_eq!(moves_to_drop(10_000), 9995);
    }
}
