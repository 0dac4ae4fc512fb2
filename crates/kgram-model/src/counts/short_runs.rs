//! Counts a whole run that fits two machine words.
//!
//! It takes so few instructions that the cache misses of a caller's successive lookups overlap.

use super::{RowIndex, Table};

pub(crate) struct ShortRuns<'t> {
    table: &'t Table,
    index: &'t RowIndex,
}

impl Table {
    /// For a phrase with this size hint, if it is a whole run, and the index of runs is built.
    #[inline(always)]
    pub(crate) fn short_runs(&self, len: (usize, Option<usize>)) -> Option<ShortRuns<'_>> {
        let (width, index) = (self.layout.width(), self.runs.built()?);
        (len == (width, Some(width)) && self.layout.words() <= 2)
            .then_some(ShortRuns { table: self, index })
    }
}

impl ShortRuns<'_> {
    /// `None` is an unknown token.
    #[inline(always)]
    pub(crate) fn count(&self, symbols: impl Iterator<Item = Option<u32>>) -> u64 {
        match self.table.layout.pack_short(symbols) {
            Some([_, key]) if self.table.layout.words() == 1 => self.count_key([key]),
            Some(key) => self.count_key(key),
            None => 0,
        }
    }

    #[inline(always)]
    fn count_key<const WORDS: usize>(&self, key: [u64; WORDS]) -> u64 {
        let keys = self.table.keys.as_chunks::<WORDS>().0;
        for row in self.index.candidates(self.index.hash(&key)) {
            if super::packing::same_key(&keys[row as usize], &key) {
                return self.table.count(row);
            }
        }
        0
    }
}
