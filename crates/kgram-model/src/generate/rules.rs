use std::ops::RangeInclusive;

use crate::tokens::PADDING;

/// Constraints, checked and in symbols.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    lengths: RangeInclusive<u32>,
    floor: u64,
    end: Option<u32>,
    finish: bool,
    include: Option<u32>,
    /// Sorted.
    banned: Vec<u32>,
}

impl Rules {
    #[inline]
    pub(crate) fn new(
        lengths: RangeInclusive<u32>,
        floor: u64,
        (end, finish): (Option<u32>, bool),
        include: Option<u32>,
        mut banned: Vec<u32>,
    ) -> Self {
        banned.sort_unstable();
        Self { lengths, floor, end, finish, include, banned }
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

    /// Whether a token is owed at the start.
    #[inline]
    pub(super) fn owe(&self) -> bool {
        self.include.is_some()
    }

    /// Whether the start of a text that fits also fits, if it is long enough. The longest walk
    /// from each node then tells all.
    #[inline]
    pub(super) fn allow_any_cut(&self) -> bool {
        !self.has_ending() && !self.owe()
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

    /// Whether the token to include is still owed after `symbol`.
    #[inline]
    pub(super) fn still_owed(&self, owed: bool, symbol: u32) -> bool {
        owed && self.include != Some(symbol)
    }
}
