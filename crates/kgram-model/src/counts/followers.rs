//! Lists the tokens that follow a phrase, the most frequent first.
//!
//! The table has them in the order of their symbols, so they have to be sorted. Every token follows
//! the empty phrase, and most callers want only the first few. So a list can start from just those,
//! and sort the rest only if the caller reads on.
//!
//! If there is no memory for all followers, they are listed in several batches, each of which takes
//! a pass over them.

use super::frequent::{MostFrequent, rank};
use super::phrases::PhraseRows;
use super::table::Table;
use crate::memory::{self, Shortage};

/// A symbol, and how often it follows.
type Follower = (u32, u64);

/// The most frequent followers of a phrase, or of those that are still to be listed.
#[derive(Clone, Debug)]
pub(super) struct TopFollowers {
    /// By falling count.
    sorted: Vec<Follower>,
    /// How many followers the phrase has in all.
    all: usize,
}

impl TopFollowers {
    /// Up to `most` of the followers of `phrase`, which is shorter than a run. It takes fewer if
    /// so many do not fit into memory.
    pub(super) fn new(table: &Table, phrase: PhraseRows, most: usize) -> Self {
        Self::after(None, table, phrase, most)
    }

    /// As many followers of `phrase` as fit into memory.
    pub(super) fn all(table: &Table, phrase: PhraseRows) -> Self {
        Self::new(table, phrase, usize::MAX)
    }

    /// As [`Self::new`], among the followers that come after `previous` in the list.
    fn after(
        previous: Option<Follower>,
        table: &Table,
        phrase: PhraseRows,
        mut most: usize,
    ) -> Self {
        loop {
            match Self::try_after(previous, table, phrase, most) {
                Err(shortage) if most > 1 => {
                    // Twice as many are gathered as are wanted, so this asks for half the memory.
                    let refused = shortage.bytes / size_of::<Follower>();
                    most = (refused.min(most) / 4).max(1);
                }
                outcome => return memory::or_abort(outcome),
            }
        }
    }

    fn try_after(
        previous: Option<Follower>,
        table: &Table,
        phrase: PhraseRows,
        most: usize,
    ) -> Result<Self, Shortage> {
        let previous_rank = previous.map(|(symbol, count)| rank(symbol, count));
        let mut most_frequent = MostFrequent::new(most);
        let mut all = 0;
        for (symbol, longer) in table.extensions(phrase) {
            let count = table.total(longer.rows());
            if previous_rank.is_none_or(|previous| previous < rank(symbol, count)) {
                most_frequent.offer(symbol, count)?;
            }
            all += 1;
        }
        let sorted = most_frequent.finish();
        Ok(Self { sorted, all })
    }
}

/// Gives the symbol and the count of every follower of a phrase.
pub(super) struct Followers<'t> {
    table: &'t Table,
    phrase: PhraseRows,
    top: TopFollowers,
    /// The index in `top` of the next follower.
    next_index: usize,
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
            next_index: 0,
            given: 0,
        }
    }

    /// Replaces the batch, all of which has been given, by the one after it.
    #[cold]
    fn take_next_batch(&mut self) {
        let previous = self.top.sorted.last().copied();
        // The next batch may need the memory of this one.
        self.top.sorted = Vec::new();
        self.top = TopFollowers::after(previous, self.table, self.phrase, usize::MAX);
        self.next_index = 0;
    }
}

impl Iterator for Followers<'_> {
    type Item = (u32, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.given == self.top.all {
            return None;
        }
        if self.next_index == self.top.sorted.len() {
            self.take_next_batch();
        }
        let follower = self.top.sorted[self.next_index];
        self.next_index += 1;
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
