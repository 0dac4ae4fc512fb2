//! Sorts strings by seven bytes at a time, so that comparisons follow no pointer.

use super::column::Strings;

const CHUNK: usize = 7;

/// A string's place in the sorted order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sorted {
    chunk: u64,
    pub(super) index: u32,
    /// Whether it equals the string before it.
    pub(super) is_repeat: bool,
}

/// `sort_equal` is given each group of equal strings, and may say which of them are no repeats.
pub(super) fn sorted(strings: &Strings, mut sort_equal: impl FnMut(&mut [Sorted])) -> Vec<Sorted> {
    let unsorted = |index| Sorted {
        chunk: 0,
        index,
        is_repeat: false,
    };
    let mut order: Vec<Sorted> = (0..strings.len()).map(unsorted).collect();
    let mut pending = vec![(0..order.len(), 0)];
    while let Some((range, depth)) = pending.pop() {
        let mut start = range.start;
        let group = &mut order[range];
        group
            .iter_mut()
            .for_each(|row| row.chunk = chunk(&strings.get(row.index)[depth..]));
        group.sort_unstable_by_key(|row| row.chunk);
        for tied in group.chunk_by_mut(|a, b| a.chunk == b.chunk) {
            match tied {
                [_] => {}
                [first, ..] if first.chunk as u8 > CHUNK as u8 => {
                    let shared = depth + CHUNK + shared_len(strings, tied, depth + CHUNK);
                    pending.push((start..start + tied.len(), shared));
                }
                _ => sort_equal(tied),
            }
            start += tied.len();
        }
    }
    order
}

/// How many more bytes all these strings share, so that a long common start is read only once.
fn shared_len(strings: &Strings, tied: &[Sorted], depth: usize) -> usize {
    let rest = |row: &Sorted| &strings.get(row.index)[depth..];
    let narrow = |shared: &[u8], row| {
        shared
            .iter()
            .zip(rest(row))
            .take_while(|(a, b)| a == b)
            .count()
    };
    let shared = tied[1..].iter().try_fold(rest(&tied[0]), |shared, row| {
        Some(&shared[..narrow(shared, row)]).filter(|shared| !shared.is_empty())
    });
    shared.map_or(0, <[u8]>::len)
}

/// The first seven bytes, and in the last byte how many there are, or 8 for more.
#[inline]
fn chunk(bytes: &[u8]) -> u64 {
    match bytes.first_chunk::<8>() {
        Some(first) => u64::from_be_bytes(*first) & !0xFF | 8,
        None => {
            let placed = |(at, &byte): (usize, &u8)| u64::from(byte) << (56 - 8 * at);
            bytes.iter().enumerate().map(placed).sum::<u64>() | bytes.len() as u64
        }
    }
}
