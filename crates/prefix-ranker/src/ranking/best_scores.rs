//! Collects the best few of the scores that it is offered, among which there may be repeats.

use super::score::Score;
use crate::segment::SMALL_SPAN;

pub(super) struct BestScores {
    wanted: usize,
    /// In no order, and with more than are wanted. Sorting now and then is quicker than a heap.
    found: Vec<Score>,
    /// Enough scores up to this one have been found, so only those below it are of any use.
    bar: Score,
}

impl BestScores {
    pub(super) fn new(wanted: usize) -> Self {
        Self {
            wanted,
            found: Vec::with_capacity(2 * wanted + SMALL_SPAN),
            bar: Score::UNLISTED,
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, score: Score) {
        if score < self.bar {
            self.found.push(score);
        }
    }

    #[inline]
    pub(super) fn offer_ascending(&mut self, scores: &[Score]) {
        let bar = self.bar;
        self.found
            .extend(scores.iter().take_while(|&&score| score < bar));
    }

    /// Returns whether a score that is worse than this one could still be among the best.
    pub(super) fn wants_worse_than(&self, score: Score) -> bool {
        score < self.bar
    }

    /// Lowers the bar, if enough has come in since the last time to be worth a sort.
    pub(super) fn trim_if_large(&mut self) {
        if self.found.len() >= self.wanted + self.wanted / 2 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        self.found.sort_unstable();
        self.found.dedup();
        self.found.truncate(self.wanted);
        if let Some(&last_wanted) = self.found.get(self.wanted - 1) {
            self.bar = last_wanted;
        }
    }

    pub(super) fn into_sorted(mut self) -> Vec<Score> {
        self.trim();
        self.found
    }
}
