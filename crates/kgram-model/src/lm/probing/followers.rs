//! The words after each context in ascending order, and the greatest probability in blocks of them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::hash_table::{Entry, key};
use crate::machine::{Threads, gallop, partition_point};
use crate::store::{Aligned, Column};

/// How many of one level a block on the next covers. Files depend on it.
pub(crate) const BLOCK: u32 = 16;

#[derive(Clone, Debug)]
pub(crate) struct Followers {
    /// Level 0: the places of the n-grams that end in a word and no marker, by their keys.
    places: Column<u32>,
    /// The higher levels, one after another.
    maxima: Column<f32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Follower {
    key: u64,
    place: u32,
    probability: f32,
}

impl Followers {
    pub(crate) fn new(threads: Threads, entries: &[Entry], words: u32) -> Self {
        let mut sorted = Aligned::<Follower>::zeroed(entries.len());
        let mut len = 0;
        // Every entry is copied and only some are kept, which takes no branch.
        for (entry, place) in entries.iter().zip(0..) {
            sorted[len] = Follower {
                key: entry.key(),
                place,
                probability: entry.probability,
            };
            len += usize::from((1..=words).contains(&entry.word));
        }
        let sorted = &mut sorted[..len];
        threads.sort_by_key(sorted, |follower| follower.key);

        let greatest = |block: &[f32]| block.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let (mut level, mut maxima) = (
            Vec::from_iter(sorted.iter().map(|item| item.probability)),
            Vec::new(),
        );
        while level.len() > BLOCK as usize {
            level = level.chunks(BLOCK as usize).map(greatest).collect();
            maxima.extend(&level);
        }
        Self {
            places: Vec::from_iter(sorted.iter().map(|item| item.place)).into(),
            maxima: maxima.into(),
        }
    }

    /// Returns `None` unless the sizes fit, and each place is one of so many.
    pub(crate) fn from_columns(
        places: Column<u32>,
        maxima: Column<f32>,
        slots: usize,
    ) -> Option<Self> {
        let highest = places.iter().copied().max();
        let fits = places.len() <= slots && highest.is_none_or(|place| (place as usize) < slots);
        let this = Self { places, maxima };
        (fits && this.level_lens().sum::<u32>() as usize == this.maxima.len()).then_some(this)
    }

    pub(crate) fn columns(&self) -> [&[u8]; 2] {
        [self.places.bytes(), self.maxima.bytes()]
    }

    /// Where on level 0 these words follow a context.
    pub(crate) fn range(&self, entries: &[Entry], context: u32, words: &Range<u32>) -> Range<u32> {
        let (key_at, len) = (
            |at| entries[self.place(at) as usize].key(),
            self.places.len() as u32,
        );
        let start = partition_point(0..len, |at| key_at(at) < key(context, words.start));
        start..gallop(start..len, |at| key_at(at) < key(context, words.end))
    }

    #[inline]
    pub(crate) fn place(&self, at: u32) -> u32 {
        self.places[at as usize]
    }

    /// The maxima on a level above 0, if there is such a level.
    pub(crate) fn level(&self, level: u8) -> Option<&[f32]> {
        let start = self.level_lens().take(usize::from(level) - 1).sum::<u32>();
        let len = self.level_lens().nth(usize::from(level) - 1)?;
        Some(&self.maxima[start as usize..][..len as usize])
    }

    fn level_lens(&self) -> impl Iterator<Item = u32> {
        let next = |&len: &u32| (len > BLOCK).then(|| len.div_ceil(BLOCK));
        std::iter::successors(Some(self.places.len() as u32), next).skip(1)
    }
}
