//! What can change about an entry, and the one integer by which it then ranks in its segment.

use super::heat::Heat;
use super::rank_tree::TreeScore;

/// All that can change about an entry while it stays in its segment. By default it is unused and
/// listed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EntryState {
    pub(crate) heat: Heat,
    pub(crate) presence: Presence,
}

impl EntryState {
    pub(crate) const REMOVED: Self = Self {
        heat: Heat::UNUSED,
        presence: Presence::Removed,
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Presence {
    /// Queries see it.
    #[default]
    Listed,
    /// No query sees it, but it keeps its id, its payload and its heat.
    Hidden,
    /// It only takes up room, until its segment is merged.
    Removed,
}

/// An entry's position in the order of its segment, in one integer, so that no comparison reads a
/// string. A lower score is better.
///
/// From the top, it has 64 bits of heat, counted down; 32 of seniority; and 32 of the entry's number.
/// No two entries have the same seniority, so the number decides nothing and only comes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(u128);

impl Score {
    /// The score of any entry that is not listed. It is worse than all others, so it also fills the
    /// free positions of sorted arrays. Its entry is `NO_ENTRY`.
    pub(super) const UNLISTED: Self = Self(u128::MAX);

    #[inline]
    pub(super) fn new(state: EntryState, seniority: u32, entry: u32) -> Self {
        if state.presence != Presence::Listed {
            return Self::UNLISTED;
        }
        let coldness = u128::from(state.heat.coldness());
        Self((coldness << 64) | (u128::from(seniority) << 32) | u128::from(entry))
    }

    #[inline]
    pub(crate) fn entry(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn is_listed(self) -> bool {
        self != Self::UNLISTED
    }

    /// Returns whether the entry is listed, and has uses.
    #[inline]
    pub(super) fn is_used(self) -> bool {
        // The high half of an unlisted score is that of an unused one, so this excludes both.
        (self.0 >> 64) as u64 != Heat::UNUSED.coldness()
    }

    /// Returns whether the entry is listed, and has no uses.
    #[inline]
    pub(super) fn is_unused(self) -> bool {
        !self.is_used() && self.is_listed()
    }

    #[inline]
    pub(super) fn without_heat(self) -> ColdScore {
        ColdScore(self.0 as u64)
    }

    /// Returns the score of a used entry in half the size, unless its heat takes over 32 bits.
    #[inline]
    pub(super) fn narrow(self) -> Option<NarrowScore> {
        let high_half_of_coldness = (self.0 >> 96) as u32;
        (high_half_of_coldness == u32::MAX).then_some(NarrowScore((self.0 >> 32) as u64))
    }
}

impl TreeScore for Score {
    const FILLER: Self = Self::UNLISTED;

    #[inline]
    fn some_bits(self) -> u32 {
        self.0 as u32
    }
}

/// The middle of a [`Score`]: the low half of the heat, and the seniority. That is enough to order
/// entries whose uses do not fade, and are below 2^32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NarrowScore(u64);

impl NarrowScore {
    /// Undoes [`Score::narrow`].
    pub(super) fn widened(self, entry: u32) -> Score {
        Score((u128::from(u32::MAX) << 96) | (u128::from(self.0) << 32) | u128::from(entry))
    }

    #[inline]
    pub(super) fn seniority(self) -> u32 {
        self.0 as u32
    }
}

impl TreeScore for NarrowScore {
    const FILLER: Self = Self(u64::MAX);

    #[inline]
    fn some_bits(self) -> u32 {
        self.0 as u32
    }
}

/// The part of a score that never changes: the seniority, and the entry's number. It orders the
/// entries that have equal heats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColdScore(u64);

impl ColdScore {
    #[inline]
    pub(super) fn seniority(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub(super) fn entry(self) -> u32 {
        self.0 as u32
    }
}

/// An entry's score before a change of its state, and after.
#[derive(Clone, Copy)]
pub(super) struct ScoreChange {
    pub(super) old: Score,
    pub(super) new: Score,
}
