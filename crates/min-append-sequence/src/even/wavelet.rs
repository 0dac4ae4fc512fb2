//! Finds a phase's member of a given rank, where the phases have too many holes to list.
//!
//! Line the sources up by their standings. The members of any phase are then a prefix of that line,
//! and the task is to find the r-th smallest index in a prefix. A wavelet tree does that one bit of
//! the index at a time, from the highest down, in O(M log M) bits for all phases together.
//!
//! The root is the whole line, and stores each source's highest bit. The sources with a 0 go to the
//! left child and those with a 1 to the right, both in their order, and each child stores the next
//! bit. The prefix of a node thus becomes a prefix of each child. If more than r of the prefix have
//! a 0, the answer is among them, and otherwise it is among the others.
//!
//! ```text
//! level 1   sources   2 0 3 1        The prefix 2 0 3 has one 0. So its smallest is on the left,
//!           bit 1     1 0 1 0        and its second smallest is the smallest on the right,
//! level 0   sources   0 1 | 2 3      where the prefix is 2 3.
//!           bit 0     0 1 | 0 1
//! ```
//!
//! The nodes of a level lie side by side. Every index below M occurs exactly once, so the node of
//! the sources from s on begins at offset s. The tree therefore needs no pointers, and a step down
//! counts bits once, where a wavelet matrix for any values has to count twice.

use alloc::{vec, vec::Vec};
use core::hint::select_unpredictable;

use super::counts::Counts;

/// How many bits of a level a [`Block`] holds.
const BLOCK_BITS: u32 = u32::BITS;

/// The wavelet tree over the sources, lined up by their standings.
#[derive(Clone, Debug)]
pub(super) struct Wavelet {
    /// The line of sources. Equal standings are in any order, since no prefix ends among them.
    by_standing: Vec<u32>,
    /// `levels[b]` holds bit b of each source, so the root is the last level.
    levels: Vec<Vec<Block>>,
}

/// Some bits of a level, with what it takes to count the ones up to any of them in a single read.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    /// The first of them is the lowest.
    bits: u32,
    /// The number of ones in all earlier blocks of the level.
    ones_before: u32,
}

/// A search on its way down the tree: for the source of `rank` in a prefix of a node.
#[derive(Clone, Copy)]
struct Search {
    /// The bits of the answer that are known, with zeros below them. That is the lowest source of
    /// the node, and so also the node's offset in its level.
    node_start: u32,
    prefix_len: u32,
    rank: u32,
}

impl Search {
    /// Goes down from the level of `bit`. `prefix_end` is that level's block at the end of the
    /// prefix, as [`block_up_to`] returns it.
    ///
    /// It has no branch and reads no memory, so a loop over many searches compiles to vector code.
    #[inline]
    fn descend(self, prefix_end: Block, bit: usize) -> Self {
        // Only a level's last node can lack some sources. So the nodes before this one are full,
        // and exactly half of their bits are ones.
        let ones_up_to_end = prefix_end.ones_before + prefix_end.bits.count_ones();
        let ones = ones_up_to_end - self.node_start / 2;
        let zeros = self.prefix_len - ones;

        // Going right sets the bit, and passes over the smaller sources on the left. The masks do
        // the work of an `if`: one has all its bits set, and the other none.
        let if_right = if self.rank >= zeros { u32::MAX } else { 0 };
        let if_left = !if_right;
        Self {
            node_start: self.node_start | (if_right & (1 << bit)),
            prefix_len: (if_right & ones) | (if_left & zeros),
            rank: self.rank - (if_right & zeros),
        }
    }
}

/// Returns the block in which the offset `end` lies, with the bits from `end` on cleared.
#[inline]
fn block_up_to(level: &[Block], end: u32) -> Block {
    let block = level[(end / BLOCK_BITS) as usize];
    let before_end = (1 << (end % BLOCK_BITS)) - 1;
    Block {
        bits: block.bits & before_end,
        ones_before: block.ones_before,
    }
}

impl Wavelet {
    /// Builds the tree in O(M log M) time.
    pub(super) fn new(standings: &Counts) -> Self {
        let by_standing = line_up(standings);

        let bits_per_source = standings.len().next_power_of_two().ilog2() as usize;
        let mut levels = vec![Vec::new(); bits_per_source];
        let mut sources = by_standing.clone();
        let mut sources_below = vec![0; sources.len()];
        for bit in (0..bits_per_source).rev() {
            levels[bit] = pack_bits(&sources, bit);
            split_nodes(&sources, bit, &mut sources_below);
            core::mem::swap(&mut sources, &mut sources_below);
        }

        Self {
            by_standing,
            levels,
        }
    }

    /// Returns the sources in ascending order of their standings.
    #[inline]
    pub(super) fn by_standing(&self) -> &[u32] {
        &self.by_standing
    }

    /// Returns the member of `rank` in the phase that has `width` members.
    pub(super) fn member(&self, width: u32, rank: u32) -> u32 {
        let mut search = Search {
            node_start: 0,
            prefix_len: width,
            rank,
        };
        for (bit, level) in self.levels.iter().enumerate().rev() {
            let prefix_end = block_up_to(level, search.node_start + search.prefix_len);
            search = search.descend(prefix_end, bit);
        }
        // Below the last level, a node is a single source.
        search.node_start
    }

    /// Appends the member for each pair of a width and a rank to `sources`.
    ///
    /// All searches go down together, a level at a time. Each field of theirs is kept in an array
    /// of its own, as vector instructions need it.
    pub(super) fn members(&self, widths: Vec<u32>, mut ranks: Vec<u32>, sources: &mut Vec<u32>) {
        let mut prefix_lens = widths;
        let mut prefix_ends = vec![Block::default(); ranks.len()];
        // As in a single search, the start of the node ends up as the answer.
        let first = sources.len();
        sources.resize(first + ranks.len(), 0);
        let node_starts = &mut sources[first..];

        for (bit, level) in self.levels.iter().enumerate().rev() {
            // The reads come first. They are random but independent, so the processor overlaps them.
            let prefixes = node_starts.iter().zip(&prefix_lens);
            for (prefix_end, (node_start, prefix_len)) in prefix_ends.iter_mut().zip(prefixes) {
                *prefix_end = block_up_to(level, node_start + prefix_len);
            }
            descend_all(node_starts, &mut prefix_lens, &mut ranks, &prefix_ends, bit);
        }
    }
}

/// Takes many searches down from the level of `bit`. Each slice has an entry for each search.
#[inline]
fn descend_all(
    node_starts: &mut [u32],
    prefix_lens: &mut [u32],
    ranks: &mut [u32],
    prefix_ends: &[Block],
    bit: usize,
) {
    let searches = node_starts.iter_mut().zip(prefix_lens).zip(ranks);
    for (((node_start, prefix_len), rank), &prefix_end) in searches.zip(prefix_ends) {
        let search = Search {
            node_start: *node_start,
            prefix_len: *prefix_len,
            rank: *rank,
        };
        let below = search.descend(prefix_end, bit);
        *node_start = below.node_start;
        *prefix_len = below.prefix_len;
        *rank = below.rank;
    }
}

/// Returns the sources in ascending order of their standings.
fn line_up(standings: &Counts) -> Vec<u32> {
    // Each source carries its standing along, since looking it up would miss the cache.
    let mut pairs: Vec<(u64, u32)> = standings.iter().zip(0..).collect();
    pairs.sort_unstable_by_key(|&(standing, _)| standing);
    pairs.into_iter().map(|(_, source)| source).collect()
}

/// Returns the level that holds this bit of each of the sources.
fn pack_bits(sources: &[u32], bit: usize) -> Vec<Block> {
    let mut blocks = Vec::with_capacity(sources.len() / BLOCK_BITS as usize + 2);
    let mut ones_before = 0;
    for chunk in sources.chunks(BLOCK_BITS as usize) {
        let mut bits = 0;
        for source in chunk.iter().rev() {
            bits = (bits << 1) | ((source >> bit) & 1);
        }
        blocks.push(Block { bits, ones_before });
        ones_before += bits.count_ones();
    }

    // A prefix can end just after the last source, and that offset needs a block too.
    blocks.push(Block {
        bits: 0,
        ones_before,
    });
    blocks
}

/// Writes the sources of the level of `bit` to `below`, in the order that the next level has them.
/// Within each node, those in which the bit is 0 move ahead of the others.
fn split_nodes(sources: &[u32], bit: usize, below: &mut [u32]) {
    let child_len = 1 << bit;
    let node_len = 2 * child_len;
    for (node, children) in sources.chunks(node_len).zip(below.chunks_mut(node_len)) {
        // A right child has sources only if the left one is full, so it begins at `child_len`.
        let mut next_left = 0;
        let mut next_right = child_len;
        for &source in node {
            // The bits are as good as random, so a branch on them would often be mispredicted.
            let goes_right = (source >> bit) & 1 == 1;
            children[select_unpredictable(goes_right, next_right, next_left)] = source;
            next_left += usize::from(!goes_right);
            next_right += usize::from(goes_right);
        }
    }
}
