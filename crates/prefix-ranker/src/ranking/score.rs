/// All that can change about an entry in its segment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EntryState {
    /// What it ranks by: its uses, or a number that orders as their faded sum does. 0 if unused.
    pub(crate) heat: u64,
    pub(crate) presence: Presence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Presence {
    #[default]
    Listed,
    Hidden,
    Removed,
}

/// An entry's place in the order of its segment, in one integer, so that no comparison reads a
/// string. Lower is better. From the top: its heat, counted down; its seniority; and its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(u128);

impl Score {
    /// That of an entry that is not listed, and the filler of unused places.
    pub(crate) const NONE: Self = Self(u128::MAX);

    #[inline]
    pub(super) fn new(
        EntryState { heat, presence }: EntryState,
        seniority: u32,
        entry: u32,
    ) -> Self {
        let score = Self(u128::from(!heat) << 64 | u128::from(seniority) << 32 | u128::from(entry));
        if presence == Presence::Listed {
            score
        } else {
            Self::NONE
        }
    }

    #[inline]
    pub(crate) fn entry(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn is_used(self) -> bool {
        (self.0 >> 64) as u64 != u64::MAX
    }

    /// What orders it among entries of equal heat.
    #[inline]
    pub(super) fn without_heat(self) -> u64 {
        self.0 as u64
    }
}
