use super::{Threads, heap_bytes};

/// A set of numbers below some length, with room for two more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    pub(crate) fn new(len: u32) -> Self {
        Self(vec![0; (len as usize + 2).div_ceil(64)])
    }

    /// The numbers below `len` for which `is_member` holds.
    pub(crate) fn from_fn(
        threads: Threads,
        len: u32,
        is_member: impl Fn(u32) -> bool + Sync,
    ) -> Self {
        Self(threads.collect((len as usize + 2).div_ceil(64), |block| {
            let numbers = (64 * block as u32..len).take(64).rev();
            numbers.fold(0, |block, number| block << 1 | u64::from(is_member(number)))
        }))
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, number: u32) {
        self.0[number as usize / 64] |= 1 << (number % 64);
    }

    /// The members, 64 numbers at a time.
    pub(crate) fn blocks(&self) -> &[u64] {
        &self.0
    }

    pub(crate) fn memory_usage(&self) -> usize {
        heap_bytes(&self.0)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|block| block.count_ones() as usize).sum()
    }

    /// The least member above `number`, which must exist.
    #[inline]
    pub(crate) fn after(&self, number: u32) -> u32 {
        let mut at = (number as usize + 1) / 64;
        let mut block = self.0[at] & u64::MAX << ((number + 1) % 64);
        while block == 0 {
            at += 1;
            block = self.0[at];
        }
        at as u32 * 64 + block.trailing_zeros()
    }

    /// The greatest member that is not above `number`, which must exist.
    #[inline]
    pub(crate) fn at_or_before(&self, number: u32) -> u32 {
        let mut at = number as usize / 64;
        let mut block = self.0[at] & u64::MAX >> (63 - number % 64);
        while block == 0 {
            at -= 1;
            block = self.0[at];
        }
        at as u32 * 64 + block.ilog2()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        self.0
            .iter()
            .zip((0..).step_by(64))
            .flat_map(|(&block, base)| {
                let rests =
                    std::iter::successors(Some(block), |rest| Some(rest & rest.wrapping_sub(1)));
                rests
                    .take_while(|&rest| rest != 0)
                    .map(move |rest| base + rest.trailing_zeros())
            })
    }
}
