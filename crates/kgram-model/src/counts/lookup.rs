//! Answers how often phrases occur.
//!
//! A binary search in the table can count any phrase. A hash index counts a whole run much faster,
//! but building it takes a pass over the table, which a program with few queries should not pay
//! for. So the searches for whole runs are tallied, and the index is built once they have cost
//! about as much as it will. The answers are the same either way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::followers::{Followers, TopFollowers};
use super::index::RowIndex;
use super::key::{Key, with_key};
use super::packing::PackedPhrase;
use super::phrases::PhraseRows;
use super::table::Table;
use crate::Error;
use crate::machine::{Lazy, Threads};

/// About how many items of plain work, as [`Threads::all`] counts them, counting one phrase is.
pub(crate) const WORK_OF_A_COUNT: usize = 8;

/// About how many rows can be indexed in the time of one binary search.
const ROWS_PER_SEARCH: usize = 32;

/// How many of the empty phrase's followers are kept ready.
const KEPT_FOLLOWERS: usize = 100;

/// A table, and what speeds up the queries on it.
#[derive(Debug)]
pub(crate) struct Counts {
    table: Table,
    run_index: Lazy<RowIndex>,
    /// How many whole runs were asked for while there was no index.
    unindexed_lookups: AtomicUsize,
    /// The first followers of the empty phrase. Finding them takes a pass over all tokens.
    top_tokens: Lazy<TopFollowers>,
}

impl Counts {
    pub(crate) fn new(table: Table) -> Self {
        Self {
            table,
            run_index: Lazy::new(),
            unindexed_lookups: AtomicUsize::new(0),
            top_tokens: Lazy::new(),
        }
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// Checks that a phrase of so many tokens can be counted: it has from 1 to k + 1.
    #[inline]
    pub(crate) fn check_phrase_len(&self, tokens: usize) -> Result<(), Error> {
        let longest = self.table.k() + 1;
        if !(1..=longest).contains(&tokens) {
            return Err(Error::PhraseLength { tokens, longest });
        }
        Ok(())
    }

    /// How often a phrase occurs. Fails if it is empty or longer than a run.
    #[inline(always)]
    pub(crate) fn count(&self, symbols: impl Iterator<Item = u32>) -> Result<u64, Error> {
        with_key!(self.table.packing(), K => self.count_with::<K>(symbols))
    }

    /// [`Self::count`] for one type of key.
    #[inline(always)]
    fn count_with<K: Key>(&self, symbols: impl Iterator<Item = u32>) -> Result<u64, Error> {
        let phrase: PackedPhrase<K> = self.table.packing().pack(symbols);
        if let Some(index) = self.run_index.get()
            && index.covers(&phrase)
        {
            let row = index.find(&self.table, phrase.key.as_ref());
            return Ok(self.count_of_row(row));
        }
        self.count_without_index(phrase.key, phrase.len, phrase.is_known)
    }

    /// The slow path of [`Self::count`].
    ///
    /// It takes the fields of a [`PackedPhrase`] one by one. The struct would be passed through memory,
    /// and the compiler could then keep it there on the fast path too.
    #[inline]
    fn count_without_index(&self, key: impl Key, len: usize, is_known: bool) -> Result<u64, Error> {
        self.check_phrase_len(len)?;
        let is_whole_run = len > self.table.k();
        if is_whole_run {
            // A single query starts no threads.
            self.announce_runs(1, |_| Threads::Caller);
        }
        Ok(self.count_by_search(PackedPhrase { key, len, is_known }))
    }

    /// Counts a phrase of a valid length by binary search. It is kept out of line, so that the
    /// loops which use the index stay small.
    #[inline(never)]
    fn count_by_search(&self, phrase: PackedPhrase<impl Key>) -> u64 {
        if !phrase.is_known {
            return 0;
        }
        let packing = self.table.packing();
        let symbols = (0..phrase.len).map(|place| packing.symbol(phrase.key.as_ref(), place));
        self.table.count_phrase(symbols)
    }

    /// The count of a run, given what the index found for it.
    #[inline]
    fn count_of_row(&self, row: Option<u32>) -> u64 {
        match row {
            Some(row) => self.table.count(row),
            None => 0,
        }
    }

    /// Writes the count of each phrase into `counts`, which has one entry for each.
    ///
    /// This neither checks their lengths nor builds the index. [`Self::announce_phrases`] does both,
    /// once for a whole batch, before its parts come here on their several threads.
    #[inline]
    pub(crate) fn count_each<P: Iterator<Item = u32>>(
        &self,
        phrases: impl Iterator<Item = P>,
        counts: &mut [u64],
    ) {
        let Some(index) = self.run_index.get() else {
            for (phrase, count) in phrases.zip(counts) {
                *count = self.table.count_phrase(phrase);
            }
            return;
        };
        with_key!(self.table.packing(), K => self.count_each_with::<K, P>(index, phrases, counts));
    }

    /// [`Self::count_each`] through the index, for one type of key.
    #[inline]
    fn count_each_with<K: Key, P: Iterator<Item = u32>>(
        &self,
        index: &RowIndex,
        phrases: impl Iterator<Item = P>,
        counts: &mut [u64],
    ) {
        let table = &self.table;
        let packed = phrases.map(|symbols| table.packing().pack::<K>(symbols));
        let found = index.find_each(table, packed, |row| table.prefetch_count(row));
        for (number, (phrase, row)) in found.enumerate() {
            counts[number] = if index.covers(&phrase) {
                self.count_of_row(row)
            } else {
                self.count_by_search(phrase)
            };
        }
    }

    /// Gets ready for a batch of phrases of these lengths. It checks the lengths, builds the index
    /// if the batch pays for it, and returns the threads that the batch is worth.
    pub(crate) fn announce_phrases(
        &self,
        lens: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Threads, Error> {
        let phrases = lens.len();
        let mut whole_runs = 0;
        for len in lens {
            self.check_phrase_len(len)?;
            whole_runs += usize::from(len > self.table.k());
        }
        self.announce_runs(whole_runs, Threads::all);
        Ok(Threads::all(WORK_OF_A_COUNT * phrases))
    }

    /// Notes that so many whole runs are about to be counted, and builds the index if it is due.
    ///
    /// Only then is `threads_for` asked which threads may index so many rows, since that can start
    /// a pool.
    pub(crate) fn announce_runs(&self, runs: usize, threads_for: impl FnOnce(usize) -> Threads) {
        if self.run_index.get().is_some() {
            return;
        }
        let earlier_lookups = self.unindexed_lookups.fetch_add(runs, Relaxed);
        let rows = self.table.len() as usize;
        if earlier_lookups + runs > rows / ROWS_PER_SEARCH {
            self.build_run_index(threads_for(rows));
        }
    }

    /// Each symbol that follows a phrase, which is shorter than a run, and how often it does. The
    /// most frequent comes first, and equally frequent ones ascend.
    pub(crate) fn followers(
        &self,
        phrase: PhraseRows,
    ) -> impl ExactSizeIterator<Item = (u32, u64)> {
        let top = if phrase.len == 0 {
            self.top_tokens().clone()
        } else {
            TopFollowers::all(&self.table, phrase)
        };
        Followers::new(&self.table, phrase, top)
    }

    /// Builds all that a query would build on first use.
    pub(crate) fn prepare(&self, threads: Threads) {
        self.build_run_index(threads);
        self.top_tokens();
    }

    fn build_run_index(&self, threads: Threads) {
        let build = |threads| RowIndex::of_runs(threads, &self.table);
        if self.run_index.get_or_try(threads, build).is_err() {
            // Binary searches give the same counts. It takes as many again to earn another try.
            self.unindexed_lookups.store(0, Relaxed);
        }
    }

    fn top_tokens(&self) -> &TopFollowers {
        self.top_tokens.get_or_build(Threads::Caller, |_| {
            TopFollowers::new(&self.table, self.table.empty_phrase(), KEPT_FOLLOWERS)
        })
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let run_index = self.run_index.get().map_or(0, RowIndex::memory_usage);
        self.table.memory_usage() + run_index
    }
}
