//! The deep-rank index of one prefix.
//!
//! Its used entries come first, and are in a tree. The others keep the order of their seniority,
//! which never changes, so all that is kept of them is which are left.

use std::sync::Arc;

use super::counted_set::CountedSet;
use super::rank_tree::RankTree;
use super::score::{EntryState, Score};
use crate::segment::{Segment, Span};

#[derive(Clone, Debug)]
pub(super) struct DeepIndex {
    used: RankTree,
    unused: CountedSet,
    /// Each entry's score without its heat, ascending; or `None` if they are just the rows.
    order: Option<Arc<[super::score::ColdScore]>>,
    first_row: u32,
}

impl DeepIndex {
    pub(super) fn new(segment: &Segment, span: Span, score: impl Fn(u32) -> Score) -> Self {
        let unheated = |entry| {
            Score::new(EntryState::default(), segment.seniority(entry), entry).without_heat()
        };
        let order = (!segment.is_in_order_of_seniority()).then(|| {
            let mut order = Vec::from_iter(segment.rows().shown_entries(span.rows()).map(unheated));
            order.sort_unstable();
            Arc::<[_]>::from(order)
        });
        let (first_row, mut used) = (span.rows().start, Vec::new());
        let unused = CountedSet::new(
            (0..order
                .as_ref()
                .map_or(span.rows().len(), |order| order.len()))
                .map(|at| {
                    let score = score(
                        order
                            .as_ref()
                            .map_or(first_row + at as u32, |order| order[at].entry()),
                    );
                    used.extend(score.is_used().then_some(score));
                    score.is_unused()
                }),
        );
        used.sort_unstable();
        Self {
            used: RankTree::new(&used),
            unused,
            order,
            first_row,
        }
    }

    #[inline]
    pub(super) fn nth(&self, rank: u32) -> Option<u32> {
        let Some(rank) = rank.checked_sub(self.used.len()) else {
            return Some(self.used.get(rank).entry());
        };
        let at = self.unused.nth(rank)?;
        Some(
            self.order
                .as_ref()
                .map_or(self.first_row + at as u32, |order| order[at].entry()),
        )
    }

    /// Notes in each index that an entry's score went from `old` to `new`.
    #[inline]
    pub(super) fn rescore_all(indexes: &mut [&mut Self], old: Score, new: Score) {
        let unused = if old.is_unused() { old } else { new };
        for this in indexes
            .iter_mut()
            .filter(|_| old.is_unused() != new.is_unused())
        {
            this.unused.toggle(match &this.order {
                Some(order) => order.partition_point(|&other| other < unused.without_heat()),
                None => (unused.entry() - this.first_row) as usize,
            });
        }
        let trees = indexes.iter_mut().map(|this| &mut this.used);
        RankTree::replace_all(
            trees,
            old.is_used().then_some(old),
            new.is_used().then_some(new),
        );
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.used.memory_usage()
            + self.unused.memory_usage()
            + self.order.as_deref().map_or(0, size_of_val)
    }
}
