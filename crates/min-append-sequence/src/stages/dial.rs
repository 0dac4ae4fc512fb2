//! A node's split, in a form that needs no division.
//!
//! Of a node's first p picks, ⌊(p × left weight + offset) / total weight⌋ go left. Picture a dial
//! whose hand starts at offset / total of a circle, and moves on by left weight / total with each
//! pick. The formula counts the circles that the hand has completed, so a pick goes left exactly
//! when it completes one.
//!
//! Both fractions are rounded up to 128 bits, and yet the dial is exact. After fewer than 2⁶⁴
//! picks, the roundings have put the hand ahead by less than 2⁻⁶⁴ of a circle. The true hand stops
//! only at multiples of 1 / total, which is more than that, so no circle is completed early.

use super::sides::Sides;

/// Deals the picks that reach one node. Its fields are fractions of a circle, in units of 2⁻¹²⁸.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dial {
    /// How far one pick moves the hand.
    step: u128,
    /// Where the hand stands.
    hand: u128,
}

impl Dial {
    /// Returns the dial before its first pick. `left_weight` and `offset` are below `total_weight`.
    pub(super) fn new(left_weight: u64, offset: u64, total_weight: u64) -> Self {
        Self {
            step: part_of_circle(left_weight, total_weight),
            hand: part_of_circle(offset, total_weight),
        }
    }

    /// Deals one pick, and returns whether it went left.
    #[inline]
    pub(super) fn deal_one(&mut self) -> bool {
        let (hand, completes_circle) = self.hand.overflowing_add(self.step);
        self.hand = hand;
        completes_circle
    }

    /// Deals this many picks at once, and returns how many went to each side.
    #[inline]
    pub(super) fn deal_many(&mut self, picks: u64) -> Sides<u64> {
        const LOW_HALF: u128 = u64::MAX as u128;

        // `picks × step + hand` has 192 bits, so it is worked out in digits of 64 bits. The two
        // lower digits are where the hand stops, and the highest counts the completed circles.
        let low = u128::from(picks) * (self.step & LOW_HALF) + (self.hand & LOW_HALF);
        let carry = low >> 64;
        let high = u128::from(picks) * (self.step >> 64) + (self.hand >> 64) + carry;

        self.hand = (high << 64) | (low & LOW_HALF);
        let circles = (high >> 64) as u64;
        Sides {
            left: circles,
            right: picks - circles,
        }
    }
}

/// Returns ⌈2¹²⁸ × part / total⌉, for a part below the total.
fn part_of_circle(part: u64, total: u64) -> u128 {
    // The dividend has 192 bits, so this is a long division with two digits of 64 bits.
    let total = u128::from(total);
    let dividend = u128::from(part) << 64;
    let high_digit = dividend / total;
    let remainder = dividend % total;
    let low_digit = (remainder << 64).div_ceil(total);
    (high_digit << 64) + low_digit
}
