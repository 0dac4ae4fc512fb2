//! The distinct runs of k + 1 symbols, sorted, with running totals of their counts.
//!
//! A document is padded with k symbols at each end, so every place in it begins a run. The count of
//! any shorter phrase is then the total of the range of rows that begin with it.

mod build;
mod counting;
mod index;
mod packing;
mod short_runs;
mod totals;

use std::ops::Range;

pub(crate) use build::TableBuilder;
pub(crate) use index::{BATCH, RowIndex};
use packing::Layout;
pub(crate) use packing::copy_key;
use totals::Totals;

use crate::machine::on_demand::OnDemand;
use crate::machine::prefetch::prefetch;
use crate::machine::threads::under_lock;
use crate::vocabulary::PADDING;

pub(crate) const MAX_ROWS: u64 = 4_000_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) layout: Layout,
    keys: Vec<u64>,
    totals: Totals,
    /// For each symbol, and one more, the first row that begins with no lower symbol.
    first_rows: Vec<u32>,
    runs: OnDemand<RowIndex>,
    /// Whether it is known to hold whole documents.
    pub(crate) is_from_text: bool,
}

/// The rows, at least one unless the table is empty, that share their first `len` symbols.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Phrase {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) len: usize,
}

impl Phrase {
    pub(crate) fn rows(self) -> Range<u32> {
        self.start..self.end
    }
}

impl Table {
    #[inline]
    pub(crate) fn k(&self) -> usize {
        self.layout.width() - 1
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.totals.rows() as u32
    }

    #[inline]
    pub(crate) fn key(&self, row: u32) -> &[u64] {
        let words = self.layout.words();
        &self.keys[row as usize * words..][..words]
    }

    #[inline]
    pub(crate) fn symbol(&self, row: u32, place: usize) -> u32 {
        self.layout.symbol(self.key(row), place)
    }

    #[inline]
    pub(crate) fn last_symbol(&self, row: u32) -> u32 {
        (self.keys[(row as usize + 1) * self.layout.words() - 1] & self.layout.symbol_mask()) as u32
    }

    #[inline]
    pub(crate) fn prefetch(&self, row: u32) {
        let words = self.layout.words();
        prefetch(&self.keys, row as usize * words);
        prefetch(&self.keys, row as usize * words + words - 1);
    }

    /// Whether two rows differ at most in their last symbol.
    #[inline]
    pub(crate) fn shares_context(&self, a: u32, b: u32) -> bool {
        let (a, b, last) = (self.key(a), self.key(b), self.layout.words() - 1);
        packing::same_key(&a[..last], b) & (a[last] ^ b[last] <= self.layout.symbol_mask())
    }

    pub(crate) fn symbols(&self, row: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.layout.width()).map(move |place| self.symbol(row, place))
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
        partition_point(rows.start + 1..rows.end, |row| self.totals.before(row) <= wanted) - 1
    }

    /// The rows that begin with a token, and not with padding.
    pub(crate) fn unpadded_rows(&self) -> Range<u32> {
        self.first_rows[1]..self.len()
    }

    /// The count of up to k + 1 symbols.
    #[inline]
    pub(crate) fn count_of(&self, symbols: &[u32]) -> u64 {
        if symbols.len() == self.layout.width()
            && let Some(runs) = self
                .runs
                .get(self.len() as usize, || under_lock(self.len(), || RowIndex::of_runs(self)))
        {
            let row = runs.find(self, &self.layout.pack(symbols.iter().copied()));
            return row.map_or(0, |row| self.count(row));
        }
        self.count_by_search(symbols)
    }

    fn count_by_search(&self, symbols: &[u32]) -> u64 {
        let rows = if symbols.is_empty() {
            Some(self.unpadded_rows())
        } else {
            self.find(symbols).map(Phrase::rows)
        };
        rows.map_or(0, |rows| self.total(rows))
    }

    pub(crate) fn find(&self, symbols: &[u32]) -> Option<Phrase> {
        let all = Phrase { start: 0, end: self.len(), len: 0 };
        symbols.iter().try_fold(all, |phrase, &symbol| self.extend(phrase, symbol))
    }

    /// `phrase`, which is shorter than a run, and then `symbol`.
    #[inline]
    pub(crate) fn extend(&self, phrase: Phrase, symbol: u32) -> Option<Phrase> {
        let (start, end) = if phrase.len == 0 {
            (self.first_rows[symbol as usize], self.first_rows[symbol as usize + 1])
        } else {
            let start = partition_point(phrase.rows(), |row| self.symbol(row, phrase.len) < symbol);
            (start, gallop(start..phrase.end, |row| self.symbol(row, phrase.len) == symbol))
        };
        (start < end).then_some(Phrase { start, end, len: phrase.len + 1 })
    }

    /// Each token that follows `phrase`, which is shorter than a run, and the phrase with it.
    pub(crate) fn extensions(&self, phrase: Phrase) -> impl Iterator<Item = (u32, Phrase)> {
        let mut end = phrase.start;
        let next = move || {
            let start = (end < phrase.end).then_some(end)?;
            let symbol = self.symbol(start, phrase.len);
            end = gallop(start + 1..phrase.end, |row| self.symbol(row, phrase.len) == symbol);
            Some((symbol, Phrase { start, end, len: phrase.len + 1 }))
        };
        std::iter::from_fn(next).filter(|&(symbol, _)| symbol != PADDING)
    }

    /// Whether a token follows `phrase`, which is shorter than a run.
    pub(crate) fn is_followed(&self, phrase: Phrase) -> bool {
        phrase.start < phrase.end && self.symbol(phrase.end - 1, phrase.len) != PADDING
    }
}

/// Where a run has padding that is neither before nor after its tokens.
pub(crate) fn misplaced_padding(
    mut is_padding: impl Iterator<Item = bool> + Clone,
) -> Option<usize> {
    let Some(first_token) = is_padding.position(|padding| !padding) else { return Some(0) };
    let tokens_after = is_padding.position(|padding| padding)?;
    is_padding.any(|padding| !padding).then_some(first_token + tokens_after + 1)
}

/// The first of `range` for which `is_before` does not hold.
#[inline]
pub(crate) fn partition_point(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut base, mut len) = (range.start, range.len() as u32);
    while len > 1 {
        base = std::hint::select_unpredictable(is_before(base + len / 2), base + len / 2, base);
        len -= len / 2;
    }
    base + u32::from(len == 1 && is_before(base))
}

/// As [`partition_point`], for an answer near the start.
#[inline]
fn gallop(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut start, mut step) = (range.start, 1);
    while step <= range.end - start && is_before(start + step - 1) {
        start += step;
        step = step.saturating_mul(2);
    }
    partition_point(start..range.end.min(start.saturating_add(step - 1)), is_before)
}
