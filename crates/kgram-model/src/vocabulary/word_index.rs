//! A hash table from words to symbols, in which a lookup is one cache miss.
//!
//! A slot holds a short word itself, so the word's text need not be fetched to compare it. The table
//! is written by hand because no library's lets a slot be prefetched, or be used from a file.
//!
//! A word lies in the first slot that was empty, going on from the one that its hash names.

use std::ops::Deref;

use bytemuck::{Pod, Zeroable};

use super::symbol::{PADDING, UNKNOWN};
use super::word_hash::{Probe, WordHasher};
use crate::machine::{Threads, prefetch};
use crate::memory::{Purpose, Shortage};
use crate::store::{Aligned, Column};

/// A table with fewer slots than this grows four times over, and a larger one twice. For a small
/// table the spare memory costs less than moving its words more often.
const SMALL_TABLE: usize = 1 << 17;

/// The head and tail of a word's [`Probe`], and its symbol.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Slot {
    head: u64,
    tail: u32,
    symbol: u32,
}

impl Slot {
    #[inline]
    fn is_empty(&self) -> bool {
        self.symbol == PADDING
    }
}

/// The table. Its slots `S` are those of a [`GrowingIndex`] or of a [`FrozenIndex`], or are borrowed.
#[derive(Clone, Copy, Debug)]
pub(super) struct WordIndex<S> {
    /// Their number is a power of two. At least one is empty.
    slots: S,
    hasher: WordHasher,
}

pub(super) type GrowingIndex = WordIndex<Aligned<Slot>>;
pub(super) type FrozenIndex = WordIndex<Column<Slot>>;
pub(super) type BorrowedIndex<'a> = WordIndex<&'a [Slot]>;

impl<S: Deref<Target = [Slot]>> WordIndex<S> {
    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub(super) fn seed(&self) -> u64 {
        self.hasher.seed()
    }

    /// Whether it has no room for any word.
    #[inline]
    pub(super) fn is_blank(&self) -> bool {
        self.slots.len() == 1
    }

    /// The same table, for many lookups. A column checks its bytes each time that it is read as
    /// slots, and this does so once.
    #[inline]
    pub(super) fn borrowed(&self) -> BorrowedIndex<'_> {
        WordIndex {
            slots: &self.slots,
            hasher: self.hasher,
        }
    }

    /// Hashes a word, and prefetches the slots that [`Self::find`] will read.
    #[inline(always)]
    pub(super) fn probe(&self, word: &str) -> Probe {
        let probe = self.hasher.probe(word);
        let slots = self.slots();
        let first = probe.hash() & (slots.len() - 1);
        prefetch(slots, first);
        // A search often goes on for a slot or two, which may lie in the next cache line.
        prefetch(slots, first + 2);
        probe
    }

    /// Returns the symbol of the probe's word, or [`UNKNOWN`].
    ///
    /// A slot has only part of a long word. So when such a slot fits, `is_the_word` is asked whether
    /// its symbol really is that of the word.
    #[inline(always)]
    pub(super) fn find(&self, probe: Probe, is_the_word: impl Fn(u32) -> bool) -> u32 {
        let slots = self.slots();
        let mask = slots.len() - 1;
        let home = probe.hash() & mask;
        // A file may lose its empty slots after it was opened, so the search goes round at most once.
        for position in home..home + slots.len() {
            let slot = slots[position & mask];
            if slot.is_empty() {
                return UNKNOWN;
            }
            let fits = slot.head == probe.head() && slot.tail == probe.tail();
            if fits && (probe.holds_word() || is_the_word(slot.symbol)) {
                return slot.symbol;
            }
        }
        UNKNOWN
    }
}

impl FrozenIndex {
    /// The table of some words, whose symbols count from 1.
    pub(super) fn of_words<'w>(
        words: impl ExactSizeIterator<Item = &'w str>,
        hasher: WordHasher,
    ) -> Result<Self, Shortage> {
        let mut index = GrowingIndex::with_capacity(words.len(), hasher)?;
        for (word, symbol) in words.zip(1..) {
            let probe = index.probe(word);
            index.insert(probe, symbol)?;
        }
        Ok(index.freeze())
    }

    /// As [`Self::of_words`], but the same words always give the same bytes. `text` is all of them.
    pub(super) fn for_storing<'w>(
        text: &[u8],
        words: impl ExactSizeIterator<Item = &'w str>,
    ) -> Result<Self, Shortage> {
        Self::of_words(words, WordHasher::new(Self::seed_for_storing(text)))
    }

    /// The seed has to follow from the words. Unlike a fixed one, it leaves no list of words that
    /// collides in every model, though it would not stop someone who supplies all of them.
    pub(super) fn seed_for_storing(text: &[u8]) -> u64 {
        crc32fast::hash(text).into()
    }

    /// A table of one empty slot, in which no word is found.
    pub(super) fn blank() -> Self {
        Self {
            slots: vec![Slot::zeroed()].into(),
            hasher: WordHasher::new(0),
        }
    }

    /// Takes the slots of a file. Returns `None` if they are no table, or a full one.
    pub(super) fn from_slots(slots: Column<Slot>, seed: u64) -> Option<Self> {
        if !slots.len().is_power_of_two() || !slots.iter().any(Slot::is_empty) {
            return None;
        }
        let hasher = WordHasher::new(seed);
        Some(Self { slots, hasher })
    }
}

impl GrowingIndex {
    /// An empty table that need not grow for so many words.
    pub(super) fn with_capacity(words: usize, hasher: WordHasher) -> Result<Self, Shortage> {
        let slots = (words * 4 / 3 + 1).next_power_of_two();
        Ok(Self {
            slots: Aligned::zeroed(slots, Purpose::Vocabulary)?,
            hasher,
        })
    }

    /// Adds a word that is not there. Words have to come with the symbols 1, 2, 3 and so on, so
    /// the symbol also says how many the table then holds.
    pub(super) fn insert(&mut self, probe: Probe, symbol: u32) -> Result<(), Shortage> {
        let is_over_three_quarters_full = 4 * symbol as usize > 3 * self.slots.len();
        if is_over_three_quarters_full {
            self.grow()?;
        }
        self.place(probe, symbol);
        Ok(())
    }

    /// Replaces each symbol s by `new_symbols[s]`. That of [`PADDING`] has to be [`PADDING`], so
    /// that empty slots stay empty.
    pub(super) fn renumber(&mut self, threads: Threads, new_symbols: &[u32]) {
        threads.for_each_part(&mut self.slots, |_, slots| {
            for slot in slots {
                slot.symbol = new_symbols[slot.symbol as usize];
            }
        });
    }

    pub(super) fn freeze(self) -> FrozenIndex {
        FrozenIndex {
            slots: self.slots.freeze(),
            hasher: self.hasher,
        }
    }

    fn grow(&mut self) -> Result<(), Shortage> {
        let factor = if self.slots.len() < SMALL_TABLE { 4 } else { 2 };
        let larger = Aligned::zeroed(factor * self.slots.len(), Purpose::Vocabulary)?;
        let old_slots = std::mem::replace(&mut self.slots, larger);
        for slot in old_slots.iter() {
            if !slot.is_empty() {
                let probe = self.hasher.probe_of_parts(slot.head, slot.tail);
                self.place(probe, slot.symbol);
            }
        }
        Ok(())
    }

    #[inline]
    fn place(&mut self, probe: Probe, symbol: u32) {
        let mask = self.slots.len() - 1;
        let mut position = probe.hash();
        while !self.slots[position & mask].is_empty() {
            position += 1;
        }
        self.slots[position & mask] = Slot {
            head: probe.head(),
            tail: probe.tail(),
            symbol,
        };
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_search_in_slots_that_have_all_been_overwritten_visits_each_once() {
        let hasher = WordHasher::new(1);
        let probe = hasher.probe("a word that is too long for a slot");
        let lookalike = Slot {
            head: probe.head(),
            tail: probe.tail(),
            symbol: 1,
        };
        let slots = vec![lookalike; 8];
        let index = WordIndex { slots, hasher };

        let visits = Cell::new(0);
        let symbol = index.find(probe, |_| {
            visits.set(visits.get() + 1);
            false
        });
        assert_eq!(symbol, UNKNOWN);
        assert_eq!(visits.get(), 8);
    }
}
