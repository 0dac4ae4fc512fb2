//! The number by which use ranks an entry.

/// The sign bit of a float.
const SIGN: u64 = 1 << 63;

/// How much an entry is used. A hotter entry ranks before a colder one, whatever their weights.
///
/// It is a count of uses or, where uses fade, a logarithm of their faded sum. A ranker has one kind
/// at a time, so the two are never compared. Both are kept as an integer, which a score can pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Heat(u64);

impl Heat {
    /// The heat of an entry with no uses, which is below all others of either kind.
    pub(crate) const UNUSED: Self = Self(0);

    #[inline]
    pub(crate) fn of_uses(uses: u64) -> Self {
        Self(uses)
    }

    /// Returns a heat that orders as this number does, which must not be NaN.
    #[inline]
    pub(crate) fn of_logarithm(logarithm: f64) -> Self {
        // The bits of a float order as its magnitude does. So those of negative numbers are
        // reversed, and those of positive numbers are lifted above them.
        let bits = logarithm.to_bits();
        if logarithm.is_sign_negative() {
            Self(!bits)
        } else {
            Self(bits | SIGN)
        }
    }

    /// Returns the number of a heat that was made by [`Self::of_logarithm`].
    #[inline]
    pub(crate) fn logarithm(self) -> f64 {
        if self.0 & SIGN == 0 {
            f64::from_bits(!self.0)
        } else {
            f64::from_bits(self.0 ^ SIGN)
        }
    }

    /// Returns the count of a heat that was made by [`Self::of_uses`].
    #[inline]
    pub(crate) fn uses(self) -> u64 {
        self.0
    }

    /// Returns a number that is lower for a hotter entry, and `u64::MAX` for an unused one.
    #[inline]
    pub(super) fn coldness(self) -> u64 {
        !self.0
    }
}

#[cfg(test)]
mod tests {
    use super::Heat;

    #[test]
    fn heats_order_as_their_logarithms_and_above_no_use() {
        let ascending = [f64::MIN, -2.5, -1.0, -1e-300, 0.0, 1e-300, 1.0, f64::MAX];
        let mut colder = Heat::UNUSED;
        for logarithm in ascending {
            let heat = Heat::of_logarithm(logarithm);
            assert!(colder < heat, "{logarithm}");
            assert_eq!(heat.logarithm(), logarithm);
            colder = heat;
        }
    }
}
