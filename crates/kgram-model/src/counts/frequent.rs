//! Picks the most frequent phrases without sorting them all.

use std::cmp::Reverse;

use super::table::Table;
use crate::machine::gallop;
use crate::vocabulary::PADDING;

/// The `most` most frequent phrases of `len` tokens: the first row of each, and its count.
pub(crate) fn most_frequent_phrases(table: &Table, len: usize, most: usize) -> Vec<(u32, u64)> {
    let mut rows = table.unpadded_rows();
    let phrases = std::iter::from_fn(|| {
        let first = rows.next()?;
        if len <= table.k() {
            rows.start = gallop(rows.clone(), |row| table.shared_len(first, row) >= len);
        }
        Some((first, table.total(first..rows.start)))
    });
    most_frequent(
        phrases.filter(|&(row, _)| table.symbol(row, len - 1) != PADDING),
        most,
    )
}

/// The first `most` pairs by falling count. They come in ascending order, which equal counts keep.
pub(super) fn most_frequent(
    pairs: impl Iterator<Item = (u32, u64)>,
    most: usize,
) -> Vec<(u32, u64)> {
    let (mut kept, mut to_beat) = (Vec::new(), 0);
    let cut = |kept: &mut Vec<(u32, u64)>| {
        kept.sort_by_key(|&(_, count)| Reverse(count));
        kept.truncate(most);
    };
    pairs.for_each(|pair| {
        if pair.1 > to_beat {
            kept.push(pair);
            if kept.len() / 2 > most {
                cut(&mut kept);
                to_beat = kept.last().map_or(u64::MAX, |last| last.1);
            }
        }
    });
    cut(&mut kept);
    kept
}
