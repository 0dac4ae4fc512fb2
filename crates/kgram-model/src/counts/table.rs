//! The distinct runs of k + 1 symbols, sorted, with running totals of their counts.
//!
//! A document is padded with k symbols at each end, so every place in it begins a run. The count of
//! any shorter phrase is then the total of the range of rows that begin with it.

use std::ops::Range;

use super::packing::{Packing, same_key};
use super::totals::Totals;
use crate::Error;
use crate::machine::{gallop, heap_bytes, partition_point, prefetch};
use crate::vocabulary::{PADDING, UNKNOWN};

#[derive(Debug)]
pub(crate) struct Table {
    packing: Packing,
    keys: Vec<u64>,
    totals: Totals,
    /// For each symbol, and one more, the first row that begins with no lower symbol.
    first_rows: Vec<u32>,
}

/// The rows, at least one unless the table is empty, that share their first `len` symbols.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PhraseRows {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) len: usize,
}

impl PhraseRows {
    pub(crate) fn rows(self) -> Range<u32> {
        self.start..self.end
    }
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

    /// The count of up to k + 1 symbols. That of none is the number of tokens.
    pub(crate) fn count_of(&self, symbols: impl IntoIterator<Item = u32>) -> u64 {
        match self.find(symbols) {
            Some(PhraseRows { len: 0, .. }) => self.total(self.unpadded_rows()),
            phrase => phrase.map_or(0, |phrase| self.total(phrase.rows())),
        }
    }

    pub(crate) fn empty_phrase(&self) -> PhraseRows {
        PhraseRows {
            start: 0,
            end: self.len(),
            len: 0,
        }
    }

    pub(crate) fn find(&self, symbols: impl IntoIterator<Item = u32>) -> Option<PhraseRows> {
        symbols
            .into_iter()
            .try_fold(self.empty_phrase(), |phrase, symbol| {
                self.extend(phrase, symbol)
            })
    }

    /// `phrase`, which is shorter than a run, and then `symbol`.
    #[inline]
    pub(crate) fn extend(&self, phrase: PhraseRows, symbol: u32) -> Option<PhraseRows> {
        let start = match phrase.len {
            _ if symbol == UNKNOWN => return None,
            0 => self.first_rows[symbol as usize],
            place => partition_point(phrase.rows(), |row| self.symbol(row, place) < symbol),
        };
        Some(self.extension_at(phrase, symbol, start)).filter(|longer| longer.start < longer.end)
    }

    /// Each token that follows `phrase`, which is shorter than a run, and the phrase with it.
    pub(crate) fn extensions(&self, phrase: PhraseRows) -> impl Iterator<Item = (u32, PhraseRows)> {
        let (mut start, mut symbol) = (phrase.start, PADDING);
        let next = move || {
            (start < phrase.end).then_some(())?;
            // The first symbols are known without a look at their rows, which lie far apart.
            while phrase.len == 0 && self.first_rows[symbol as usize + 1] <= start {
                symbol += 1;
            }
            if phrase.len > 0 {
                symbol = self.symbol(start, phrase.len);
            }
            let longer = self.extension_at(phrase, symbol, start);
            start = longer.end;
            Some((symbol, longer))
        };
        std::iter::from_fn(next).filter(|&(symbol, _)| symbol != PADDING)
    }

    /// The rows from `start` on that have `symbol` after `phrase`.
    #[inline]
    fn extension_at(&self, phrase: PhraseRows, symbol: u32, start: u32) -> PhraseRows {
        let end = match phrase.len {
            0 => self.first_rows[symbol as usize + 1],
            place => gallop(start..phrase.end, |row| self.symbol(row, place) == symbol),
        };
        PhraseRows {
            start,
            end,
            len: phrase.len + 1,
        }
    }

    /// How often padding follows `phrase`, which is shorter than a run.
    pub(crate) fn endings(&self, phrase: PhraseRows) -> u64 {
        self.total(self.extension_at(phrase, PADDING, phrase.start).rows())
    }

    /// Whether a token follows `phrase`, which is shorter than a run.
    pub(crate) fn is_followed(&self, phrase: PhraseRows) -> bool {
        phrase.start < phrase.end && self.symbol(phrase.end - 1, phrase.len) != PADDING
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

/// Takes distinct rows in ascending order.
pub(crate) struct TableBuilder {
    packing: Packing,
    highest: u32,
    keys: Vec<u64>,
    totals: Totals,
}

impl TableBuilder {
    pub(crate) fn new(k: usize, highest: u32) -> Self {
        let (packing, totals) = (Packing::new(k + 1, highest), Totals::with_capacity(0));
        Self {
            packing,
            highest,
            keys: Vec::new(),
            totals,
        }
    }

    pub(crate) fn packing(&self) -> &Packing {
        &self.packing
    }

    #[inline]
    pub(crate) fn push(&mut self, key: &[u64], count: u64) -> Result<(), Error> {
        self.keys.extend_from_slice(key);
        self.totals.push(count)
    }

    pub(crate) fn finish(self) -> Table {
        Table::new(self.packing, self.highest, self.keys, self.totals)
    }
}
