//! How one node of the tree deals its picks to its two sides.

/// One pick, in the fixed point that debts are kept in.
pub(crate) const ONE: i128 = 1 << 64;

/// The sources under a node, taken together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    pub(crate) weight: u64,
    pub(crate) debt: i128,
}

/// Of a node's first p picks, ⌊(p × left + offset) / (left + right)⌋ go left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    weights: [u64; 2],
    offset: u64,
}

impl Split {
    /// Rounds to the nearest, but leans towards the side that is owed more than its share.
    pub(crate) fn new([left, right]: [Group; 2]) -> Self {
        let total = left.weight + right.weight;
        let fair = share_of_debt(left.debt + right.debt, left.weight, total);
        let lean = (ONE / 2 + left.debt - fair).clamp(0, ONE - 1) as u128;
        let offset = ((lean * u128::from(total)) >> 64) as u64;
        Self {
            weights: [left.weight, right.weight],
            offset,
        }
    }

    fn total(&self) -> u64 {
        self.weights[0] + self.weights[1]
    }

    /// The fewest picks of which `picks`, at least one, go to a side, if that fits.
    pub(crate) fn picks_until(&self, side: usize, picks: u64) -> Option<u64> {
        let offset = [self.offset, self.total() - 1 - self.offset][side];
        let needed = u128::from(picks) * u128::from(self.total()) - u128::from(offset);
        needed.div_ceil(self.weights[side].into()).try_into().ok()
    }

    pub(crate) fn dial(&self) -> Dial {
        let total = self.total();
        Dial {
            step: fraction(self.weights[0], total),
            phase: fraction(self.offset, total),
        }
    }
}

/// ⌊debt × weight / total⌋, whose product may not fit.
fn share_of_debt(debt: i128, weight: u64, total: u64) -> i128 {
    let (whole, rest) = (debt.div_euclid(total.into()), debt.rem_euclid(total.into()));
    whole * i128::from(weight) + (rest as u128 * u128::from(weight) / u128::from(total)) as i128
}

/// ⌈2¹²⁸ × part / total⌉, for a part below the total.
fn fraction(part: u64, total: u64) -> u128 {
    let (shifted, total) = (u128::from(part) << 64, u128::from(total));
    ((shifted / total) << 64) + ((shifted % total) << 64).div_ceil(total)
}

/// A split that needs no division: each pick turns the dial, and goes left if it comes full circle.
///
/// It is exact. 2⁶⁴ roundings of under 2⁻¹²⁸ add up to less than the least step, 1 / total.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dial {
    step: u128,
    phase: u128,
}

impl Dial {
    /// Deals this many picks, and returns how many went to each side.
    #[inline]
    pub(crate) fn skip(&mut self, picks: u64) -> [u64; 2] {
        const LOW: u128 = u64::MAX as u128;
        let low = u128::from(picks) * (self.step & LOW) + (self.phase & LOW);
        let high = u128::from(picks) * (self.step >> 64) + (self.phase >> 64) + (low >> 64);
        self.phase = high << 64 | low & LOW;
        let left = (high >> 64) as u64;
        [left, picks - left]
    }

    /// Deals one pick, and returns whether it went left.
    #[inline]
    pub(crate) fn turn(&mut self) -> bool {
        let is_left;
        (self.phase, is_left) = self.phase.overflowing_add(self.step);
        is_left
    }
}
