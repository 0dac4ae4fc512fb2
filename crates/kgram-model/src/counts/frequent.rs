//! Picks the most frequent phrases without sorting them all.

use std::cmp::Reverse;

use super::table::Table;
use crate::machine::gallop;
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::PADDING;

/// Returns up to `most` phrases of `len` tokens, each as its first row and its count. The most
/// frequent comes first, and equally frequent ones ascend.
pub(crate) fn most_frequent_phrases(
    table: &Table,
    len: usize,
    most: usize,
) -> Result<Vec<(u32, u64)>, Shortage> {
    let mut most_frequent = MostFrequent::new(most);
    let mut start = table.rows_from_tokens().start;
    while start < table.len() {
        let end = end_of_phrase(table, start, len);
        // Near the end of a document, a run has too few tokens to hold a phrase of this length.
        let is_all_tokens = table.symbol(start, len - 1) != PADDING;
        if is_all_tokens {
            most_frequent.offer(start, table.total(start..end))?;
        }
        start = end;
    }
    Ok(most_frequent.finish())
}

/// The first row after `row` that does not begin with the same `len` symbols.
#[inline]
fn end_of_phrase(table: &Table, row: u32, len: usize) -> u32 {
    // No two rows have the same whole run.
    if len > table.k() {
        return row + 1;
    }
    let later_rows = row + 1..table.len();
    gallop(later_rows, |later| table.shared_len(row, later) >= len)
}

/// A key that is lower for the item that comes first.
#[inline]
pub(super) fn rank(item: u32, count: u64) -> (Reverse<u64>, u32) {
    (Reverse(count), item)
}

/// Keeps the most frequent of the items that it is offered. An item is a row or a symbol.
///
/// It gathers up to about twice as many as are wanted, and then drops the less frequent half. So
/// each sort is paid for by as many new items as it keeps, and most items are turned away by one
/// comparison.
pub(super) struct MostFrequent {
    /// How many are wanted.
    most: usize,
    /// Each item that may still be among those, with its count.
    kept: Vec<(u32, u64)>,
    /// An item with no higher count than this is behind `most` others already.
    count_to_beat: u64,
}

impl MostFrequent {
    pub(super) fn new(most: usize) -> Self {
        Self {
            most,
            kept: Vec::new(),
            count_to_beat: 0,
        }
    }

    /// Of two items with the same count, the lower ranks first. Items have to ascend.
    #[inline]
    pub(super) fn offer(&mut self, item: u32, count: u64) -> Result<(), Shortage> {
        if count <= self.count_to_beat {
            return Ok(());
        }
        memory::push(&mut self.kept, (item, count), Purpose::Phrases)?;

        // `most` may be `usize::MAX`, so it cannot be doubled.
        if self.kept.len() / 2 > self.most {
            self.sort_and_cut();
            self.count_to_beat = match self.kept.last() {
                Some(&(_, least_count)) => least_count,
                // None are wanted.
                None => u64::MAX,
            };
        }
        Ok(())
    }

    /// Returns the most frequent items with their counts, by falling count.
    pub(super) fn finish(mut self) -> Vec<(u32, u64)> {
        self.sort_and_cut();
        self.kept
    }

    fn sort_and_cut(&mut self) {
        // A stable sort would need memory, and abort without it.
        self.kept
            .sort_unstable_by_key(|&(item, count)| rank(item, count));
        self.kept.truncate(self.most);
    }
}
