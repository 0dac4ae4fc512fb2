//! A hash index into the table. A slot is one `u32`: a row, and in the bits to spare, some hash.

use std::hash::{BuildHasher, Hasher};

use super::Table;
use super::layout::same_key;

#[derive(Clone, Debug)]
pub(crate) struct RowIndex {
    /// 0 where empty; else one more than the row, under `row_mask`.
    slots: Vec<u32>,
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
        Self::new(table, 0..table.len(), 3 * table.len() as usize, u64::MAX)
    }

    /// Finds the first row of a context, given the `len` rows that are such.
    pub(crate) fn of_contexts(table: &Table, rows: impl Iterator<Item = u32>, len: usize) -> Self {
        Self::new(table, rows, 2 * len, !table.layout.symbol_mask())
    }

    fn new(
        table: &Table,
        mut rows: impl Iterator<Item = u32>,
        slots: usize,
        last_mask: u64,
    ) -> Self {
        let row_mask = u32::MAX >> table.len().max(1).leading_zeros();
        let mut this =
            Self { slots: vec![0; slots + 1], row_mask, last_mask, hasher: crate::Hasher::new() };
        let mut batch = Vec::with_capacity(BATCH);
        loop {
            batch.clear();
            batch.extend(rows.by_ref().take(BATCH).map(|row| (row, this.hash(table.key(row)))));
            if batch.is_empty() {
                return this;
            }
            this.fetch(batch.iter().map(|&(_, hash)| hash));
            for &(row, hash) in &batch {
                let mut at = this.home(hash);
                while this.slots[at] != 0 {
                    at = this.after(at);
                }
                this.slots[at] = hash as u32 & !row_mask | (row + 1);
            }
        }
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
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// Brings the slots of these hashes into the cache.
    #[inline]
    pub(crate) fn fetch(&self, hashes: impl Iterator<Item = u64>) {
        std::hint::black_box(hashes.fold(0, |any, hash| any | self.slots[self.home(hash)]));
    }

    /// The rows that may have a key of this hash.
    #[inline]
    pub(crate) fn candidates(&self, hash: u64) -> impl Iterator<Item = u32> {
        let mut at = self.home(hash);
        std::iter::from_fn(move || {
            loop {
                let slot = Some(self.slots[at]).filter(|&slot| slot != 0)?;
                at = self.after(at);
                if (slot ^ hash as u32) & !self.row_mask == 0 {
                    return Some((slot & self.row_mask) - 1);
                }
            }
        })
    }

    #[inline]
    pub(crate) fn matches(&self, a: &[u64], b: &[u64]) -> bool {
        let last = a.len() - 1;
        (a[last] ^ b[last]) & self.last_mask == 0 && same_key(&a[..last], b)
    }

    #[inline]
    pub(crate) fn find(&self, table: &Table, key: &[u64]) -> Option<u32> {
        self.candidates(self.hash(key)).find(|&row| self.matches(table.key(row), key))
    }
}
