//! Finds a phase's members when they have too many holes to list.
//!
//! With the sources ordered by standing, a phase's members are a prefix, and a wavelet tree gives
//! the r-th smallest of a prefix. The sources are a permutation of 0..M, so the node for the
//! sources from `s` on begins at place `s` in its level: the tree needs no pointers, and a step
//! takes one rank query where a wavelet matrix takes two.

use alloc::{vec, vec::Vec};
use core::hint::select_unpredictable;

use super::counts::Counts;

#[derive(Clone, Debug)]
pub(super) struct Wavelet {
    by_standing: Vec<u32>,
    /// `levels[b]` holds bit b of each source.
    levels: Vec<Vec<Block>>,
}

/// 32 bits of a level, and the number of ones before them.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    bits: u32,
    ones_before: u32,
}

/// The bits of the block that are before `end`, and the number of ones in earlier blocks.
#[inline]
fn look_up(level: &[Block], end: u32) -> (u32, u32) {
    let block = level[end as usize / 32];
    (block.bits & ((1 << (end % 32)) - 1), block.ones_before)
}

/// One level of the search for the `rank`-th smallest among the first `len` of the node that begins
/// at `source`. It has no branch and no load, so a loop over it runs on vectors.
#[inline]
fn descend(
    source: &mut u32,
    len: &mut u32,
    rank: &mut u32,
    (bits, ones_before): (u32, u32),
    bit: usize,
) {
    // Every earlier node is full, so half of its bits are ones.
    let ones = ones_before + bits.count_ones() - *source / 2;
    let zeros = *len - ones;
    let right = if *rank >= zeros { u32::MAX } else { 0 };
    *source |= right & 1 << bit;
    *len = right & ones | !right & zeros;
    *rank -= right & zeros;
}

impl Wavelet {
    pub(super) fn new(standings: &Counts) -> Self {
        let mut pairs: Vec<(u64, u32)> = standings.iter().zip(0..).collect();
        pairs.sort_unstable_by_key(|&(standing, _)| standing);
        let by_standing: Vec<u32> = pairs.into_iter().map(|(_, source)| source).collect();

        let mut levels = vec![Vec::new(); standings.len().next_power_of_two().ilog2() as usize];
        let (mut order, mut next) = (by_standing.clone(), by_standing.clone());
        for (bit, level) in levels.iter_mut().enumerate().rev() {
            *level = blocks(&order, bit);
            for (node, children) in order.chunks(2 << bit).zip(next.chunks_mut(2 << bit)) {
                let (mut left, mut right) = (0, 1 << bit);
                for &source in node {
                    let is_right = source as usize >> bit & 1;
                    children[select_unpredictable(is_right == 1, right, left)] = source;
                    (left, right) = (left + 1 - is_right, right + is_right);
                }
            }
            core::mem::swap(&mut order, &mut next);
        }
        Self {
            by_standing,
            levels,
        }
    }

    /// The `rank`-th smallest of the `width` sources of least standing.
    pub(super) fn select(&self, width: u32, mut rank: u32) -> u32 {
        let (mut source, mut len) = (0, width);
        for (bit, level) in self.levels.iter().enumerate().rev() {
            let found = look_up(level, source + len);
            descend(&mut source, &mut len, &mut rank, found, bit);
        }
        source
    }

    /// Answers many (width, rank) pairs, a level at a time.
    pub(super) fn select_all(
        &self,
        asked: impl Iterator<Item = (u32, u32)>,
        sources: &mut Vec<u32>,
    ) {
        let (mut lens, mut ranks): (Vec<u32>, Vec<u32>) = asked.unzip();
        let mut found = vec![(0, 0); lens.len()];
        sources.resize(lens.len(), 0);
        for (bit, level) in self.levels.iter().enumerate().rev() {
            for ((found, source), len) in found.iter_mut().zip(&*sources).zip(&lens) {
                *found = look_up(level, source + len);
            }
            for (((source, len), rank), &found) in sources
                .iter_mut()
                .zip(&mut lens)
                .zip(&mut ranks)
                .zip(&found)
            {
                descend(source, len, rank, found, bit);
            }
        }
    }
}

fn blocks(sources: &[u32], bit: usize) -> Vec<Block> {
    let mut blocks = Vec::with_capacity(sources.len() / 32 + 2);
    let mut ones_before = 0;
    for chunk in sources.chunks(32) {
        let bits = chunk
            .iter()
            .rev()
            .fold(0, |bits, source| bits << 1 | source >> bit & 1);
        blocks.push(Block { bits, ones_before });
        ones_before += u32::count_ones(bits);
    }
    blocks.push(Block {
        bits: 0,
        ones_before,
    });
    blocks
}

/// One phase's members written out, once enough of them were asked for to pay for that.
#[derive(Clone, Debug, Default)]
pub(super) struct MemberList {
    members: Vec<u32>,
    descents: u32,
}

/// About how many members can be listed in the time of one descent.
const MEMBERS_PER_DESCENT: u32 = 32;

impl MemberList {
    /// As [`Wavelet::select`], for a `width` that never shrinks.
    #[inline]
    pub(super) fn select(&mut self, wavelet: &Wavelet, width: u32, rank: u32) -> u32 {
        let listed = self.members.len();
        if listed != width as usize {
            self.descents += 1;
            if self.descents < width / MEMBERS_PER_DESCENT {
                return wavelet.select(width, rank);
            }
            self.descents = 0;
            self.members
                .extend(&wavelet.by_standing[listed..width as usize]);
            // The stable sort finds the run that is in order already, and merges the rest into it.
            self.members.sort();
        }
        self.members[rank as usize]
    }
}
