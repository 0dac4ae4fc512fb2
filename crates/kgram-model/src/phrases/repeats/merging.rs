//! Merges the windows of several shards, to find the first copy of each.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::windows::Windows;
use crate::Token;
use crate::machine::Bits;
use crate::memory::{self, Purpose, Shortage};
use crate::phrases::shard::Shard;
use crate::phrases::suffixes::Text;
use crate::vocabulary::InPlace;

/// So many of a window's first tokens are kept beside it. They decide most comparisons.
const KEY_LEN: usize = 4;

/// Returns about how many bytes a shard takes in [`repeated_windows`], with its result.
pub(super) fn memory_for<T: Token + ?Sized>(shard: &Shard<T>) -> usize {
    2 * shard.array.text.len().div_ceil(8) + size_of::<u32>() * shard.vocabulary.len() as usize
}

/// Returns, for each of some shards in their order, the offsets of the windows that also begin at an
/// earlier place among them.
pub(super) fn repeated_windows<T: Token + ?Sized>(
    shards: &[&Shard<T>],
    window_len: usize,
) -> Result<Vec<Bits>, Shortage> {
    let ranks = common_ranks(shards)?;
    let mut streams = Vec::new();
    let mut heads = BinaryHeap::new();
    for (index, shard) in shards.iter().enumerate() {
        let mut windows = Windows::new(&shard.array, window_len)?;
        if let Some(offset) = windows.next() {
            let window = Window::new(&shard.array.text, &ranks[index], offset, window_len);
            heads.push(Reverse((window, index)));
        }
        streams.push(windows);
    }

    // Of equal windows, that of the earliest shard comes up first.
    let mut previous = None;
    while let Some(mut head) = heads.peek_mut() {
        let Reverse((window, index)) = *head;
        if previous != Some(window) {
            streams[index].unmark(window.offset);
            previous = Some(window);
        }
        match streams[index].next() {
            Some(offset) => {
                let next = Window::new(window.text, window.ranks, offset, window_len);
                *head = Reverse((next, index));
            }
            None => drop(PeekMut::pop(head)),
        }
    }
    Ok(streams.into_iter().map(Windows::into_marks).collect())
}

/// Returns, for each symbol of each shard, the rank of its token among the tokens of all of them.
fn common_ranks<T: Token + ?Sized>(shards: &[&Shard<T>]) -> Result<Vec<Vec<u32>>, Shortage> {
    let mut ranks = Vec::new();
    let mut heads = BinaryHeap::new();
    for (index, shard) in shards.iter().enumerate() {
        let len = shard.vocabulary.len();
        ranks.push(memory::zeroed(len as usize + 1, Purpose::Vocabulary)?);
        if len > 0 {
            heads.push(Reverse((shard.token(1), index, 1)));
        }
    }

    let mut rank: u32 = 0;
    let mut previous = None;
    while let Some(Reverse((token, index, symbol))) = heads.pop() {
        if previous != Some(token) {
            rank = rank
                .checked_add(1)
                .ok_or(Shortage::of::<u32>(usize::MAX, Purpose::Vocabulary))?;
            previous = Some(token);
        }
        ranks[index][symbol as usize] = rank;
        if symbol < shards[index].vocabulary.len() {
            heads.push(Reverse((
                shards[index].token(symbol + 1),
                index,
                symbol + 1,
            )));
        }
    }
    Ok(ranks)
}

/// A window of some shard, which compares with those of any other.
#[derive(Clone, Copy)]
struct Window<'a> {
    /// The ranks of its first tokens, the first of them highest.
    key: u128,
    text: &'a Text,
    ranks: &'a [u32],
    offset: u32,
    len: usize,
}

impl<'a> Window<'a> {
    #[inline]
    fn new(text: &'a Text, ranks: &'a [u32], offset: u32, len: usize) -> Self {
        let mut window = Self {
            key: 0,
            text,
            ranks,
            offset,
            len,
        };
        for position in 0..len.min(KEY_LEN) {
            window.key = (window.key << u32::BITS) | u128::from(window.rank_at(position));
        }
        window
    }

    #[inline]
    fn rank_at(&self, position: usize) -> u32 {
        let symbol = self.text.get(self.offset as usize + position);
        self.ranks.get(symbol as usize).copied().unwrap_or(0)
    }

    fn compare_after_keys(&self, other: &Self) -> Ordering {
        let positions = KEY_LEN..self.len;
        let ours = positions.clone().map(|position| self.rank_at(position));
        ours.cmp(positions.map(|position| other.rank_at(position)))
    }
}

impl Ord for Window<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_keys = self.key.cmp(&other.key);
        by_keys.then_with(|| self.compare_after_keys(other))
    }
}

impl PartialOrd for Window<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Window<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Window<'_> {}
