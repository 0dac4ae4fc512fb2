//! The deep-rank index of one prefix, which finds its completion at any rank in O(log n).
//!
//! The used entries rank first, and their scores are in a tree. The unused ones follow in the order
//! of their seniority, which never changes. So all entries are put in that order once, and a bit for
//! each *position* in it says whether its entry is still unused and listed.

use std::sync::Arc;

use super::counted_set::CountedSet;
use super::rank_tree::{RankTree, Replacement};
use super::score::{ColdScore, EntryState, Score, ScoreChange};
use crate::segment::{Segment, Span};

#[derive(Clone, Debug)]
pub(super) struct DeepIndex {
    used: RankTree,
    by_seniority: BySeniority,
    /// The positions in `by_seniority` of the entries that are listed and have no uses.
    unused: CountedSet,
}

/// All entries of a span, whatever their states, in the order of their seniority.
#[derive(Clone, Debug)]
enum BySeniority {
    /// The rows are in that order already, and each is the entry of its own number.
    Rows { first: u32, len: usize },
    /// Clones of the index share this, since it never changes.
    Sorted(Arc<[ColdScore]>),
}

impl DeepIndex {
    /// Indexes a span, whose entries have the scores that `score_of` gives.
    pub(super) fn new(segment: &Segment, span: Span, score_of: impl Fn(u32) -> Score) -> Self {
        let by_seniority = BySeniority::new(segment, span);

        // The scores lie at random in memory, so one pass reads them for both the set and the tree.
        let mut used_scores = Vec::new();
        let unused = CountedSet::new(by_seniority.len(), |position| {
            let score = score_of(by_seniority.entry_at(position));
            if score.is_used() {
                used_scores.push(score);
            }
            score.is_unused()
        });
        used_scores.sort_unstable();

        Self {
            used: RankTree::new(&used_scores),
            by_seniority,
            unused,
        }
    }

    /// Returns the entry at a rank.
    #[inline]
    pub(super) fn nth(&self, rank: u32) -> Option<u32> {
        if rank < self.used.len() {
            return Some(self.used.get(rank).entry());
        }
        let position = self.unused.nth(rank - self.used.len())?;
        Some(self.by_seniority.entry_at(position))
    }

    /// Notes the change of an entry's score in all the indexes that have the entry.
    #[inline]
    pub(super) fn rescore_all(indexes: &mut [&mut Self], change: ScoreChange) {
        let ScoreChange { old, new } = change;
        if old.is_unused() != new.is_unused() {
            // The other of the two may be unlisted, and so not tell which entry it is.
            let unused_score = if old.is_unused() { old } else { new };
            for index in indexes.iter_mut() {
                let position = index.by_seniority.position_of(unused_score.without_heat());
                index.unused.toggle(position);
            }
        }

        let replacement = Replacement {
            removed: old.is_used().then_some(old),
            inserted: new.is_used().then_some(new),
        };
        let trees = indexes.iter_mut().map(|index| &mut index.used);
        RankTree::replace_in_all(trees, replacement);
    }

    pub(super) fn memory_usage(&self) -> usize {
        let by_seniority = match &self.by_seniority {
            BySeniority::Rows { .. } => 0,
            BySeniority::Sorted(scores) => size_of_val(&scores[..]),
        };
        self.used.memory_usage() + by_seniority + self.unused.memory_usage()
    }
}

impl BySeniority {
    fn new(segment: &Segment, span: Span) -> Self {
        if segment.is_in_order_of_seniority() {
            return Self::Rows {
                first: span.rows().start,
                len: span.rows().len(),
            };
        }
        let entries = segment.rows().shown_entries(span.rows());
        let mut scores: Vec<ColdScore> = entries
            .map(|entry| Score::new(EntryState::default(), segment.seniority(entry), entry))
            .map(Score::without_heat)
            .collect();
        scores.sort_unstable();
        Self::Sorted(scores.into())
    }

    fn len(&self) -> usize {
        match self {
            Self::Rows { len, .. } => *len,
            Self::Sorted(scores) => scores.len(),
        }
    }

    #[inline]
    fn entry_at(&self, position: usize) -> u32 {
        match self {
            Self::Rows { first, .. } => first + position as u32,
            Self::Sorted(scores) => scores[position].entry(),
        }
    }

    #[inline]
    fn position_of(&self, score: ColdScore) -> usize {
        match self {
            Self::Rows { first, .. } => (score.entry() - first) as usize,
            Self::Sorted(scores) => scores.partition_point(|&other| other < score),
        }
    }
}
