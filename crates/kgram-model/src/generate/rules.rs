//! Constraints in the form that the searches use.
//!
//! A token that has to be included is *owed* until the text has it, and the run that adds it *pays*
//! it. What a text can still become depends on the set that it owes. So a search keeps its findings
//! once for each such set, and calls that a *lane*.

use std::ops::RangeInclusive;

use crate::MAX_INCLUDED;
use crate::vocabulary::PADDING;

/// The distinct symbols that a text has to include.
pub(crate) type IncludedSymbols = smallvec::SmallVec<[u32; MAX_INCLUDED]>;

/// A set of included symbols, with bit i for the i-th of them. As a number, it is that of its lane.
pub(super) type Owed = u8;

/// How a text has to end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ending {
    /// The last symbol, if one is asked for.
    pub(crate) symbol: Option<u32>,
    /// Whether the text has to end where some document does.
    pub(crate) finishes_document: bool,
}

/// Constraints that have been checked, with symbols in place of their tokens.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    lengths: RangeInclusive<u32>,
    floor: u64,
    ending: Ending,
    included: IncludedSymbols,
    /// In ascending order.
    banned: Vec<u32>,
}

impl Rules {
    #[inline]
    pub(crate) fn new(
        lengths: RangeInclusive<u32>,
        floor: u64,
        ending: Ending,
        included: IncludedSymbols,
        mut banned: Vec<u32>,
    ) -> Self {
        banned.sort_unstable();
        Self {
            lengths,
            floor,
            ending,
            included,
            banned,
        }
    }

    /// The fewest new tokens.
    #[inline]
    pub(super) fn shortest(&self) -> u32 {
        *self.lengths.start()
    }

    /// The most new tokens.
    #[inline]
    pub(super) fn longest(&self) -> u32 {
        *self.lengths.end()
    }

    /// The least quality, which is at least 1.
    #[inline]
    pub(super) fn floor(&self) -> u64 {
        self.floor
    }

    /// Whether a text has to end where a document does.
    #[inline]
    pub(crate) fn must_finish(&self) -> bool {
        self.ending.finishes_document
    }

    /// Whether they ask anything of the way in which a text ends.
    #[inline]
    pub(super) fn has_ending(&self) -> bool {
        self.ending.symbol.is_some() || self.must_finish()
    }

    /// Whether a text has to include any token.
    #[inline]
    pub(super) fn has_included(&self) -> bool {
        !self.included.is_empty()
    }

    /// Whether a text that fits can be cut short anywhere and still fit, but for its length. The
    /// possible lengths then have no gaps, so the longest walk from a node tells all of them.
    #[inline]
    pub(super) fn allow_any_cut(&self) -> bool {
        !self.has_ending() && !self.has_included()
    }

    /// Whether they concern only the length and the floor. The graph's own tables answer such
    /// rules.
    #[inline]
    pub(super) fn are_plain(&self) -> bool {
        self.allow_any_cut() && self.banned.is_empty()
    }

    /// Whether a symbol may be among the new ones. Padding never may.
    #[inline]
    pub(super) fn allows_symbol(&self, symbol: u32) -> bool {
        symbol != PADDING && self.banned.binary_search(&symbol).is_err()
    }

    /// Whether a symbol may be the last. This does not ask whether a document ends there.
    #[inline]
    pub(super) fn may_end_on(&self, symbol: u32) -> bool {
        self.ending.symbol.is_none_or(|last| last == symbol)
    }

    /// The number of lanes, which is a power of 2.
    #[inline]
    pub(super) fn lanes(&self) -> usize {
        1 << self.included.len()
    }

    /// The set of all included symbols, which is what a text owes at its start.
    #[inline]
    pub(super) fn all_owed(&self) -> Owed {
        self.lanes() as Owed - 1
    }

    /// The set that has just `symbol` if that is to be included, and otherwise the empty set.
    #[inline]
    pub(super) fn paid_by(&self, symbol: u32) -> Owed {
        let mut included = self.included.iter();
        match included.position(|&other| other == symbol) {
            Some(index) => 1 << index,
            None => 0,
        }
    }

    /// What is left of `owed` once `symbol` has been added to the text.
    #[inline]
    pub(super) fn owed_after(&self, owed: Owed, symbol: u32) -> Owed {
        owed & !self.paid_by(symbol)
    }
}
