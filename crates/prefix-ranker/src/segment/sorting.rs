//! Sorts strings by seven bytes at a time, so that comparisons follow no pointer.
//!
//! Each string's next seven bytes are copied into an integer, its *chunk*, and the integers are
//! sorted. Strings whose chunks tie are sorted again among themselves, by the bytes that follow.

use std::ops::Range;

use super::strings::Strings;
use crate::memory::{self, NoMemory};

/// What the arrays of a sort are called if one does not fit into the memory.
pub(super) const SORTING: &str = "sorting the entries";

/// How many bytes of a string a chunk holds. Its eighth and lowest byte is a length.
const CHUNK_BYTES: usize = 7;
/// The length in a chunk whose string goes on after it.
const GOES_ON: u8 = 8;

/// A string in the order that is being made.
#[derive(Clone, Copy, Debug)]
pub(super) struct SortItem {
    chunk: u64,
    /// Which of the strings it is.
    pub(super) index: u32,
    /// For the caller to set, if this is to be joined with the item before it.
    pub(super) is_repeat: bool,
}

/// Items that have yet to be sorted among themselves.
struct Group {
    positions: Range<usize>,
    /// How many bytes all their strings are known to share.
    depth: usize,
}

/// Returns the order of some strings. `sort_equal` is given each run of two or more equal ones.
pub(super) fn sorted_order(
    strings: &Strings,
    mut sort_equal: impl FnMut(&mut [SortItem]),
) -> Result<Vec<SortItem>, NoMemory> {
    let mut order = memory::with_capacity(strings.len() as usize, SORTING)?;
    order.extend((0..strings.len()).map(|index| SortItem {
        chunk: 0,
        index,
        is_repeat: false,
    }));

    let mut pending = vec![Group {
        positions: 0..order.len(),
        depth: 0,
    }];
    while let Some(Group { positions, depth }) = pending.pop() {
        let mut start = positions.start;
        let items = &mut order[positions];
        for item in items.iter_mut() {
            item.chunk = chunk(&strings.get(item.index)[depth..]);
        }
        items.sort_unstable_by_key(|item| item.chunk);

        for tied in items.chunk_by_mut(|one, next| one.chunk == next.chunk) {
            let end = start + tied.len();
            let strings_go_on = tied[0].chunk as u8 == GOES_ON;
            if tied.len() > 1 && strings_go_on {
                let after_chunk = depth + CHUNK_BYTES;
                memory::reserve(&mut pending, 1, SORTING)?;
                pending.push(Group {
                    positions: start..end,
                    depth: after_chunk + shared_len(strings, tied, after_chunk),
                });
            } else if tied.len() > 1 {
                sort_equal(tied);
            }
            start = end;
        }
    }
    Ok(order)
}

/// Returns how many bytes all these strings share from `depth` on. Passing over those saves a round
/// of sorting for every seven bytes of a long common start.
fn shared_len(strings: &Strings, items: &[SortItem], depth: usize) -> usize {
    let mut shared = &strings.get(items[0].index)[depth..];
    for item in &items[1..] {
        let rest = &strings.get(item.index)[depth..];
        shared = &shared[..common_prefix_len(shared, rest)];
        if shared.is_empty() {
            break;
        }
    }
    shared.len()
}

#[inline]
pub(super) fn common_prefix_len(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

/// Returns the first seven bytes, filled up with zeros, and then how many there are, or [`GOES_ON`].
/// The length sorts a string before a longer one that goes on with zeros.
#[inline]
fn chunk(bytes: &[u8]) -> u64 {
    if let Some(&first_eight) = bytes.first_chunk() {
        return (u64::from_be_bytes(first_eight) & !0xFF) | u64::from(GOES_ON);
    }
    let mut chunk = bytes.len() as u64;
    for (position, &byte) in bytes.iter().enumerate() {
        chunk |= u64::from(byte) << (56 - 8 * position);
    }
    chunk
}
