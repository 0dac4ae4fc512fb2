//! Fields that are packed into a few 64-bit limbs, which then order as the fields do.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

/// A string of bits. Its first limb has the first of them, highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Record<const LIMBS: usize>([u64; LIMBS]);

/// Some bits of a record: from 1 to 64 of them, after so many others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) start: u32,
    pub(crate) bits: u32,
}

impl Field {
    #[inline]
    pub(crate) fn end(self) -> u32 {
        self.start + self.bits
    }

    #[inline]
    pub(crate) fn greatest(self) -> u64 {
        u64::MAX >> (u64::BITS - self.bits)
    }
}

impl<const LIMBS: usize> Record<LIMBS> {
    pub(crate) const ZERO: Self = Self([0; LIMBS]);

    /// Returns the record with a value in a field that was 0.
    #[inline]
    pub(crate) fn with(mut self, field: Field, value: u64) -> Self {
        let (limb, shift) = Self::place_of(field);
        let spread = u128::from(value) << shift;
        self.0[limb] |= (spread >> u64::BITS) as u64;
        self.0[limb + 1] |= spread as u64;
        self
    }

    #[inline]
    pub(crate) fn get(self, field: Field) -> u64 {
        let (limb, shift) = Self::place_of(field);
        (self.two_limbs(limb) >> shift) as u64 & field.greatest()
    }

    /// Returns the record with 0 in a field.
    #[inline]
    pub(crate) fn without(mut self, field: Field) -> Self {
        let mask = Self::ZERO.with(field, field.greatest());
        for limb in 0..LIMBS {
            self.0[limb] &= !mask.0[limb];
        }
        self
    }

    /// Returns the first of two limbs that hold a field, and how far it lies from their end.
    #[inline]
    fn place_of(field: Field) -> (usize, u32) {
        let limb = ((field.start / u64::BITS) as usize).min(LIMBS - 2);
        (limb, u128::BITS + limb as u32 * u64::BITS - field.end())
    }

    #[inline]
    fn two_limbs(self, first: usize) -> u128 {
        (u128::from(self.0[first]) << u64::BITS) | u128::from(self.0[first + 1])
    }
}

impl<const LIMBS: usize> Ord for Record<LIMBS> {
    /// Two limbs compare without a branch, and most often decide.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_start = self.two_limbs(0).cmp(&other.two_limbs(0));
        by_start.then_with(|| self.0[2..].iter().cmp(&other.0[2..]))
    }
}

impl<const LIMBS: usize> PartialOrd for Record<LIMBS> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline]
    fn lt(&self, other: &Self) -> bool {
        if LIMBS == 2 {
            return self.two_limbs(0) < other.two_limbs(0);
        }
        self.cmp(other).is_lt()
    }
}

/// Calls a function that is generic over the limbs, with as few as hold so many bits, up to 512.
macro_rules! with_limbs {
    ($bits:expr, $function:ident($($argument:expr),*)) => {
        match $bits {
            0..=128 => $function::<2>($($argument),*),
            129..=192 => $function::<3>($($argument),*),
            193..=256 => $function::<4>($($argument),*),
            _ => $function::<8>($($argument),*),
        }
    };
}
pub(crate) use with_limbs;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_read_back_wherever_it_lies() {
        for bits in [1, 31, 64] {
            for start in 0..=192 - bits {
                let field = Field { start, bits };
                let value = 0xDEAD_BEEF_0123_4567 & field.greatest();
                let around = Record([u64::MAX; 3]).without(field);
                assert_eq!(around.get(field), 0);
                assert_eq!(around.with(field, value).get(field), value);
                assert_eq!(around.with(field, field.greatest()), Record([u64::MAX; 3]));
            }
        }
    }
}
