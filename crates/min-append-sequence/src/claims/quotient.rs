//! The exact order of two quotients, by multiplying across in 256 bits.

use core::cmp::Ordering;

use crate::method::Method;
use crate::source::Source;

/// The number d(standing) / weight, kept as its two parts. The weight is not 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quotient {
    pub(crate) standing: u64,
    pub(crate) weight: u64,
}

impl Quotient {
    /// Returns the quotient of the claim that a source makes after `new_turns` more turns. They
    /// must be within its headroom.
    pub(crate) fn after(source: &Source, new_turns: u64) -> Self {
        Self {
            standing: source.standing() + new_turns,
            weight: source.weight(),
        }
    }

    /// Compares two quotients exactly.
    pub(crate) fn compare(self, other: Self, method: Method) -> Ordering {
        // d(a) / v < d(b) / w is the same as d(a) × w < d(b) × v.
        let own_product = cross_product(method, self.standing, other.weight);
        let other_product = cross_product(method, other.standing, self.weight);
        own_product.cmp(&other_product)
    }
}

/// Returns an integer that orders as d(standing) × weight does.
fn cross_product(method: Method, standing: u64, weight: u64) -> U256 {
    let n = u128::from(standing);
    let weight = u128::from(weight);
    match method {
        // Doubling the product gets rid of the half.
        Method::SainteLague => U256::product(2 * n + 1, weight),
        Method::DHondt => U256::product(n + 1, weight),
        // Squaring the product gets rid of the root.
        Method::HuntingtonHill => U256::product(n * (n + 1), weight * weight),
        Method::Adams => U256::product(n, weight),
    }
}

/// An integer of 256 bits. The high half comes first, so that the derived order is the numeric one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct U256 {
    high: u128,
    low: u128,
}

impl U256 {
    /// Multiplies as on paper, with two digits of 64 bits in each factor.
    #[inline]
    fn product(a: u128, b: u128) -> Self {
        const DIGIT: u128 = u64::MAX as u128;
        let a_high = a >> 64;
        let a_low = a & DIGIT;
        let b_high = b >> 64;
        let b_low = b & DIGIT;

        // The two middle products are added in turn, since their sum could overflow. The product of
        // two digits always leaves room to add one more digit.
        let lowest = a_low * b_low;
        let first_middle = a_high * b_low + (lowest >> 64);
        let second_middle = a_low * b_high + (first_middle & DIGIT);
        Self {
            high: a_high * b_high + (first_middle >> 64) + (second_middle >> 64),
            low: a.wrapping_mul(b),
        }
    }
}
