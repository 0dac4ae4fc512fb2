//! Floats that stand in for quotients, where those are far enough apart.
//!
//! Nearly all comparisons are between quotients that differ widely, and one comparison of floats
//! settles them. Whoever compares two estimates has to ask [`Estimate::is_close_to`] first, and
//! compare the exact quotients if so. That way no rounding ever decides an order.

use core::hint::select_unpredictable;

use crate::method::Method;

/// What a source's divisors are multiplied by, so that an estimate takes no division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale(f64);

impl Scale {
    /// Returns 1 / weight, or its square where the estimates are squares.
    pub(crate) fn new(method: Method, weight: u64) -> Self {
        let inverse = 1.0 / weight as f64;
        if method == Method::HuntingtonHill {
            Self(inverse * inverse)
        } else {
            Self(inverse)
        }
    }
}

/// A float near a quotient, or near its square under Huntington-Hill, which saves the root.
///
/// It is kept as its bits. Floats that are not negative order as their bits do, and the difference
/// of the bits is their distance in units in the last place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Estimate(u64);

impl Estimate {
    /// Stands for a source that makes no further claim. It comes after every other estimate.
    pub(crate) const NEVER: Self = Self(f64::INFINITY.to_bits());

    /// Estimates the quotient at this standing, of the source that `scale` was made for.
    #[inline]
    pub(crate) fn new(method: Method, standing: u64, scale: Scale) -> Self {
        let n = standing as f64;
        let divisor = match method {
            Method::SainteLague => n + 0.5,
            Method::DHondt => n + 1.0,
            Method::HuntingtonHill => n * (n + 1.0),
            Method::Adams => n,
        };
        Self((divisor * scale.0).to_bits())
    }

    /// Returns whether the two are so close that their quotients could be in either order.
    #[inline]
    pub(crate) fn is_close_to(self, other: Self) -> bool {
        // An estimate has been through at most ten roundings, each of at most one unit in the last
        // place. So this margin is well above the errors of two estimates together.
        const MARGIN: u64 = 64;

        // This is `abs_diff(..) <= MARGIN` in fewer instructions: adding the margin moves the
        // differences from −MARGIN to MARGIN into one range that begins at 0.
        let difference = self.0.wrapping_sub(other.0);
        difference.wrapping_add(MARGIN) <= 2 * MARGIN
    }

    /// Returns `if_true` or `if_false`, without a branch.
    #[inline]
    pub(crate) fn select(condition: bool, if_true: Self, if_false: Self) -> Self {
        Self(select_unpredictable(condition, if_true.0, if_false.0))
    }
}
