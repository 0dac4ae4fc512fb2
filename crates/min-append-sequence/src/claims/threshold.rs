//! Numbers that quotients are measured against.
//!
//! How many of a source's claims lie at or below a threshold takes one multiplication to tell,
//! however many they are. That is what lets a seek grant nearly all claims without looking at them.

use super::quotient::Quotient;
use crate::method::Method;

/// The number 1, in fixed point with 64 bits of fraction.
const ONE: u128 = 1 << 64;

/// A number from 0 to just below 2⁶⁴, in fixed point with 64 bits of fraction.
///
/// A weight is below 2⁶⁴, so one step of 2⁻⁶⁴ moves `threshold × weight` by less than a turn. The
/// steps are thus fine enough to put only O(M) claims between two neighbouring thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Threshold(u128);

impl Threshold {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const MAX: Self = Self(u128::MAX);

    /// Returns the lowest threshold that is at least `standing / weight`.
    pub(crate) fn at_least(standing: u64, weight: u64) -> Self {
        Self((u128::from(standing) << 64).div_ceil(weight.into()))
    }

    /// Returns the highest threshold that, multiplied by `divisor`, is at most `dividend`.
    ///
    /// The divisor must be below 2⁹⁶. It may be 0.
    pub(crate) fn at_most(dividend: u128, divisor: u128) -> Self {
        let is_out_of_range = (dividend >> 64) >= divisor;
        if is_out_of_range {
            return Self::MAX;
        }

        // The 64 bits of fraction come by long division, 32 at a time. A remainder is below the
        // divisor, so there is room to shift it by that much.
        let mut quotient = dividend / divisor;
        let mut remainder = dividend % divisor;
        for _ in 0..2 {
            let shifted = remainder << 32;
            quotient = (quotient << 32) | (shifted / divisor);
            remainder = shifted % divisor;
        }
        Self(quotient)
    }

    /// Returns the threshold just above, or the same if it is the highest.
    pub(crate) fn step_up(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// Returns the threshold just below, if there is one.
    pub(crate) fn step_down(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// Returns the first standing at which a source of this weight has a quotient above the
    /// threshold, but at most `u64::MAX`.
    #[inline]
    pub(crate) fn first_standing_above(self, method: Method, weight: u64) -> u64 {
        // d(n) / weight ≤ threshold is the same as d(n) ≤ threshold × weight. That product has 192
        // bits, so the threshold's fraction and its whole part are multiplied apart.
        let from_fraction = (self.0 % ONE) * u128::from(weight);
        let from_whole = (self.0 >> 64) * u128::from(weight);
        let fraction = from_fraction as u64;
        let Ok(whole) = u64::try_from(from_whole + (from_fraction >> 64)) else {
            return u64::MAX;
        };

        // As n ≤ d(n) ≤ n + 1, every standing below `whole` is within the product, and every
        // standing above `whole` is beyond it. Only `whole` itself depends on the method.
        let includes_whole = is_divisor_within(method, whole, fraction);
        whole.saturating_add(includes_whole.into())
    }
}

/// Returns whether d(n) ≤ n + f, where f is `fraction` / 2⁶⁴.
#[inline]
fn is_divisor_within(method: Method, n: u64, fraction: u64) -> bool {
    const HALF: u64 = 1 << 63;
    match method {
        Method::SainteLague => fraction >= HALF,
        Method::DHondt => false,
        Method::HuntingtonHill => {
            // Squaring both sides gives n(n + 1) ≤ (n + f)², which comes to n(1 − 2f) ≤ f². From
            // f = ½ on, the left side is not positive. Below that, it is a whole number of units of
            // 2⁻⁶⁴, so rounding f² down to such units does not change the answer.
            let f = u128::from(fraction);
            fraction >= HALF || u128::from(n) * (ONE - 2 * f) <= (f * f) >> 64
        }
        Method::Adams => true,
    }
}

/// Two thresholds with the claim that is being looked for between them.
///
/// All claims up to `low` come before it, and all above `high` come after it. So only those in
/// between have to be compared one by one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bracket {
    /// This is `None` if even the threshold 0 might include the claim.
    pub(crate) low: Option<Threshold>,
    pub(crate) high: Threshold,
}

impl Bracket {
    /// Returns a narrow bracket around a quotient.
    pub(crate) fn around(quotient: Quotient) -> Self {
        // By any method, the quotient lies from standing / weight to (standing + 1) / weight. `low`
        // is strictly below that, because an equal claim may come before this one or after it.
        let Quotient { standing, weight } = quotient;
        let low = Threshold((u128::from(standing) << 64) / u128::from(weight)).step_down();

        // `standing + 1` could overflow, so a little over 1 / weight is added afterwards.
        let one_turn = ONE / u128::from(weight) + 1;
        let Threshold(least) = Threshold::at_least(standing, weight);
        let high = Threshold(least.saturating_add(one_turn));
        Self { low, high }
    }
}
