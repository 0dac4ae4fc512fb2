//! Finds the rows of a phrase by binary search.
//!
//! The rows that begin with a phrase are one range of the table. Within it they are sorted by the
//! symbol that comes next, with padding first. So a search starts from the whole table, which is
//! the range of the empty phrase, and narrows it by one symbol at a time.

use std::ops::Range;

use super::table::Table;
use crate::machine::{gallop, partition_point};
use crate::vocabulary::{PADDING, UNKNOWN};

/// The rows that begin with some phrase. A search that finds a phrase gives at least one row,
/// unless the table is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PhraseRows {
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The number of symbols in the phrase.
    pub(crate) len: usize,
}

impl PhraseRows {
    pub(crate) fn rows(self) -> Range<u32> {
        self.start..self.end
    }
}

impl Table {
    /// How often a phrase of up to k + 1 symbols occurs. The empty phrase occurs once for each
    /// token.
    pub(crate) fn count_phrase(&self, symbols: impl IntoIterator<Item = u32>) -> u64 {
        let Some(phrase) = self.find(symbols) else {
            return 0;
        };
        if phrase.len == 0 {
            return self.total(self.rows_from_tokens());
        }
        self.total(phrase.rows())
    }

    /// The rows of the phrase with no symbols, which are all rows.
    pub(crate) fn empty_phrase(&self) -> PhraseRows {
        PhraseRows {
            start: 0,
            end: self.len(),
            len: 0,
        }
    }

    /// The rows of a phrase of up to k + 1 symbols, or `None` if no row begins with it.
    pub(crate) fn find(&self, symbols: impl IntoIterator<Item = u32>) -> Option<PhraseRows> {
        let mut phrase = self.empty_phrase();
        for symbol in symbols {
            phrase = self.extend(phrase, symbol)?;
        }
        Some(phrase)
    }

    /// The rows that go on with `symbol` after `phrase`, which is shorter than a run. Returns
    /// `None` if there are none.
    #[inline]
    pub(crate) fn extend(&self, phrase: PhraseRows, symbol: u32) -> Option<PhraseRows> {
        if symbol == UNKNOWN {
            return None;
        }
        let start = if phrase.len == 0 {
            self.rows_below(symbol)
        } else {
            partition_point(phrase.rows(), |row| self.symbol(row, phrase.len) < symbol)
        };
        let longer = self.extension_from(start, phrase, symbol);
        if longer.rows().is_empty() {
            return None;
        }
        Some(longer)
    }

    /// Each token that follows `phrase`, which is shorter than a run, in ascending order. Each
    /// comes with the rows of the phrase that it extends `phrase` to.
    pub(crate) fn extensions(&self, phrase: PhraseRows) -> impl Iterator<Item = (u32, PhraseRows)> {
        Extensions {
            table: self,
            phrase,
            next_row: phrase.start,
            symbol: PADDING,
        }
    }

    /// How often `phrase`, which is shorter than a run, ends a document.
    pub(crate) fn endings(&self, phrase: PhraseRows) -> u64 {
        // The rows in which padding follows the phrase are its first ones.
        let padded = self.extension_from(phrase.start, phrase, PADDING);
        self.total(padded.rows())
    }

    /// Whether a token ever follows `phrase`, which is shorter than a run.
    pub(crate) fn is_followed(&self, phrase: PhraseRows) -> bool {
        if phrase.rows().is_empty() {
            return false;
        }
        // Padding sorts first, so if any row goes on with a token, the last one does.
        self.symbol(phrase.end - 1, phrase.len) != PADDING
    }

    /// The rows that go on with `symbol` after `phrase`, given where they start. There may be none.
    #[inline]
    fn extension_from(&self, start: u32, phrase: PhraseRows, symbol: u32) -> PhraseRows {
        let end = if phrase.len == 0 {
            self.rows_below(symbol + 1)
        } else {
            // Most extensions have few rows, so look for the end near the start.
            let has_symbol = |row| self.symbol(row, phrase.len) == symbol;
            gallop(start..phrase.end, has_symbol)
        };
        PhraseRows {
            start,
            end,
            len: phrase.len + 1,
        }
    }
}

/// See [`Table::extensions`].
struct Extensions<'t> {
    table: &'t Table,
    phrase: PhraseRows,
    /// The first row of the phrase that no extension has covered yet.
    next_row: u32,
    /// The symbol of the latest extension.
    symbol: u32,
}

impl Extensions<'_> {
    /// The symbol that follows the phrase in [`Self::next_row`].
    #[inline]
    fn next_symbol(&self) -> u32 {
        if self.phrase.len > 0 {
            return self.table.symbol(self.next_row, self.phrase.len);
        }
        // The first rows of the symbols lie far apart, so reading each would be a cache miss. The
        // numbers of those rows lie together, and tell as well which symbol a row begins with.
        let mut symbol = self.symbol;
        while self.table.rows_below(symbol + 1) <= self.next_row {
            symbol += 1;
        }
        symbol
    }
}

impl Iterator for Extensions<'_> {
    type Item = (u32, PhraseRows);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let table = self.table;
        while self.next_row < self.phrase.end {
            self.symbol = self.next_symbol();
            let longer = table.extension_from(self.next_row, self.phrase, self.symbol);
            self.next_row = longer.end;
            if self.symbol != PADDING {
                return Some((self.symbol, longer));
            }
        }
        None
    }
}
