//! An entry's standing within its tier, in one integer.

/// Lower is better. From the top: 30 bits of uses, counted down; 28 bits of seniority, the rank
/// that the entry would have without uses; and the low 6 bits of its position, which never decide
/// an order but find the entry again within a small span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(u64);

/// The most entries in a span that has no node, and is scanned instead.
pub(crate) const SMALL: usize = 64;

/// From this many uses on, a score cannot tell them apart, and the seniority does.
pub(super) const MANY_USES: u64 = (1 << 30) - 1;

const USES_SHIFT: u32 = 34;
const BELOW_USES: u64 = (1 << USES_SHIFT) - 1;

impl Score {
    /// A removed entry's, and the filler of unused places.
    pub(super) const NONE: Self = Self(u64::MAX);

    pub(super) fn new(uses: u64, seniority: u32, position: u32) -> Self {
        let small = SMALL as u64;
        Self(u64::from(seniority) * small + u64::from(position) % small).with_uses(uses)
    }

    #[inline]
    pub(super) fn with_uses(self, uses: u64) -> Self {
        Self(MANY_USES.saturating_sub(uses) << USES_SHIFT | self.0 & BELOW_USES)
    }

    #[inline]
    pub(super) fn uses(self) -> u64 {
        MANY_USES - (self.0 >> USES_SHIFT)
    }

    #[inline]
    pub(super) fn seniority(self) -> u32 {
        ((self.0 & BELOW_USES) / SMALL as u64) as u32
    }

    /// Its position, given the start of a small span that it is in.
    #[inline]
    pub(super) fn position_from(self, start: u32) -> u32 {
        start + (self.0 as u32).wrapping_sub(start) % SMALL as u32
    }
}
