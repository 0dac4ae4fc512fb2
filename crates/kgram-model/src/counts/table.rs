//! The distinct runs of k + 1 symbols, sorted, with running totals of their counts.
//!
//! A document is padded with k symbols at each end, so each of its tokens begins exactly one run.
//! The rows that begin with a shorter phrase lie together, and the phrase's count is their total.
//! With k = 1 and `_` for padding, the document `a b a b` gives:
//!
//! ```text
//! row   run   count   total before
//!  0    _ a     1          0
//!  1    a b     2          1
//!  2    b _     1          3
//!  3    b a     1          4
//!                          5
//! ```
//!
//! The phrase `b` has the rows 2 and 3, and so the count 5 − 3.
//!
//! In every table the rows ascend strictly, each count is at least 1, and each run has a token,
//! with padding only before and after its tokens.

use std::ops::Range;

use super::key::same_limbs;
use super::packing::Packing;
use super::totals::Totals;
use crate::machine::{heap_bytes, partition_point, prefetch};
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::PADDING;

/// Runs and their counts, with one *row* for each distinct run.
#[derive(Debug)]
pub(crate) struct Table {
    packing: Packing,
    /// The limbs of the rows' keys, one key after another.
    keys: Vec<u64>,
    totals: Totals,
    /// For each symbol, the number of rows that begin with a lower one, and then the number of all
    /// rows. It saves each search its longest step, the one for its first symbol.
    first_rows: Vec<u32>,
}

impl Table {
    /// The keys have to ascend strictly, and to have no symbol above `highest`.
    pub(super) fn new(
        packing: Packing,
        highest: u32,
        mut keys: Vec<u64>,
        mut totals: Totals,
    ) -> Result<Self, Shortage> {
        keys.shrink_to_fit();
        totals.shrink_to_fit();
        let first_rows = find_first_rows(&packing, highest, &keys)?;
        Ok(Self {
            packing,
            keys,
            totals,
            first_rows,
        })
    }

    /// The length of a context. A run has one symbol more.
    #[inline]
    pub(crate) fn k(&self) -> usize {
        self.packing.run_len() - 1
    }

    /// The number of rows.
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

    /// As [`Self::key`], for a caller in which the number of limbs is a constant. The compiler then
    /// knows the length of the slice too.
    #[inline(always)]
    pub(super) fn key_of_size(&self, row: u32, limbs: usize) -> &[u64] {
        let start = row as usize * limbs;
        &self.keys[start..start + limbs]
    }

    /// The symbol at one place of a row's run.
    #[inline]
    pub(crate) fn symbol(&self, row: u32, place: usize) -> u32 {
        self.packing.symbol(self.key(row), place)
    }

    /// As [`Self::symbol`] at place k, but quicker.
    #[inline]
    pub(crate) fn last_symbol(&self, row: u32) -> u32 {
        let key_end = (row as usize + 1) * self.packing.limbs();
        let last_limb = self.keys[key_end - 1];
        (last_limb & self.packing.symbol_mask()) as u32
    }

    /// The k + 1 symbols of a row's run.
    pub(crate) fn symbols(&self, row: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.packing.run_len()).map(move |place| self.symbol(row, place))
    }

    /// Prefetches what [`Self::key_of_size`] will read. The row need not exist.
    #[inline(always)]
    pub(super) fn prefetch_key(&self, row: u32, limbs: usize) {
        let start = row as usize * limbs;
        prefetch(&self.keys, start);
        // A key of several limbs may end in the next cache line.
        if limbs > 1 {
            prefetch(&self.keys, start + limbs - 1);
        }
    }

    /// Prefetches what [`Self::count`] will read. The row need not exist.
    #[inline]
    pub(super) fn prefetch_count(&self, row: u32) {
        self.totals.prefetch(row);
    }

    /// Whether a row is the first one with its context.
    #[inline]
    pub(crate) fn begins_context(&self, row: u32) -> bool {
        if row == 0 {
            return true;
        }
        let previous = self.key(row - 1);
        let key = self.key(row);
        let last = self.packing.limbs() - 1;

        // The context is all of a key except the lowest bits of its last limb.
        let differs_before_last_limb = !same_limbs(&previous[..last], key);
        let differs_in_last_limb = (previous[last] ^ key[last]) > self.packing.symbol_mask();
        // `||` would be a branch, which would often be mispredicted.
        differs_before_last_limb | differs_in_last_limb
    }

    /// The length of the longest phrase that both rows begin with.
    #[inline]
    pub(crate) fn shared_len(&self, row: u32, other_row: u32) -> usize {
        self.symbols(row)
            .zip(self.symbols(other_row))
            .take_while(|(symbol, other_symbol)| symbol == other_symbol)
            .count()
    }

    /// Whether a row has no padding.
    #[inline]
    pub(crate) fn has_no_padding(&self, row: u32) -> bool {
        // Padding never lies between tokens, so it is enough to look at the two ends.
        row >= self.rows_from_tokens().start && self.last_symbol(row) != PADDING
    }

    /// How often a row's run occurs.
    #[inline]
    pub(crate) fn count(&self, row: u32) -> u64 {
        self.totals.count(row)
    }

    /// The sum of the counts of these rows.
    #[inline]
    pub(crate) fn total(&self, rows: Range<u32>) -> u64 {
        self.totals.before(rows.end) - self.totals.before(rows.start)
    }

    /// Numbers the occurrences of the runs in `rows` from 0, row after row, and returns the row
    /// that has the `nth`. That has to be below their total. So a uniform `nth` draws a row by its
    /// count.
    #[inline]
    pub(crate) fn row_of_occurrence(&self, rows: Range<u32>, nth: u64) -> u32 {
        let occurrence = self.totals.before(rows.start) + nth;
        let later_rows = rows.start + 1..rows.end;
        let row_after = partition_point(later_rows, |row| self.totals.before(row) <= occurrence);
        row_after - 1
    }

    /// The number of rows that begin with a symbol below this one, which may be one past the
    /// highest.
    #[inline]
    pub(super) fn rows_below(&self, symbol: u32) -> u32 {
        self.first_rows[symbol as usize]
    }

    /// The rows that begin with a token, and not with padding. They may still end with padding.
    #[inline]
    pub(crate) fn rows_from_tokens(&self) -> Range<u32> {
        self.rows_below(PADDING + 1)..self.len()
    }

    pub(crate) fn memory_usage(&self) -> usize {
        heap_bytes(&self.keys) + self.totals.memory_usage() + heap_bytes(&self.first_rows)
    }

    /// Panics unless all that the rest of the crate relies on holds.
    #[cfg(test)]
    pub(crate) fn check(&self) {
        assert_eq!(self.keys.len(), self.len() as usize * self.packing.limbs());
        assert!(self.first_rows.is_sorted());
        assert_eq!(self.first_rows.last(), Some(&self.len()));
        let highest = self.first_rows.len() as u32 - 2;

        // The empty run sorts before any other.
        let mut previous_run = Vec::new();
        for row in 0..self.len() {
            let run: Vec<u32> = self.symbols(row).collect();
            assert!(previous_run < run);
            assert!(run.iter().all(|&symbol| symbol <= highest));

            let is_padding = run.iter().map(|&symbol| symbol == PADDING);
            assert_eq!(crate::vocabulary::misplaced_padding(is_padding), None);

            let rows_of_first_symbol = self.rows_below(run[0])..self.rows_below(run[0] + 1);
            assert!(rows_of_first_symbol.contains(&row));

            assert!(self.count(row) > 0);
            assert_eq!(self.count(row), self.total(row..row + 1));
            previous_run = run;
        }
    }
}

/// Makes [`Table::first_rows`].
fn find_first_rows(packing: &Packing, highest: u32, keys: &[u64]) -> Result<Vec<u32>, Shortage> {
    let mut first_rows: Vec<u32> = memory::zeroed(highest as usize + 2, Purpose::Runs)?;

    // The next symbol's rows start where a symbol's rows end. Its last row is the last to write
    // that.
    for (key, rows_so_far) in keys.chunks_exact(packing.limbs()).zip(1..) {
        let next_symbol = packing.first_symbol(key) as usize + 1;
        first_rows[next_symbol] = rows_so_far;
    }

    // A symbol that begins no row has written nothing. Its rows end where they start.
    for symbol in 1..first_rows.len() {
        first_rows[symbol] = first_rows[symbol].max(first_rows[symbol - 1]);
    }
    Ok(first_rows)
}
