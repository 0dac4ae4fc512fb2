//! How much of a text the corpus has.
//!
//! Of all rows, one of the two between which a phrase would be sorted has the most in common with it.

use std::ops::Range;

use super::key::{Key, with_key};
use super::table::Table;
use crate::vocabulary::UNKNOWN;

/// For each place in the texts, one after another, the length of the longest phrase from there.
pub(crate) fn overlap<'a>(table: &Table, texts: impl Iterator<Item = &'a [u32]>) -> Vec<usize> {
    /// So many binary searches go in step, so that their cache misses overlap.
    const GROUP: usize = 32;
    let phrases = texts
        .flat_map(|text| text.split_inclusive(|&symbol| symbol == UNKNOWN))
        .flat_map(|stretch| {
            let known = stretch.strip_suffix(&[UNKNOWN]).unwrap_or(stretch);
            (0..stretch.len())
                .map(move |start| &known[start..known.len().min(start + table.k() + 1)])
        });
    let (phrases, mut lens) = (Vec::from_iter(phrases), Vec::new());
    with_key!(table.packing(), K => phrases.chunks(GROUP).for_each(|group| search::<K>(table, group, &mut lens)));
    lens
}

fn search<K: Key>(table: &Table, phrases: &[&[u32]], lens: &mut Vec<usize>) {
    let start = |phrase: &&[u32]| {
        let rows = table
            .find(phrase.first().copied())
            .filter(|found| found.len == 1);
        (
            table.packing().pack::<K>(phrase.iter().copied()).key,
            rows.map_or(0..0, |found| found.rows()),
        )
    };
    let mut searches: Vec<(K, Range<u32>)> = phrases.iter().map(start).collect();
    while searches.iter().any(|(_, rows)| !rows.is_empty()) {
        for (key, rows) in searches.iter_mut().filter(|(_, rows)| !rows.is_empty()) {
            let (key, middle) = (key.as_ref(), rows.start.midpoint(rows.end));
            let is_before = table.key_of_size(middle, key.len()) < key;
            *rows = if is_before {
                middle + 1..rows.end
            } else {
                rows.start..middle
            };
            table.prefetch_key(rows.start.midpoint(rows.end), key.len());
        }
    }
    lens.extend(phrases.iter().zip(searches).map(|(phrase, (_, rows))| {
        let neighbours = rows.start.saturating_sub(1)..table.len().min(rows.start + 1);
        let shared = |row| {
            table
                .symbols(row)
                .zip(*phrase)
                .take_while(|(a, b)| a == *b)
                .count()
        };
        neighbours.map(shared).max().unwrap_or(0)
    }));
}
