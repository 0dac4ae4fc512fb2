//! Finds the rows of a phrase.

use std::ops::Range;

use super::table::Table;
use crate::machine::{gallop, partition_point};
use crate::vocabulary::{PADDING, UNKNOWN};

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
}
