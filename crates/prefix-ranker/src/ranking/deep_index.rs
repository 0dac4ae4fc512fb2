//! The deep-rank index of one prefix, which finds its completion at any rank in O(log n).
//!
//! The used entries rank first, and their scores are in a tree. The unused ones follow in the order
//! of their seniority, which never changes. So all entries are put in that order once, and a bit for
//! each *position* in it says whether its entry is still unused and listed.

use std::sync::Arc;

use super::counted_set::CountedSet;
use super::rank_tree::{RankTree, Replacement};
use super::score::{ColdScore, EntryState, NarrowScore, Score, ScoreChange};
use crate::segment::{Segment, Span};

#[derive(Clone, Debug)]
pub(super) struct DeepIndex {
    used: Used,
    by_seniority: BySeniority,
    /// The positions in `by_seniority` of the entries that are listed and have no uses.
    unused: CountedSet,
}

/// The scores of the used entries. Narrow ones take half the memory, and half the cache misses.
#[derive(Clone, Debug)]
enum Used {
    Narrow(RankTree<NarrowScore>),
    Wide(RankTree<Score>),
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

        let narrow_scores: Option<Vec<_>> =
            used_scores.iter().map(|score| score.narrow()).collect();
        let used = match narrow_scores {
            Some(scores) if by_seniority.has_no_ties() => Used::Narrow(RankTree::new(&scores)),
            _ => Used::Wide(RankTree::new(&used_scores)),
        };

        Self {
            used,
            by_seniority,
            unused,
        }
    }

    /// Returns the entry at a rank.
    #[inline]
    pub(super) fn nth(&self, rank: u32) -> Option<u32> {
        let used_count = self.used.len();
        if rank < used_count {
            return Some(match &self.used {
                Used::Narrow(tree) => self.by_seniority.entry_of(tree.get(rank)),
                Used::Wide(tree) => tree.get(rank).entry(),
            });
        }
        let position = self.unused.nth(rank - used_count)?;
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

        let wide = Replacement {
            removed: old.is_used().then_some(old),
            inserted: new.is_used().then_some(new),
        };
        // A narrow tree has only scores that fit, so the old one does wherever it matters.
        let narrow = Replacement {
            removed: wide.removed.and_then(Score::narrow),
            inserted: wide.inserted.and_then(Score::narrow),
        };
        if wide.inserted.is_some() && narrow.inserted.is_none() {
            for index in indexes.iter_mut() {
                index.widen();
            }
        }

        let narrow_trees = indexes
            .iter_mut()
            .filter_map(|index| index.used.as_narrow());
        RankTree::replace_in_all(narrow_trees, narrow);
        let wide_trees = indexes.iter_mut().filter_map(|index| index.used.as_wide());
        RankTree::replace_in_all(wide_trees, wide);
    }

    /// Makes it fit for any score, for good.
    #[inline]
    fn widen(&mut self) {
        if let Used::Narrow(tree) = &self.used {
            let mut scores = Vec::with_capacity(tree.len() as usize);
            for score in tree.scores() {
                scores.push(score.widened(self.by_seniority.entry_of(score)));
            }
            self.used = Used::Wide(RankTree::new(&scores));
        }
    }

    pub(super) fn memory_usage(&self) -> usize {
        let by_seniority = match &self.by_seniority {
            BySeniority::Rows { .. } => 0,
            BySeniority::Sorted(scores) => size_of_val(&scores[..]),
        };
        let used = match &self.used {
            Used::Narrow(tree) => tree.memory_usage(),
            Used::Wide(tree) => tree.memory_usage(),
        };
        used + by_seniority + self.unused.memory_usage()
    }
}

impl Used {
    #[inline]
    fn len(&self) -> u32 {
        match self {
            Self::Narrow(tree) => tree.len(),
            Self::Wide(tree) => tree.len(),
        }
    }

    #[inline]
    fn as_narrow(&mut self) -> Option<&mut RankTree<NarrowScore>> {
        match self {
            Self::Narrow(tree) => Some(tree),
            Self::Wide(_) => None,
        }
    }

    #[inline]
    fn as_wide(&mut self) -> Option<&mut RankTree<Score>> {
        match self {
            Self::Narrow(_) => None,
            Self::Wide(tree) => Some(tree),
        }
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

    /// Returns whether a seniority tells its entry. Only in an index that lies does it not.
    fn has_no_ties(&self) -> bool {
        match self {
            Self::Rows { .. } => true,
            Self::Sorted(scores) => {
                scores.is_sorted_by(|one, next| one.seniority() < next.seniority())
            }
        }
    }

    #[inline]
    fn entry_of(&self, score: NarrowScore) -> u32 {
        let seniority = score.seniority();
        match self {
            Self::Rows { .. } => seniority,
            Self::Sorted(scores) => {
                let position = scores.partition_point(|other| other.seniority() < seniority);
                scores[position].entry()
            }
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
