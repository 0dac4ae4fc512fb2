/// A set of numbers below some length, which finds its n-th member. It is a bit for each, and a
/// Fenwick tree of how many each block has.
#[derive(Clone, Debug)]
pub(super) struct CountedSet {
    blocks: Vec<u64>,
    /// From 1, each sums as many blocks up to itself as its lowest bit says.
    sums: Vec<u32>,
}

impl CountedSet {
    pub(super) fn new(is_member: impl ExactSizeIterator<Item = bool>) -> Self {
        let mut blocks = vec![0u64; is_member.len().div_ceil(64)];
        is_member
            .enumerate()
            .for_each(|(at, is_member)| blocks[at / 64] |= u64::from(is_member) << (at % 64));
        let mut sums = Vec::from_iter(
            [0].into_iter()
                .chain(blocks.iter().map(|block| block.count_ones())),
        );
        for at in 1..sums.len() {
            let sum = sums[at];
            sums.get_mut(at + lowest_bit(at))
                .into_iter()
                .for_each(|above| *above += sum);
        }
        Self { blocks, sums }
    }

    /// Puts in a number that is out, or takes out one that is in.
    #[inline]
    pub(super) fn toggle(&mut self, number: usize) {
        self.blocks[number / 64] ^= 1 << (number % 64);
        let (change, mut at) = (
            if self.blocks[number / 64] >> (number % 64) & 1 == 1 {
                1
            } else {
                -1
            },
            number / 64 + 1,
        );
        while let Some(sum) = self.sums.get_mut(at) {
            *sum = sum.wrapping_add_signed(change);
            at += lowest_bit(at);
        }
    }

    #[inline]
    pub(super) fn nth(&self, mut rank: u32) -> Option<usize> {
        let mut passed = 0;
        for step in (0..=self.sums.len().ilog2()).rev().map(|bit| 1 << bit) {
            let sum = self.sums.get(passed + step).copied().unwrap_or(u32::MAX);
            (passed, rank) = std::hint::select_unpredictable(
                sum <= rank,
                (passed + step, rank.wrapping_sub(sum)),
                (passed, rank),
            );
        }
        let (block, mut bit) = (*self.blocks.get(passed)?, 0);
        for width in [32, 16, 8, 4, 2, 1] {
            let low = (block >> bit & ((1 << width) - 1)).count_ones();
            (bit, rank) = std::hint::select_unpredictable(
                low <= rank,
                (bit + width, rank.wrapping_sub(low)),
                (bit, rank),
            );
        }
        Some(64 * passed + bit)
    }

    pub(super) fn memory_usage(&self) -> usize {
        12 * self.blocks.len()
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
