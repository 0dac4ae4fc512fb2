use std::ops::RangeInclusive;

use crate::vocabulary::PADDING;

type Included = smallvec::SmallVec<[u32; crate::MAX_INCLUDED]>;

/// A bit for each token to include that has yet to come.
pub(super) type Owed = u8;

/// Constraints, checked and in symbols.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    lengths: RangeInclusive<u32>,
    floor: u64,
    end: Option<u32>,
    finish: bool,
    /// Distinct.
    included: Included,
    /// Sorted.
    banned: Vec<u32>,
}

impl Rules {
    #[inline]
    pub(crate) fn new(
        lengths: RangeInclusive<u32>,
        floor: u64,
        (end, finish): (Option<u32>, bool),
        mut included: Included,
        mut banned: Vec<u32>,
    ) -> Self {
        banned.sort_unstable();
        included.sort_unstable();
        included.dedup();
        Self {
            lengths,
            floor,
            end,
            finish,
            included,
            banned,
        }
    }

    #[inline]
    pub(super) fn shortest(&self) -> u32 {
        *self.lengths.start()
    }

    #[inline]
    pub(super) fn longest(&self) -> u32 {
        *self.lengths.end()
    }

    #[inline]
    pub(super) fn floor(&self) -> u64 {
        self.floor
    }

    /// Whether a text has to end where a document does.
    #[inline]
    pub(super) fn must_finish(&self) -> bool {
        self.finish
    }

    #[inline]
    pub(super) fn has_ending(&self) -> bool {
        self.end.is_some() || self.finish
    }

    /// What is owed at the start.
    #[inline]
    pub(super) fn owed(&self) -> Owed {
        self.lanes() as Owed - 1
    }

    /// The number of sets of tokens that can be owed.
    #[inline]
    pub(super) fn lanes(&self) -> usize {
        1 << self.included.len()
    }

    /// Whether the start of a text that fits also fits, if it is long enough. The longest walk
    /// from each node then tells all.
    #[inline]
    pub(super) fn allow_any_cut(&self) -> bool {
        !self.has_ending() && self.included.is_empty()
    }

    /// Whether they concern only the length and the floor.
    #[inline]
    pub(super) fn are_plain(&self) -> bool {
        self.allow_any_cut() && self.banned.is_empty()
    }

    #[inline]
    pub(super) fn allow(&self, symbol: u32) -> bool {
        symbol != PADDING && self.banned.binary_search(&symbol).is_err()
    }

    #[inline]
    pub(super) fn may_end_on(&self, symbol: u32) -> bool {
        self.end.is_none_or(|end| end == symbol)
    }

    /// What is no longer owed after `symbol`.
    #[inline]
    pub(super) fn paid_by(&self, symbol: u32) -> Owed {
        self.included
            .iter()
            .position(|&included| included == symbol)
            .map_or(0, |at| 1 << at)
    }
}
