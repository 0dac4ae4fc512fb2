//! How one node of the tree divides its picks between its two sides.
//!
//! The left side's share of the first p picks is seldom a whole number, so it is rounded. Without
//! debts it is rounded to the nearest. With debts the rounding leans towards the side that is owed
//! more, which is how a stage repays what the stages before it left open.

use super::dial::Dial;
use super::sides::{Side, Sides};

/// A debt of one pick. Debts are kept in fixed point, with 64 bits of fraction.
pub(super) const ONE_PICK: i128 = 1 << 64;

/// One source, or all the sources under a node taken together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub(super) weight: u64,
    /// How many picks the group is owed, times [`ONE_PICK`]. It is negative if the group is ahead.
    pub(super) debt: i128,
}

impl Group {
    /// Returns the group of the sources on both sides of a node.
    pub(super) fn joining(sides: Sides<Self>) -> Self {
        Self {
            weight: sides.left.weight + sides.right.weight,
            debt: sides.left.debt + sides.right.debt,
        }
    }

    /// Returns ⌊debt × `weight` / the group's weight⌋: the part of its debt that would fall to
    /// members of that weight, if the debt were spread in proportion.
    fn debt_in_proportion_to(self, weight: u64) -> i128 {
        // The product could overflow, so the debt is divided first, and its remainder scaled apart.
        let quotient = self.debt.div_euclid(self.weight.into());
        let remainder = self.debt.rem_euclid(self.weight.into()) as u128;
        let scaled_remainder = remainder * u128::from(weight) / u128::from(self.weight);
        quotient * i128::from(weight) + scaled_remainder as i128
    }
}

/// The rule of one node: of its first p picks, ⌊(p × left weight + offset) / total weight⌋ go left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    weights: Sides<u64>,
    /// Sets the rounding. 0 always rounds the left side's share down, and the greatest value, which
    /// is the total weight less 1, always rounds it up.
    offset: u64,
}

impl Split {
    /// Returns the split between two groups, both of which have a weight above 0.
    pub(super) fn new(sides: Sides<Group>) -> Self {
        let both = Group::joining(sides);

        // What both sides are owed in proportion is for the nodes above to repay, by sending more
        // picks here. This node can only even out what one side is owed beyond that.
        let left_excess = sides.left.debt - both.debt_in_proportion_to(sides.left.weight);

        // Adding half a pick before rounding down rounds to the nearest. The lean stays below a
        // whole pick, so that neither side has had a pick before the node has dealt one.
        let lean = (ONE_PICK / 2 + left_excess).clamp(0, ONE_PICK - 1) as u128;

        // The lean is in units of 2⁻⁶⁴ of a pick, and the offset in units of 1 / total weight.
        let offset = (lean * u128::from(both.weight)) >> 64;
        Self {
            weights: Sides {
                left: sides.left.weight,
                right: sides.right.weight,
            },
            offset: offset as u64,
        }
    }

    fn total_weight(&self) -> u64 {
        self.weights.left + self.weights.right
    }

    /// Returns the dial that deals by this rule.
    pub(super) fn dial(&self) -> Dial {
        Dial::new(self.weights.left, self.offset, self.total_weight())
    }

    /// Returns how many picks the node has to deal until `side` has had `wanted` of them, or `None`
    /// if that overflows. `wanted` is at least 1.
    pub(super) fn picks_until(&self, side: Side, wanted: u64) -> Option<u64> {
        let total_weight = self.total_weight();

        // The right side gets all that the left does not. That comes to the same formula as the
        // left side's, with its own weight and the offset mirrored.
        let (weight, offset) = match side {
            Side::Left => (self.weights.left, self.offset),
            Side::Right => (self.weights.right, total_weight - 1 - self.offset),
        };

        // The answer is the least p for which p × weight + offset ≥ wanted × total weight.
        let least_product = u128::from(wanted) * u128::from(total_weight) - u128::from(offset);
        let picks = least_product.div_ceil(weight.into());
        u64::try_from(picks).ok()
    }
}
