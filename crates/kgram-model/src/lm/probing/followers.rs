//! An index of one order, for finding the most probable words after a context.
//!
//! Level 0 lists the n-grams that end in a word, sorted by context and then by word. So the words
//! that follow one context and have one prefix are a range of *positions* in it. Each higher level
//! has the greatest probability in each *block* of the level below, which lets a search pass over
//! blocks that have nothing good enough. The top level is the first that is no longer than a block.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::entry::{Entry, key};
use crate::lm::ngram::Markers;
use crate::machine::{Threads, gallop, partition_point};
use crate::memory::{self, Purpose, Shortage};
use crate::store::{Aligned, Column};

/// How many positions of one level a position on the next covers. Files depend on it.
pub(super) const BLOCK_LEN: u32 = 16;

/// The levels of one order.
#[derive(Clone, Debug)]
pub(crate) struct Followers {
    /// Level 0, as slots of the order's table.
    slots: Column<u32>,
    /// Levels 1 and up, one after another.
    maxima: Column<f32>,
}

/// An n-gram as it is sorted for level 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Follower {
    key: u64,
    slot: u32,
    log10_probability: f32,
}

impl Followers {
    pub(super) fn new(
        threads: Threads,
        table: &[Entry],
        markers: Markers,
    ) -> Result<Self, Shortage> {
        let mut buffer = Aligned::zeroed(table.len(), Purpose::Index)?;
        let followers = gather_followers(table, markers, &mut buffer);
        threads.sort_by_key(followers, |follower| follower.key);

        let maxima = higher_levels(followers)?;
        let slots = followers.iter().map(|follower| follower.slot);
        Ok(Self {
            slots: memory::collect(slots, Purpose::Index)?.into(),
            maxima: maxima.into(),
        })
    }

    /// An index of nothing, for a table that will only be listed.
    pub(crate) fn none() -> Self {
        Self {
            slots: Vec::new().into(),
            maxima: Vec::new().into(),
        }
    }

    /// Takes what [`Self::columns`] gave, for a table of `slot_count` slots. Returns `None` if
    /// using the columns could read out of bounds.
    pub(crate) fn from_columns(
        slots: Column<u32>,
        maxima: Column<f32>,
        slot_count: usize,
    ) -> Option<Self> {
        if slots.len() > slot_count {
            return None;
        }
        let highest_slot = slots.iter().copied().max();
        if highest_slot.is_some_and(|slot| slot as usize >= slot_count) {
            return None;
        }

        let followers = Self { slots, maxima };
        let expected_maxima: u32 = followers.higher_level_lens().sum();
        if followers.maxima.len() != expected_maxima as usize {
            return None;
        }
        Some(followers)
    }

    /// Level 0 and the higher levels, as a file stores them.
    pub(crate) fn columns(&self) -> [&[u8]; 2] {
        [self.slots.bytes(), self.maxima.bytes()]
    }

    /// The positions on level 0 of the n-grams that are a context and then one of `words`.
    pub(super) fn positions(
        &self,
        table: &[Entry],
        context_slot: u32,
        words: &Range<u32>,
    ) -> Range<u32> {
        let first_key = key(context_slot, words.start);
        let end_key = key(context_slot, words.end);
        let len = self.slots.len() as u32;
        let key_at = |position| self.entry(table, position).key();

        let start = partition_point(0..len, |position| key_at(position) < first_key);
        // Most contexts have few followers, so the end is near the start.
        let end = gallop(start..len, |position| key_at(position) < end_key);
        start..end
    }

    /// The n-gram at a position on level 0.
    #[inline]
    pub(super) fn entry<'t>(&self, table: &'t [Entry], position: u32) -> &'t Entry {
        &table[self.slots[position as usize] as usize]
    }

    /// The greatest probability in each block of the level below `level`. Returns `None` for level
    /// 0, and for a level above the top.
    pub(super) fn maxima(&self, level: u8) -> Option<&[f32]> {
        let levels_before = usize::from(level).checked_sub(1)?;
        let len = self.higher_level_lens().nth(levels_before)? as usize;
        let start = self.higher_level_lens().take(levels_before).sum::<u32>() as usize;
        Some(&self.maxima[start..start + len])
    }

    /// The lengths of the levels from 1 to the top.
    fn higher_level_lens(&self) -> impl Iterator<Item = u32> {
        let len_of_level_1 = len_of_level_above(self.slots.len() as u32);
        std::iter::successors(len_of_level_1, |&len| len_of_level_above(len))
    }
}

/// Returns `None` if a level of this length is the top.
fn len_of_level_above(len: u32) -> Option<u32> {
    if len <= BLOCK_LEN {
        return None;
    }
    Some(len.div_ceil(BLOCK_LEN))
}

/// Copies the n-grams that end in a word to the front of `buffer`, and returns that part of it.
/// Markers are left out, because they are never predicted.
fn gather_followers<'b>(
    table: &[Entry],
    markers: Markers,
    buffer: &'b mut [Follower],
) -> &'b mut [Follower] {
    let mut gathered = 0;
    for (entry, slot) in table.iter().zip(0..) {
        // A third of the slots are empty, at random, so a branch would often be mispredicted.
        // Instead every entry is copied, and one that is not wanted is overwritten by the next.
        buffer[gathered] = Follower {
            key: entry.key(),
            slot,
            log10_probability: entry.log10_probability,
        };
        gathered += usize::from(markers.is_word(entry.word));
    }
    &mut buffer[..gathered]
}

/// Levels 1 and up, one after another.
fn higher_levels(followers: &[Follower]) -> Result<Vec<f32>, Shortage> {
    let probabilities = followers.iter().map(|follower| follower.log10_probability);
    let mut level = memory::collect(probabilities, Purpose::Index)?;
    let mut levels = Vec::new();
    while level.len() > BLOCK_LEN as usize {
        let maxima = level.chunks(BLOCK_LEN as usize).map(greatest);
        level = memory::collect(maxima, Purpose::Index)?;
        memory::reserve(&mut levels, level.len(), Purpose::Index)?;
        levels.extend(&level);
    }
    Ok(levels)
}

fn greatest(block: &[f32]) -> f32 {
    block.iter().copied().fold(f32::NEG_INFINITY, f32::max)
}
