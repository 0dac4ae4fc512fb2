//! Lists the tokens that follow a phrase, the most frequent first.
//!
//! The table has them in the order of their symbols, so they have to be sorted. Every token follows
//! the empty phrase, and most callers want only the first few. So a list can start from just those,
//! and sort the rest only if the caller reads on.

use super::frequent::MostFrequent;
use super::phrases::PhraseRows;
use super::table::Table;

/// The most frequent followers of a phrase.
#[derive(Clone, Debug)]
pub(super) struct TopFollowers {
    /// The symbol and the count of each, by falling count.
    sorted: Vec<(u32, u64)>,
    /// How many followers the phrase has in all.
    all: usize,
}

impl TopFollowers {
    /// Up to `most` of the followers of `phrase`, which is shorter than a run.
    pub(super) fn new(table: &Table, phrase: PhraseRows, most: usize) -> Self {
        let mut most_frequent = MostFrequent::new(most);
        let mut all = 0;
        for (symbol, longer) in table.extensions(phrase) {
            most_frequent.offer(symbol, table.total(longer.rows()));
            all += 1;
        }
        let sorted = most_frequent.finish();
        Self { sorted, all }
    }

    /// Every follower of `phrase`.
    pub(super) fn all(table: &Table, phrase: PhraseRows) -> Self {
        Self::new(table, phrase, usize::MAX)
    }
}

/// Gives the symbol and the count of every follower of a phrase.
pub(super) struct Followers<'t> {
    table: &'t Table,
    phrase: PhraseRows,
    top: TopFollowers,
    /// How many followers have been given.
    given: usize,
}

impl<'t> Followers<'t> {
    /// `top` has to be of the same phrase.
    pub(super) fn new(table: &'t Table, phrase: PhraseRows, top: TopFollowers) -> Self {
        Self {
            table,
            phrase,
            top,
            given: 0,
        }
    }
}

impl Iterator for Followers<'_> {
    type Item = (u32, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.given == self.top.all {
            return None;
        }
        if self.given == self.top.sorted.len() {
            // The full list begins with those that were given, so it goes on at the same index.
            self.top = TopFollowers::all(self.table, self.phrase);
        }
        let follower = self.top.sorted[self.given];
        self.given += 1;
        Some(follower)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.top.all - self.given;
        (left, Some(left))
    }
}

impl ExactSizeIterator for Followers<'_> {}
