//! A hash table from words to symbols in which a lookup is one cache miss.
//!
//! A slot holds a short word itself. It is written by hand because no library's table lets a slot
//! be prefetched, or be stored. Stored language models depend on its hash.

use std::ops::Deref;

use bytemuck::{Pod, Zeroable};

use super::word_list::WordList;
use super::{PADDING, UNKNOWN};
use crate::machine::{Threads, prefetch};
use crate::store::{Aligned, Column};

const INLINE: usize = 11;

/// Empty if its symbol is padding.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slot {
    head: u64,
    tail: u32,
    symbol: u32,
}

/// A word, ready to be looked up.
///
/// Its head and tail hold a word of up to 11 bytes, zeros, and in the last byte its length. Of a
/// longer word they hold its first eight bytes, some of its hash, and 12.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    head: u64,
    /// The tail above the hash. As two fields of one size, a probe is passed in registers.
    tail_and_hash: u64,
}

impl Probe {
    #[inline]
    fn tail(self) -> u32 {
        (self.tail_and_hash >> 32) as u32
    }

    #[inline]
    fn hash(self) -> usize {
        self.tail_and_hash as u32 as usize
    }

    #[inline]
    pub(super) fn holds_word(self) -> bool {
        self.tail() >> 24 <= INLINE as u32
    }

    /// Lends the word, if the probe holds it.
    #[inline]
    pub(super) fn with_word<R>(self, read: impl FnOnce(&str) -> R) -> Option<R> {
        let bytes = (u128::from(self.tail()) << 64 | u128::from(self.head)).to_le_bytes();
        let word = bytes[..INLINE].get(..(self.tail() >> 24) as usize)?;
        str::from_utf8(word).ok().map(read)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct WordIndex<S = Aligned<Slot>> {
    /// A power of two of them, of which some are empty.
    slots: S,
    len: usize,
    seed: u64,
    /// Made of the seed.
    secrets: [u64; 2],
}

impl Default for WordIndex {
    fn default() -> Self {
        Self::of(&WordList::default(), random_seed())
    }
}

/// With such a seed, no text can be made to collide.
pub(super) fn random_seed() -> u64 {
    crate::Hasher::new().hash_one(0)
}

#[inline]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl WordIndex<Column<Slot>> {
    /// Returns `None` if a lookup could go on for ever.
    pub(crate) fn from_slots(slots: Column<Slot>, seed: u64) -> Option<Self> {
        let ends = slots.len().is_power_of_two() && slots.iter().any(|slot| slot.symbol == PADDING);
        ends.then(|| Self::with_slots(slots, seed))
    }
}

impl<S: Deref<Target = [Slot]>> WordIndex<S> {
    fn with_slots(slots: S, seed: u64) -> Self {
        let secret = |salt: u64| folded_product(seed ^ salt, 0x9E37_79B9_7F4A_7C15);
        Self {
            slots,
            len: 0,
            seed,
            secrets: [0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344].map(secret),
        }
    }

    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    /// Hashes a word, and prefetches its slot.
    #[inline(always)]
    pub(super) fn probe(&self, word: &str) -> Probe {
        let (bytes, len) = (word.as_bytes(), word.len());
        // The pieces overlap, so that each range of lengths needs no loop.
        let four = |at: usize| {
            bytes[at..]
                .first_chunk()
                .map_or(0, |&four| u32::from_le_bytes(four))
        };
        let (head, tail) = match len {
            0 => (0, 0),
            1..4 => {
                let placed = |at: usize| u64::from(bytes[at]) << (8 * at);
                (placed(0) | placed(len / 2) | placed(len - 1), 0)
            }
            _ => {
                let second = (len - 4).min(4);
                let head = u64::from(four(0)) | u64::from(four(second)) << (8 * second);
                let tail = match len {
                    ..=INLINE => u64::from(four(len - 4)) >> (8 * (12 - len).min(4)),
                    _ => self.hash_of_long(bytes) >> 40,
                };
                (head, tail as u32)
            }
        };
        let probe = self.probe_for(head, tail | (len.min(INLINE + 1) as u32) << 24);
        let slots = &*self.slots;
        prefetch(slots, probe.hash() & (slots.len() - 1));
        prefetch(slots, (probe.hash() & (slots.len() - 1)) + 2);
        probe
    }

    fn hash_of_long(&self, bytes: &[u8]) -> u64 {
        let pieces = bytes.as_chunks().0.iter().chain(bytes.last_chunk());
        pieces.fold(bytes.len() as u64, |hash, &piece| {
            folded_product(
                u64::from_le_bytes(piece) ^ self.secrets[0],
                hash ^ self.secrets[1],
            )
        })
    }

    #[inline]
    fn probe_for(&self, head: u64, tail: u32) -> Probe {
        let folded = folded_product(head ^ self.secrets[0], u64::from(tail) ^ self.secrets[1]);
        let folded = folded.wrapping_mul(self.secrets[1] | 1);
        Probe {
            head,
            tail_and_hash: u64::from(tail) << 32 | (folded >> 32 ^ folded >> 48),
        }
    }

    /// `has_symbol` says whether the word is the one with some symbol, if the probe does not hold it.
    #[inline(always)]
    pub(super) fn find(&self, probe: Probe, has_symbol: impl Fn(u32) -> bool) -> u32 {
        let (slots, mut at) = (&*self.slots, probe.hash());
        loop {
            let Slot { head, tail, symbol } = slots[at & (slots.len() - 1)];
            if symbol == PADDING {
                return UNKNOWN;
            }
            if (probe.head, probe.tail()) == (head, tail)
                && (probe.holds_word() || has_symbol(symbol))
            {
                return symbol;
            }
            at += 1;
        }
    }
}

impl WordIndex {
    pub(super) fn of(words: &WordList, seed: u64) -> Self {
        let slots = (words.len() as usize * 4 / 3 + 1).next_power_of_two();
        let mut index = Self::with_slots(Aligned::zeroed(slots), seed);
        words
            .iter()
            .zip(1..)
            .for_each(|(word, symbol)| index.insert(index.probe(word), symbol));
        index
    }

    pub(crate) fn freeze(self) -> WordIndex<Column<Slot>> {
        WordIndex::with_slots(self.slots.freeze(), self.seed)
    }

    /// Adds a word that is not there. At most three quarters of the slots are ever full.
    pub(super) fn insert(&mut self, probe: Probe, symbol: u32) {
        self.len += 1;
        if 4 * self.len > 3 * self.slots.len() {
            // Small tables grow faster, because their memory is cheaper than moving them again.
            let len = self.slots.len() * if self.slots.len() < 1 << 17 { 4 } else { 2 };
            let old = std::mem::replace(&mut self.slots, Aligned::zeroed(len));
            for slot in old.iter().filter(|slot| slot.symbol != PADDING) {
                self.place(self.probe_for(slot.head, slot.tail), slot.symbol);
            }
        }
        self.place(probe, symbol);
    }

    #[inline]
    fn place(&mut self, probe: Probe, symbol: u32) {
        let (mask, mut at) = (self.slots.len() - 1, probe.hash());
        while self.slots[at & mask].symbol != PADDING {
            at += 1;
        }
        self.slots[at & mask] = Slot {
            head: probe.head,
            tail: probe.tail(),
            symbol,
        };
    }

    /// Padding has to stay padding.
    pub(super) fn renumber(&mut self, threads: Threads, new_symbols: &[u32]) {
        threads.for_each_part(&mut self.slots, |_, slots| {
            slots
                .iter_mut()
                .for_each(|slot| slot.symbol = new_symbols[slot.symbol as usize]);
        });
    }

    pub(super) fn memory_usage(&self) -> usize {
        size_of_val(&*self.slots)
    }
}
