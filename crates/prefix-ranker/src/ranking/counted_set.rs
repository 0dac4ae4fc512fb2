//! A set of numbers below some bound, which finds its n-th member in O(log bound).
//!
//! It has a bit for each number, in blocks of 64, and a Fenwick tree of how many members the blocks
//! have. The tree finds the block of the n-th member, and halving the block finds the bit.

use std::hint::select_unpredictable;

const BLOCK_BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug)]
pub(super) struct CountedSet {
    blocks: Vec<u64>,
    /// The Fenwick tree. `sums[i]` counts the members of the last `lowest_bit(i)` blocks among the
    /// first i. `sums[0]` is not used.
    sums: Vec<u32>,
}

impl CountedSet {
    /// Returns the set of the numbers below `bound` for which `is_member` holds. It is asked about
    /// each once, in ascending order.
    pub(super) fn new(bound: usize, mut is_member: impl FnMut(usize) -> bool) -> Self {
        let mut blocks = vec![0_u64; bound.div_ceil(BLOCK_BITS)];
        for number in 0..bound {
            blocks[number / BLOCK_BITS] |= u64::from(is_member(number)) << (number % BLOCK_BITS);
        }

        // Each sum begins as the count of its last block. By the time that it is reached it is
        // complete, and is added to the next sum that covers it.
        let mut sums = Vec::with_capacity(blocks.len() + 1);
        sums.push(0);
        sums.extend(blocks.iter().map(|block| block.count_ones()));
        for index in 1..sums.len() {
            let sum = sums[index];
            if let Some(covering) = sums.get_mut(index + lowest_bit(index)) {
                *covering += sum;
            }
        }
        Self { blocks, sums }
    }

    /// Puts in a number that is out, or takes out one that is in.
    #[inline]
    pub(super) fn toggle(&mut self, number: usize) {
        let block = number / BLOCK_BITS;
        let bit = 1 << (number % BLOCK_BITS);
        self.blocks[block] ^= bit;
        let change = if self.blocks[block] & bit == 0 { -1 } else { 1 };

        let mut index = block + 1;
        while let Some(sum) = self.sums.get_mut(index) {
            *sum = sum.wrapping_add_signed(change);
            index += lowest_bit(index);
        }
    }

    /// Returns the member that has `rank` smaller ones.
    #[inline]
    pub(super) fn nth(&self, mut rank: u32) -> Option<usize> {
        // Pass as many whole blocks as have at most `rank` members, in steps of falling powers of two.
        // Whether a step is taken cannot be predicted, so it is done without a branch.
        let mut blocks_passed = 0;
        for power in (0..=self.sums.len().ilog2()).rev() {
            let further = blocks_passed + (1 << power);
            let members = self.sums.get(further).copied().unwrap_or(u32::MAX);
            let is_passed = members <= rank;
            blocks_passed = select_unpredictable(is_passed, further, blocks_passed);
            rank = select_unpredictable(is_passed, rank.wrapping_sub(members), rank);
        }
        let block = *self.blocks.get(blocks_passed)?;
        Some(blocks_passed * BLOCK_BITS + nth_set_bit(block, rank))
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.blocks.len() * (size_of::<u64>() + size_of::<u32>())
    }
}

/// Returns the position of the set bit that has `rank` lower ones. It passes bits as
/// [`CountedSet::nth`] passes blocks.
#[inline]
fn nth_set_bit(block: u64, mut rank: u32) -> usize {
    let mut bits_passed = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let members = ((block >> bits_passed) & ((1 << width) - 1)).count_ones();
        let is_passed = members <= rank;
        bits_passed = select_unpredictable(is_passed, bits_passed + width, bits_passed);
        rank = select_unpredictable(is_passed, rank.wrapping_sub(members), rank);
    }
    bits_passed
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use super::CountedSet;

    #[test]
    fn the_members_are_those_of_a_plain_list_after_each_toggle() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bound in [1, 63, 64, 65, 128, 192, 256, 700] {
            let mut plain: Vec<bool> = (0..bound).map(|_| rng.bool()).collect();
            let mut set = CountedSet::new(bound, |number| plain[number]);
            for _ in 0..100 {
                let expected: Vec<_> = (0..bound).filter(|&number| plain[number]).collect();
                let found: Vec<_> = (0..=bound as u32).map_while(|rank| set.nth(rank)).collect();
                assert_eq!(found, expected);

                let number = rng.usize(..bound);
                plain[number] = !plain[number];
                set.toggle(number);
            }
        }
    }
}
