//! A hash index into the table. A slot is one `u32`: a row, and in the bits to spare, some hash.

use std::hash::Hasher;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::key::{Key, hash_limbs, same_key, with_key};
use super::packing::Packed;
use super::table::Table;
use crate::machine::{Bits, Staged, Threads, heap_bytes, prefetch};
use crate::vocabulary::PADDING;

#[derive(Debug)]
pub(crate) struct RowIndex {
    /// 0 where empty; else one more than the row, under `row_mask`. Threads fill them together.
    slots: Vec<AtomicU32>,
    row_mask: u32,
    /// The length of the phrases that it finds.
    phrase_len: usize,
    /// The bits of a key's last limb that are part of such a phrase.
    last_mask: u64,
    hasher: crate::Hasher,
}

impl RowIndex {
    /// Finds a row by its whole run.
    pub(super) fn of_runs(threads: Threads, table: &Table) -> Self {
        // With more room, fewer lookups go on to a second slot.
        let index = Self::empty(threads, table, 3 * table.len() as usize);
        index.fill(threads, table, |_| true)
    }

    /// Finds a context's first row, which is among `firsts`.
    pub(crate) fn of_contexts(threads: Threads, table: &Table, firsts: &Bits) -> Self {
        let (phrase_len, last_mask) = (table.k(), !table.packing().symbol_mask());
        let index = Self {
            phrase_len,
            last_mask,
            ..Self::empty(threads, table, 2 * firsts.len())
        };
        index.fill(threads, table, |row| firsts.contains(row))
    }

    fn empty(threads: Threads, table: &Table, room: usize) -> Self {
        Self {
            slots: threads.collect(room + 1, |_| AtomicU32::new(0)),
            row_mask: u32::MAX >> table.len().max(1).leading_zeros(),
            phrase_len: table.k() + 1,
            last_mask: u64::MAX,
            hasher: crate::Hasher::new(),
        }
    }

    /// The order does not matter, because no two of the rows have the same phrase.
    fn fill(self, threads: Threads, table: &Table, has: impl Fn(u32) -> bool + Sync) -> Self {
        const PART: u32 = 1 << 14;
        threads.for_each((0..table.len()).step_by(PART as usize), |first| {
            let rows = (first..table.len().min(first + PART)).filter(|&row| has(row));
            rows.map(|row| (row, self.hash(table.key(row))))
                .ahead()
                .for_each(|(row, hash)| {
                    let (mut at, slot) =
                        (self.home(hash), hash as u32 & !self.row_mask | (row + 1));
                    while self.slots[at]
                        .compare_exchange(0, slot, Relaxed, Relaxed)
                        .is_err()
                    {
                        at = self.after(at);
                    }
                });
        });
        self
    }

    /// Whether [`Self::find`] can tell if the table has this phrase.
    #[inline]
    pub(crate) fn covers<K>(&self, phrase: &Packed<K>) -> bool {
        phrase.len == self.phrase_len && phrase.is_known
    }

    #[inline(always)]
    pub(crate) fn find(&self, table: &Table, key: &[u64]) -> Option<u32> {
        let hash = self.hash(key);
        let mut at = self.home(hash);
        loop {
            let row = self.next_candidate(hash, &mut at)?;
            if self.matches(table, row, key) {
                return Some(row);
            }
        }
    }

    /// Each phrase, and its row if it is covered and there. `also` prefetches for a likely row.
    #[inline]
    pub(crate) fn find_each<K: Key>(
        &self,
        table: &Table,
        phrases: impl Iterator<Item = Packed<K>>,
        also: impl Fn(u32),
    ) -> impl Iterator<Item = (Packed<K>, Option<u32>)> {
        let hashed = phrases.map(|phrase| (self.hash(phrase.key.as_ref()), phrase));
        let guessed = hashed.ahead().map(move |(hash, phrase)| {
            let guess = self.next_candidate(hash, &mut self.home(hash));
            table.prefetch_key(guess.unwrap_or(0), phrase.key.as_ref().len());
            also(guess.unwrap_or(0));
            (guess, phrase)
        });
        guessed.ahead().map(|(guess, phrase)| {
            let (key, guess) = (phrase.key.as_ref(), guess.filter(|_| self.covers(&phrase)));
            let is_right = guess.is_none_or(|row| self.matches(table, row, key));
            let row = if is_right {
                guess
            } else {
                self.find(table, key)
            };
            (phrase, row)
        })
    }

    /// For each row, what `target` makes of it and of the context of its last k symbols.
    pub(crate) fn link(
        &self,
        threads: Threads,
        table: &Table,
        target: impl Fn(u32, Option<u32>) -> u32 + Sync,
    ) -> Vec<u32> {
        let mut targets = vec![0; table.len() as usize];
        threads.for_each_part(&mut targets, |first, targets| {
            let rows = first as u32..(first + targets.len()) as u32;
            with_key!(table.packing(), K => {
                let found = self.find_each(table, rows.map(|row| last_symbols::<K>(table, row)), |_| ());
                found.enumerate().for_each(|(at, (_, next))| targets[at] = target((first + at) as u32, next));
            });
        });
        targets
    }

    pub(crate) fn memory_usage(&self) -> usize {
        heap_bytes(&self.slots)
    }

    /// Prefetches the slot too.
    #[inline(always)]
    fn hash(&self, key: &[u64]) -> u64 {
        let last = key.len() - 1;
        let mut hasher = hash_limbs(&self.hasher, &key[..last]);
        hasher.write_u64(key[last] & self.last_mask);
        let hash = hasher.finish();
        prefetch(&self.slots, self.home(hash));
        hash
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() {
            0
        } else {
            at + 1
        }
    }

    /// The next row, from slot `at` on, that may have a key of this hash.
    #[inline(always)]
    fn next_candidate(&self, hash: u64, at: &mut usize) -> Option<u32> {
        loop {
            let slot = Some(self.slots[*at].load(Relaxed)).filter(|&slot| slot != 0)?;
            *at = self.after(*at);
            if (slot ^ hash as u32) & !self.row_mask == 0 {
                return Some((slot & self.row_mask) - 1);
            }
        }
    }

    #[inline(always)]
    fn matches(&self, table: &Table, row: u32, key: &[u64]) -> bool {
        let (stored, last) = (table.key_of_size(row, key.len()), key.len() - 1);
        ((stored[last] ^ key[last]) & self.last_mask == 0) & same_key(&stored[..last], key)
    }
}

#[inline]
fn last_symbols<K: Key>(table: &Table, row: u32) -> Packed<K> {
    let mut key = K::blank(table.packing().limbs());
    let limbs = key.as_mut();
    limbs.copy_from_slice(table.key_of_size(row, limbs.len()));
    table.packing().roll(limbs, PADDING);
    Packed {
        key,
        len: table.k(),
        is_known: true,
    }
}
