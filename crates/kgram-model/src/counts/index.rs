//! A hash index into the table. A slot is one `u32`: a row, and in the bits to spare, some hash.

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Table;
use super::packing::same_key;
use crate::machine::prefetch::prefetch;
use crate::machine::threads::{collect, for_each_range};

#[derive(Clone, Debug)]
pub(crate) struct RowIndex {
    /// 0 where empty; else one more than the row, under `row_mask`.
    slots: Vec<u32>,
    /// The number of slots, which is needed while they are filled.
    len: usize,
    row_mask: u32,
    /// The bits of a key's last word that are compared.
    last_mask: u64,
    hasher: crate::Hasher,
}

/// How many slots are fetched together, so that their cache misses overlap.
pub(crate) const BATCH: usize = 64;

impl RowIndex {
    /// Finds a row by its whole run.
    pub(crate) fn of_runs(table: &Table) -> Self {
        // With more room, fewer lookups go on to a second slot.
        Self::new(table, |_| true, 3 * table.len() as usize, u64::MAX)
    }

    /// Finds the first row of a context, given which `len` rows are such.
    pub(crate) fn of_contexts(
        table: &Table,
        is_first: impl Fn(u32) -> bool + Sync,
        len: usize,
    ) -> Self {
        Self::new(table, is_first, 2 * len, !table.layout.symbol_mask())
    }

    fn new(table: &Table, has: impl Fn(u32) -> bool + Sync, room: usize, last_mask: u64) -> Self {
        let row_mask = u32::MAX >> table.len().max(1).leading_zeros();
        let this = Self {
            slots: Vec::new(),
            len: room + 1,
            row_mask,
            last_mask,
            hasher: crate::Hasher::new(),
        };
        // Threads may fill the slots in any order, because no two rows have the same key.
        let slots = collect(this.len, 1, |_| AtomicU32::new(0));
        for_each_range(table.len(), |rows| {
            let (mut rows, mut batch) = (rows.filter(|&row| has(row)).peekable(), Vec::new());
            while rows.peek().is_some() {
                for row in rows.by_ref().take(BATCH) {
                    let hash = this.hash(table.key(row));
                    prefetch(&slots, this.home(hash));
                    batch.push((row, hash));
                }
                for (row, hash) in batch.drain(..) {
                    let (mut at, slot) = (this.home(hash), hash as u32 & !row_mask | (row + 1));
                    while slots[at].compare_exchange(0, slot, Relaxed, Relaxed).is_err() {
                        at = this.after(at);
                    }
                }
            }
        });
        Self { slots: slots.into_iter().map(AtomicU32::into_inner).collect(), ..this }
    }

    #[inline]
    pub(crate) fn hash(&self, key: &[u64]) -> u64 {
        let (mut hasher, last) = (self.hasher.build_hasher(), key.len() - 1);
        key[..last].iter().for_each(|&word| hasher.write_u64(word));
        hasher.write_u64(key[last] & self.last_mask);
        hasher.finish()
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.len as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.len { 0 } else { at + 1 }
    }

    #[inline]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash));
    }

    /// The rows that may have a key of this hash.
    #[inline]
    pub(crate) fn candidates(&self, hash: u64) -> impl Iterator<Item = u32> {
        self.probe(hash).map(|(_, row)| row)
    }

    /// The slot and row of each candidate.
    #[inline]
    fn probe(&self, hash: u64) -> impl Iterator<Item = (usize, u32)> {
        let mut next = self.home(hash);
        std::iter::from_fn(move || {
            loop {
                let (at, slot) = (next, Some(self.slots[next]).filter(|&slot| slot != 0)?);
                next = self.after(at);
                if (slot ^ hash as u32) & !self.row_mask == 0 {
                    return Some((at, (slot & self.row_mask) - 1));
                }
            }
        })
    }

    /// For each slot, a note on its row. See [`Self::first_with_note`].
    pub(crate) fn notes(&self, note: impl Fn(u32) -> u32 + Sync) -> Vec<u32> {
        collect(self.len, 1, |at| note((self.slots[at] & self.row_mask).saturating_sub(1)))
    }

    /// The first candidate, and the note on it. The two are fetched together.
    #[inline]
    pub(crate) fn first_with_note(&self, notes: &[u32], hash: u64) -> Option<(u32, u32)> {
        prefetch(notes, self.home(hash));
        self.probe(hash).next().map(|(at, row)| (row, notes[at]))
    }

    #[inline]
    pub(crate) fn matches(&self, a: &[u64], b: &[u64]) -> bool {
        let last = a.len() - 1;
        (a[last] ^ b[last]) & self.last_mask == 0 && same_key(&a[..last], b)
    }

    #[inline]
    pub(crate) fn find(&self, table: &Table, key: &[u64]) -> Option<u32> {
        self.find_hashed(table, key, self.hash(key))
    }

    #[inline]
    pub(crate) fn find_hashed(&self, table: &Table, key: &[u64], hash: u64) -> Option<u32> {
        self.candidates(hash).find(|&row| self.matches(table.key(row), key))
    }
}
