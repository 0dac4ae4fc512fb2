//! Finds how much of a text the corpus has.
//!
//! For each position in the text, take the phrase of up to k + 1 symbols from there, and find where
//! in the table it would be sorted. The table is in order, so no row has a longer start in common
//! with the phrase than one of the two on either side of that point. So one binary search is enough
//! for all lengths.

use std::ops::Range;

use super::key::{Key, with_key};
use super::table::Table;
use crate::vocabulary::UNKNOWN;

/// How many binary searches take their steps in turn, so that their cache misses overlap.
const GROUP: usize = 32;

/// For each position in the texts, one text after another, returns the length of the longest phrase
/// from there that some row begins with.
pub(crate) fn overlap<'a>(table: &Table, texts: impl Iterator<Item = &'a [u32]>) -> Vec<usize> {
    let mut phrases = Vec::new();
    for text in texts {
        push_phrases(text, table.k() + 1, &mut phrases);
    }

    let mut lens = Vec::with_capacity(phrases.len());
    for group in phrases.chunks(GROUP) {
        with_key!(table.packing(), K => push_overlaps::<K>(table, group, &mut lens));
    }
    lens
}

/// Appends the phrase from each position of a text. It has up to `longest` symbols, and stops
/// before an unknown token, which could not be packed. So the phrase at an unknown token is empty.
fn push_phrases<'a>(text: &'a [u32], longest: usize, phrases: &mut Vec<&'a [u32]>) {
    phrases.reserve(text.len());
    for stretch in text.split_inclusive(|&symbol| symbol == UNKNOWN) {
        let known = stretch.strip_suffix(&[UNKNOWN]).unwrap_or(stretch);
        for start in 0..stretch.len() {
            let end = known.len().min(start + longest);
            phrases.push(&known[start..end]);
        }
    }
}

/// Appends the overlap of each phrase of one group.
fn push_overlaps<K: Key>(table: &Table, phrases: &[&[u32]], lens: &mut Vec<usize>) {
    let mut searches: Vec<Search<K>> = phrases
        .iter()
        .map(|phrase| Search::new(table, phrase))
        .collect();

    // Each step prefetches the key for the search's next one, which comes after all the others'
    // steps.
    while !searches.iter().all(Search::is_done) {
        for search in &mut searches {
            if !search.is_done() {
                search.step(table);
            }
        }
    }

    for (phrase, search) in phrases.iter().zip(searches) {
        lens.push(longest_match_around(table, search.rows.start, phrase));
    }
}

/// A binary search for the first row whose key is not below that of a phrase.
struct Search<K> {
    key: K,
    /// The rows that have yet to be ruled out. Once it is empty, its start is the answer.
    rows: Range<u32>,
}

impl<K: Key> Search<K> {
    /// Starts among the rows that begin with the phrase's first symbol. If there are none, no row
    /// has anything in common with the phrase, and any answer will do.
    #[inline]
    fn new(table: &Table, phrase: &[u32]) -> Self {
        let rows = match phrase.first() {
            Some(&first) => table.rows_below(first)..table.rows_below(first + 1),
            None => 0..0,
        };
        let key = table.packing().pack(phrase.iter().copied()).key;
        Self { key, rows }
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    fn middle(&self) -> u32 {
        self.rows.start.midpoint(self.rows.end)
    }

    /// Halves the rows, and prefetches the key that the next step will compare.
    #[inline]
    fn step(&mut self, table: &Table) {
        let key = self.key.as_ref();
        let middle = self.middle();
        let is_middle_below = table.key_of_size(middle, key.len()) < key;
        // Assigning the whole range lets the compiler choose its ends without a branch.
        self.rows = if is_middle_below {
            middle + 1..self.rows.end
        } else {
            self.rows.start..middle
        };
        table.prefetch_key(self.middle(), key.len());
    }
}

/// How many first symbols `phrase` has in common with `row` or with the row before it, whichever
/// has more. Either row may lie outside the table.
#[inline]
fn longest_match_around(table: &Table, row: u32, phrase: &[u32]) -> usize {
    let neighbours = row.saturating_sub(1)..table.len().min(row + 1);
    let mut longest = 0;
    for neighbour in neighbours {
        let shared = table
            .symbols(neighbour)
            .zip(phrase)
            .take_while(|&(symbol, &wanted)| symbol == wanted)
            .count();
        longest = longest.max(shared);
    }
    longest
}
