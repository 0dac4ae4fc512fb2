//! A hash table from words to ids in which a lookup is one cache miss.
//!
//! A slot holds a short word itself. It is written by hand because lookups come in groups, whose
//! slots it can fetch together.

use crate::machine::prefetch::prefetch;
use crate::machine::threads::for_each_part;

const INLINE: usize = 11;

/// A word of up to 11 bytes, zeros, and in the last byte its length. For a longer word, its first
/// eight bytes, some of its hash, and 12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spelling {
    head: u64,
    tail: u32,
}

impl Spelling {
    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.tail >> 24 <= INLINE as u32
    }

    /// Lends the word, if it is whole.
    #[inline]
    pub(crate) fn with_word<R>(self, read: impl FnOnce(&str) -> R) -> Option<R> {
        let bytes = (u128::from(self.tail) << 64 | u128::from(self.head)).to_le_bytes();
        let word = bytes[..INLINE].get(..(self.tail >> 24) as usize)?;
        str::from_utf8(word).ok().map(read)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    head: u64,
    tail: u32,
    /// One more than the id, or 0 if the slot is empty.
    value: u32,
}

/// A word, ready to be looked up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub(crate) spelling: Spelling,
    hash: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct WordIndex {
    /// A power of two of them, at most three quarters full.
    slots: Vec<Slot>,
    len: usize,
    hasher: crate::Hasher,
    /// Random, so that no text can be made to collide.
    seeds: [u64; 2],
}

impl Default for WordIndex {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl WordIndex {
    pub(crate) fn with_capacity(words: usize) -> Self {
        let slots = vec![Slot::default(); (words + words / 2 + 1).next_power_of_two().max(256)];
        let hasher = crate::Hasher::new();
        Self { slots, len: 0, seeds: [0, 1].map(|n: u8| hasher.hash_one(n)), hasher }
    }

    /// The pieces that it reads overlap, so that each range of lengths needs no loop.
    #[inline(always)]
    pub(crate) fn probe(&self, word: &str) -> Probe {
        let (bytes, len) = (word.as_bytes(), word.len());
        let four =
            |at: usize| bytes[at..].first_chunk().map_or(0, |&four| u32::from_le_bytes(four));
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
                    _ => self.hasher.hash_one(word) >> 40,
                };
                (head, tail as u32)
            }
        };
        self.probe_for(Spelling { head, tail: tail | (len.min(INLINE + 1) as u32) << 24 })
    }

    #[inline]
    fn probe_for(&self, spelling: Spelling) -> Probe {
        let product = u128::from(spelling.head ^ self.seeds[0])
            * u128::from(u64::from(spelling.tail) ^ self.seeds[1]);
        let folded = (product as u64 ^ (product >> 64) as u64).wrapping_mul(self.seeds[1] | 1);
        Probe { spelling, hash: (folded >> 32) as u32 ^ (folded >> 48) as u32 }
    }

    /// Whether it is so large that lookups gain from [`Self::prefetch`].
    #[inline]
    pub(crate) fn outgrows_cache(&self) -> bool {
        self.slots.len() > 1 << 14
    }

    /// Brings the first few slots for this word into the cache.
    #[inline]
    pub(crate) fn prefetch(&self, probe: Probe) {
        let home = probe.hash as usize & (self.slots.len() - 1);
        prefetch(&self.slots, home);
        prefetch(&self.slots, home + 2);
    }

    /// `has_id` says whether the word is the one with some id. It is asked only about long words.
    #[inline(always)]
    pub(crate) fn find(&self, probe: Probe, has_id: impl Fn(u32) -> bool) -> Option<u32> {
        let (mask, mut at) = (self.slots.len() - 1, probe.hash as usize);
        loop {
            let Slot { head, tail, value } = self.slots[at & mask];
            let id = value.checked_sub(1)?;
            if probe.spelling == (Spelling { head, tail })
                && (probe.spelling.is_whole() || has_id(id))
            {
                return Some(id);
            }
            at += 1;
        }
    }

    /// Adds a word that is not there.
    pub(crate) fn insert(&mut self, probe: Probe, id: u32) {
        self.len += 1;
        if 4 * self.len > 3 * self.slots.len() {
            // Small tables grow faster, because their memory is cheaper than moving them again.
            let len = self.slots.len() * if self.slots.len() < 1 << 17 { 4 } else { 2 };
            for Slot { head, tail, value } in
                std::mem::replace(&mut self.slots, vec![Slot::default(); len])
            {
                if value > 0 {
                    self.place(self.probe_for(Spelling { head, tail }), value);
                }
            }
        }
        self.place(probe, id.wrapping_add(1));
    }

    #[inline]
    fn place(&mut self, Probe { spelling: Spelling { head, tail }, hash }: Probe, value: u32) {
        let (mask, mut at) = (self.slots.len() - 1, hash as usize);
        while self.slots[at & mask].value > 0 {
            at += 1;
        }
        self.slots[at & mask] = Slot { head, tail, value };
    }

    pub(crate) fn renumber(&mut self, new_ids: &[u32]) {
        for_each_part(&mut self.slots, 1, |_, slots| {
            for slot in slots {
                // An empty slot reads some id too, which is quicker than a branch.
                let id = new_ids.get(slot.value.saturating_sub(1) as usize).map_or(0, |id| id + 1);
                slot.value = std::hint::select_unpredictable(slot.value > 0, id, 0);
            }
        });
    }
}
