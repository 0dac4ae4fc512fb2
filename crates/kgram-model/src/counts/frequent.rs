//! Picks the most frequent phrases without sorting them all.

use std::cmp::Reverse;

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
