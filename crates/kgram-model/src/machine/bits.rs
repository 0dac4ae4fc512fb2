//! A set of small numbers, as one bit each.

use super::heap_bytes;
use super::threads::Threads;
use crate::memory::{self, Purpose, Shortage};

/// How many numbers past its length a set can hold. The graph numbers its dead end and its missing
/// edge just after the rows, and asks its sets about them.
const SPARE: usize = 2;

/// A set of numbers below some length, with room for [`SPARE`] more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    /// The number n is bit n % 64 of block n / 64.
    blocks: Vec<u64>,
}

fn blocks_for(len: u32) -> usize {
    (len as usize + SPARE).div_ceil(64)
}

impl Bits {
    /// An empty set.
    pub(crate) fn new(len: u32) -> Result<Self, Shortage> {
        let blocks = memory::zeroed(blocks_for(len), Purpose::Index)?;
        Ok(Self { blocks })
    }

    /// The numbers below `len` for which `is_member` holds.
    pub(crate) fn from_fn(
        threads: Threads,
        len: u32,
        is_member: impl Fn(u32) -> bool + Sync,
    ) -> Result<Self, Shortage> {
        let blocks = threads.collect(blocks_for(len), Purpose::Index, |block_index| {
            let first = 64 * block_index as u32;
            let mut block = 0;
            // The greatest number goes in first, so that it ends up in the highest bit.
            for number in (first..len).take(64).rev() {
                block = (block << 1) | u64::from(is_member(number));
            }
            block
        })?;
        Ok(Self { blocks })
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        let block = self.blocks[number as usize / 64];
        (block >> (number % 64)) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, number: u32) {
        self.blocks[number as usize / 64] |= 1 << (number % 64);
    }

    #[inline]
    pub(crate) fn remove(&mut self, number: u32) {
        self.blocks[number as usize / 64] &= !(1 << (number % 64));
    }

    /// Adds the members of a set of the same length.
    pub(crate) fn insert_all(&mut self, other: &Self) {
        for (block, more) in self.blocks.iter_mut().zip(&other.blocks) {
            *block |= more;
        }
    }

    /// The members, 64 numbers at a time.
    pub(crate) fn blocks(&self) -> &[u64] {
        &self.blocks
    }

    pub(crate) fn memory_usage(&self) -> usize {
        heap_bytes(&self.blocks)
    }

    /// Counts the members.
    pub(crate) fn len(&self) -> usize {
        self.blocks
            .iter()
            .map(|block| block.count_ones() as usize)
            .sum()
    }

    /// The least member above `number`, which must exist.
    #[inline]
    pub(crate) fn after(&self, number: u32) -> u32 {
        self.first_from(number + 1)
            .expect("there is a later member")
    }

    /// The least member that is not below `least`.
    #[inline]
    pub(crate) fn first_from(&self, least: u32) -> Option<u32> {
        let mut block_index = least as usize / 64;
        let from_least_up = u64::MAX << (least % 64);
        let mut block = self.blocks.get(block_index)? & from_least_up;
        while block == 0 {
            block_index += 1;
            block = *self.blocks.get(block_index)?;
        }
        Some(block_index as u32 * 64 + block.trailing_zeros())
    }

    /// The greatest member that is not above `number`, which must exist.
    #[inline]
    pub(crate) fn at_or_before(&self, number: u32) -> u32 {
        let mut block_index = number as usize / 64;
        let up_to_number = u64::MAX >> (63 - number % 64);
        let mut block = self.blocks[block_index] & up_to_number;
        while block == 0 {
            block_index -= 1;
            block = self.blocks[block_index];
        }
        block_index as u32 * 64 + block.ilog2()
    }

    /// The members, in ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        let firsts = (0..).step_by(64);
        self.blocks
            .iter()
            .zip(firsts)
            .flat_map(|(&block, first)| SetBits(block).map(move |bit| first + bit))
    }
}

/// The positions of the bits that are set in a block, lowest first.
struct SetBits(u64);

impl Iterator for SetBits {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros();
        // This clears the lowest bit that is set.
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
