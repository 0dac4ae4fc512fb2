//! The distinct runs of k + 1 symbols, sorted, with running totals of their counts.
//!
//! A document is padded with k symbols at each end, so every place in it begins a run. The count of
//! any shorter phrase is then the total of the range of rows that begin with it.

use std::ops::Range;

use super::key::same_key;
use super::packing::Packing;
use super::totals::Totals;
use crate::machine::{heap_bytes, partition_point, prefetch};
use crate::vocabulary::PADDING;

#[derive(Debug)]
pub(crate) struct Table {
    packing: Packing,
    keys: Vec<u64>,
    totals: Totals,
    /// For each symbol, and one more, the first row that begins with no lower symbol.
    pub(super) first_rows: Vec<u32>,
}

impl Table {
    /// The keys ascend, and have no symbol above `highest`.
    pub(super) fn new(
        packing: Packing,
        highest: u32,
        mut keys: Vec<u64>,
        mut totals: Totals,
    ) -> Self {
        keys.shrink_to_fit();
        totals.shrink_to_fit();
        let mut first_rows = vec![0; highest as usize + 2];
        for (key, rows) in keys.chunks_exact(packing.limbs()).zip(1..) {
            first_rows[packing.first_symbol(key) as usize + 1] = rows;
        }
        (1..first_rows.len())
            .for_each(|at| first_rows[at] = first_rows[at].max(first_rows[at - 1]));
        Self {
            packing,
            keys,
            totals,
            first_rows,
        }
    }

    #[inline]
    pub(crate) fn k(&self) -> usize {
        self.packing.width() - 1
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.totals.rows() as u32
    }

    #[inline]
    pub(crate) fn packing(&self) -> &Packing {
        &self.packing
    }

    #[inline]
    pub(super) fn key(&self, row: u32) -> &[u64] {
        self.key_of_size(row, self.packing.limbs())
    }

    /// As [`Self::key`], for a caller who knows the number of limbs when compiling.
    #[inline(always)]
    pub(super) fn key_of_size(&self, row: u32, limbs: usize) -> &[u64] {
        &self.keys[row as usize * limbs..][..limbs]
    }

    #[inline]
    pub(crate) fn symbol(&self, row: u32, place: usize) -> u32 {
        self.packing.symbol(self.key(row), place)
    }

    #[inline]
    pub(crate) fn last_symbol(&self, row: u32) -> u32 {
        let last_limb = self.keys[(row as usize + 1) * self.packing.limbs() - 1];
        (last_limb & self.packing.symbol_mask()) as u32
    }

    pub(crate) fn symbols(&self, row: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.packing.width()).map(move |place| self.symbol(row, place))
    }

    #[inline(always)]
    pub(super) fn prefetch_key(&self, row: u32, limbs: usize) {
        prefetch(&self.keys, row as usize * limbs);
        if limbs > 1 {
            prefetch(&self.keys, row as usize * limbs + limbs - 1);
        }
    }

    #[inline]
    pub(super) fn prefetch_count(&self, row: u32) {
        self.totals.prefetch(row);
    }

    /// Whether a row's context differs from that of the row before.
    #[inline]
    pub(crate) fn begins_context(&self, row: u32) -> bool {
        let Some(before) = row.checked_sub(1) else {
            return true;
        };
        let (a, b, last) = (self.key(before), self.key(row), self.packing.limbs() - 1);
        !same_key(&a[..last], b) | (a[last] ^ b[last] > self.packing.symbol_mask())
    }

    /// The number of first symbols that two rows have in common.
    #[inline]
    pub(crate) fn shared_len(&self, a: u32, b: u32) -> usize {
        self.symbols(a)
            .zip(self.symbols(b))
            .take_while(|(a, b)| a == b)
            .count()
    }

    /// Whether a row has no padding.
    #[inline]
    pub(crate) fn is_whole(&self, row: u32) -> bool {
        row >= self.unpadded_rows().start && self.last_symbol(row) != PADDING
    }

    #[inline]
    pub(crate) fn count(&self, row: u32) -> u64 {
        self.totals.count(row)
    }

    #[inline]
    pub(crate) fn total(&self, rows: Range<u32>) -> u64 {
        self.totals.before(rows.end) - self.totals.before(rows.start)
    }

    /// The row of the `nth` of all the occurrences in `rows`.
    #[inline]
    pub(crate) fn row_of_occurrence(&self, rows: Range<u32>, nth: u64) -> u32 {
        let wanted = self.totals.before(rows.start) + nth;
        partition_point(rows.start + 1..rows.end, |row| {
            self.totals.before(row) <= wanted
        }) - 1
    }

    /// The rows that begin with a token, and not with padding.
    #[inline]
    pub(crate) fn unpadded_rows(&self) -> Range<u32> {
        self.first_rows[1]..self.len()
    }

    pub(crate) fn memory_usage(&self) -> usize {
        heap_bytes(&self.keys) + self.totals.memory_usage() + heap_bytes(&self.first_rows)
    }

    /// Panics unless all that the rest of the crate relies on holds.
    #[cfg(test)]
    pub(crate) fn check(&self) {
        assert_eq!(self.keys.len(), self.len() as usize * self.packing.limbs());
        assert!(self.first_rows.is_sorted() && self.first_rows.last() == Some(&self.len()));
        for row in 0..self.len() {
            let (first, symbols) = (self.symbol(row, 0) as usize, self.symbols(row));
            assert!((self.first_rows[first]..self.first_rows[first + 1]).contains(&row));
            assert!(row == 0 || self.symbols(row - 1).lt(symbols.clone()));
            assert!(
                symbols
                    .clone()
                    .all(|symbol| symbol as usize + 1 < self.first_rows.len())
            );
            assert_eq!(
                crate::vocabulary::misplaced_padding(symbols.map(|at| at == PADDING)),
                None
            );
            assert!(self.count(row) > 0 && self.count(row) == self.total(row..row + 1));
        }
    }
}
