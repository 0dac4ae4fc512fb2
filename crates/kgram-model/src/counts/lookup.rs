//! Answers how often phrases occur.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::frequent::most_frequent;
use super::index::RowIndex;
use super::key::{Key, with_key};
use super::packing::Packed;
use super::phrases::PhraseRows;
use super::table::Table;
use crate::Error;
use crate::machine::{Lazy, Threads};

/// About how many rows can be indexed in the time of one binary search.
const ROWS_PER_SEARCH: usize = 32;

/// A table, and an index of its whole runs once the searches without one have cost about as much.
#[derive(Debug)]
pub(crate) struct Counts {
    table: Table,
    runs: Lazy<RowIndex>,
    searches: AtomicUsize,
    /// Those of the empty phrase, which take a pass over all tokens.
    first_followers: Lazy<FirstFollowers>,
}

/// The most frequent few of a phrase's followers, and the number of all.
type FirstFollowers = (Vec<(u32, u64)>, usize);

impl Counts {
    pub(crate) fn new(table: Table) -> Self {
        Self {
            table,
            runs: Lazy::new(),
            searches: AtomicUsize::new(0),
            first_followers: Lazy::new(),
        }
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    #[inline]
    pub(crate) fn check_len(&self, tokens: usize) -> Result<(), Error> {
        let longest = self.table.k() + 1;
        if (1..=longest).contains(&tokens) {
            Ok(())
        } else {
            Err(Error::PhraseLength { tokens, longest })
        }
    }

    #[inline(always)]
    pub(crate) fn count(&self, symbols: impl Iterator<Item = u32>) -> Result<u64, Error> {
        with_key!(self.table.packing(), K => {
            let phrase: Packed<K> = self.table.packing().pack(symbols);
            match self.runs.get().filter(|runs| runs.covers(&phrase)) {
                Some(runs) => Ok(self.count_row(runs.find(&self.table, phrase.key.as_ref()))),
                None => self.count_unindexed(phrase.key, phrase.len, phrase.is_known),
            }
        })
    }

    /// As [`Self::count`] for each phrase, after [`Self::expect_phrases`].
    #[inline]
    pub(crate) fn count_each<P: Iterator<Item = u32>>(
        &self,
        phrases: impl Iterator<Item = P>,
        counts: &mut [u64],
    ) {
        let table = &self.table;
        let Some(runs) = self.runs.get() else {
            return phrases
                .zip(counts)
                .for_each(|(phrase, count)| *count = table.count_of(phrase));
        };
        with_key!(table.packing(), K => {
            let phrases = phrases.map(|phrase| table.packing().pack::<K>(phrase));
            let found = runs.find_each(table, phrases, |row| table.prefetch_count(row));
            found.enumerate().for_each(|(at, (phrase, row))| {
                counts[at] = if runs.covers(&phrase) { self.count_row(row) } else { self.search(phrase) };
            });
        })
    }

    /// Checks the lengths of a batch, builds the index if that is due, and says who is to count.
    pub(crate) fn expect_phrases(
        &self,
        lens: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Threads, Error> {
        let (phrases, mut runs) = (lens.len(), 0);
        for len in lens {
            self.check_len(len)?;
            runs += usize::from(len > self.table.k());
        }
        self.expect_runs(runs, Threads::all);
        Ok(Threads::all(8 * phrases))
    }

    /// Notes that so many whole runs are asked for, and builds their index if it is due.
    pub(crate) fn expect_runs(&self, runs: usize, threads: impl FnOnce(usize) -> Threads) {
        let rows = self.table.len() as usize;
        if self.runs.get().is_none()
            && self.searches.fetch_add(runs, Relaxed) + runs > rows / ROWS_PER_SEARCH
        {
            self.index_runs(threads(rows));
        }
    }

    /// The symbols after a phrase with their counts, the most frequent first.
    pub(crate) fn followers(
        &self,
        phrase: PhraseRows,
    ) -> impl ExactSizeIterator<Item = (u32, u64)> {
        const FEW: usize = 100;
        let counted = move || {
            let extensions = self.table.extensions(phrase);
            extensions.map(|(symbol, longer)| (symbol, self.table.total(longer.rows())))
        };
        let first = |_| {
            let mut len = 0;
            (most_frequent(counted().inspect(|_| len += 1), FEW), len)
        };
        let (mut sorted, len) = match phrase.len {
            0 => self
                .first_followers
                .get_or_build(Threads::Caller, first)
                .clone(),
            _ => {
                let all = most_frequent(counted(), usize::MAX);
                let len = all.len();
                (all, len)
            }
        };
        (0..len).map(move |at| {
            if at == sorted.len() {
                sorted = most_frequent(counted(), usize::MAX);
            }
            sorted[at]
        })
    }

    pub(crate) fn prepare(&self, threads: Threads) {
        self.index_runs(threads);
        _ = self.followers(self.table.empty_phrase());
    }

    fn index_runs(&self, threads: Threads) {
        self.runs
            .get_or_build(threads, |threads| RowIndex::of_runs(threads, &self.table));
    }

    pub(crate) fn memory_usage(&self) -> usize {
        self.table.memory_usage() + self.runs.get().map_or(0, RowIndex::memory_usage)
    }

    #[inline]
    fn count_row(&self, row: Option<u32>) -> u64 {
        row.map_or(0, |row| self.table.count(row))
    }

    #[inline]
    fn count_unindexed(&self, key: impl Key, len: usize, is_known: bool) -> Result<u64, Error> {
        self.check_len(len)?;
        if len > self.table.k() {
            self.expect_runs(1, |_| Threads::Caller);
        }
        Ok(self.search(Packed { key, len, is_known }))
    }

    #[inline(never)]
    fn search(&self, Packed { key, len, is_known }: Packed<impl Key>) -> u64 {
        let symbols = (0..len).map(|place| self.table.packing().symbol(key.as_ref(), place));
        if is_known {
            self.table.count_of(symbols)
        } else {
            0
        }
    }
}
