//! Sorts the runs of a slab.
//!
//! There is one *bucket* for each symbol, which holds the runs that begin with it. Counting the
//! slab's symbols tells how large each bucket is, so the buckets can lie back to back in one array.
//! Each run is *dealt* straight into its bucket, and then each bucket is sorted on its own. Most
//! buckets are small enough to be sorted within the cache.
//!
//! A *row* here is the number of a key in that array.

use super::key::Key;
use super::packing::Packing;
use super::slab::Slab;
use crate::machine::{Threads, prefetch};
use crate::memory::{self, Purpose, Shortage};

/// How many runs are dealt together. Each goes to some random row, and their cache misses overlap.
const HAND: usize = 64;

/// Buckets that have no more limbs than this in all are not worth splitting between threads.
const LIMBS_PER_TASK: usize = 1 << 15;

/// Returns `spare_limbs` zeros, and after them the keys of all the slab's runs in ascending order.
/// A run is there as often as it occurs.
pub(super) fn sorted_keys<K: Key>(slab: &Slab, spare_limbs: usize) -> Result<Vec<u64>, Shortage> {
    let limbs = slab.packing().limbs();
    let mut bucket_starts = slab.runs_below_each_symbol()?;
    let runs = bucket_starts.pop().unwrap_or(0) as usize;
    let threads = Threads::all(runs);

    let len = runs.saturating_mul(limbs).saturating_add(spare_limbs);
    let mut buffer = memory::zeroed(len, Purpose::Sorting)?;
    let keys = &mut buffer[spare_limbs..];
    let bucket_ends = deal_runs::<K>(threads, slab, bucket_starts, keys);
    sort_buckets(threads, keys, limbs, 0, &bucket_ends)?;
    Ok(buffer)
}

/// Writes the key of each run into its bucket within `keys`. Returns the row at which each bucket
/// ends.
fn deal_runs<K: Key>(
    threads: Threads,
    slab: &Slab,
    bucket_starts: Vec<u32>,
    keys: &mut [u64],
) -> Vec<u32> {
    let packing = slab.packing();

    // Two threads each go through the whole slab, and keep the runs for their own half of the
    // buckets. So they never write to the same memory. A single thread has all buckets in one half.
    let middle_symbol = if threads == Threads::Caller {
        0
    } else {
        middle_bucket(&bucket_starts, keys.len() / packing.limbs())
    };
    let middle_row = bucket_starts[middle_symbol];

    let mut next_rows = bucket_starts;
    let (low_next_rows, high_next_rows) = next_rows.split_at_mut(middle_symbol);
    let (low_keys, high_keys) = keys.split_at_mut(middle_row as usize * packing.limbs());
    let low = Buckets {
        packing,
        first_symbol: 0,
        first_row: 0,
        next_rows: low_next_rows,
        keys: low_keys,
    };
    let high = Buckets {
        packing,
        first_symbol: middle_symbol,
        first_row: middle_row,
        next_rows: high_next_rows,
        keys: high_keys,
    };
    threads.join(|| low.fill::<K>(slab), || high.fill::<K>(slab));

    // Every bucket is full, so its next row is its end.
    next_rows
}

/// The first bucket that starts in the second half of the runs, or else the last bucket.
fn middle_bucket(bucket_starts: &[u32], runs: usize) -> usize {
    let in_first_half = bucket_starts.partition_point(|&start| (start as usize) < runs / 2);
    in_first_half.min(bucket_starts.len() - 1)
}

/// The buckets of some consecutive symbols, while one thread fills them.
struct Buckets<'a> {
    packing: &'a Packing,
    /// The symbol of the first of these buckets.
    first_symbol: usize,
    /// The row at which that bucket starts, which is where `keys` begins.
    first_row: u32,
    /// For each of these buckets, its first row that is still free.
    next_rows: &'a mut [u32],
    keys: &'a mut [u64],
}

impl Buckets<'_> {
    /// Deals those runs of the slab that belong in these buckets.
    fn fill<K: Key>(mut self, slab: &Slab) {
        let buckets = self.next_rows.len();
        if buckets == 0 {
            return;
        }

        let mut hand = vec![K::blank(self.packing.limbs()); HAND];
        let mut held = 0;
        slab.for_each_run(|key: &K| {
            // With two threads, a branch on whose run this is would be mispredicted half of the
            // time. So every key is copied into the hand, where the next overwrites it unless it is
            // ours.
            hand[held].as_mut().copy_from_slice(key.as_ref());
            let is_ours = self.bucket_of(key) < buckets;
            held += usize::from(is_ours);

            if held == HAND {
                self.deal(&hand);
                held = 0;
            }
        });
        self.deal(&hand[..held]);
    }

    /// Which of these buckets a key belongs in. For a key of any other bucket the answer is out of
    /// range, since a lower symbol wraps round to a huge number.
    #[inline]
    fn bucket_of(&self, key: &impl Key) -> usize {
        let symbol = self.packing.first_symbol(key.as_ref()) as usize;
        symbol.wrapping_sub(self.first_symbol)
    }

    /// Writes up to [`HAND`] keys into their buckets.
    #[inline]
    fn deal<K: Key>(&mut self, hand: &[K]) {
        // First claim a row for each key and prefetch it, so that the memory is there for the
        // writes.
        let mut offsets = [0; HAND];
        for (offset, key) in offsets.iter_mut().zip(hand) {
            let bucket = self.bucket_of(key);
            let row = self.next_rows[bucket];
            self.next_rows[bucket] = row + 1;
            *offset = (row - self.first_row) as usize * key.as_ref().len();
            prefetch(self.keys, *offset);
        }

        for (&offset, key) in offsets.iter().zip(hand) {
            let key = key.as_ref();
            self.keys[offset..][..key.len()].copy_from_slice(key);
        }
    }
}

/// Sorts each of some consecutive buckets. `keys` holds just those, and the first starts at
/// `first_row`.
fn sort_buckets(
    threads: Threads,
    keys: &mut [u64],
    limbs: usize,
    first_row: u32,
    bucket_ends: &[u32],
) -> Result<(), Shortage> {
    let offset_of = |row: u32| (row - first_row) as usize * limbs;

    if keys.len() <= LIMBS_PER_TASK || bucket_ends.len() <= 1 {
        let mut start = first_row;
        for &end in bucket_ends {
            if end - start > 1 {
                sort_keys(&mut keys[offset_of(start)..offset_of(end)], limbs)?;
            }
            start = end;
        }
        return Ok(());
    }

    // Buckets differ much in size, so halve the keys and not the buckets. Each side gets at least
    // one bucket, or the recursion would not end.
    let in_first_half = bucket_ends.partition_point(|&end| offset_of(end) < keys.len() / 2);
    let low_buckets = in_first_half.clamp(1, bucket_ends.len() - 1);
    let (low_ends, high_ends) = bucket_ends.split_at(low_buckets);
    let middle_row = low_ends[low_buckets - 1];
    let (low_keys, high_keys) = keys.split_at_mut(offset_of(middle_row));
    let (low, high) = threads.join(
        || sort_buckets(threads, low_keys, limbs, first_row, low_ends),
        || sort_buckets(threads, high_keys, limbs, middle_row, high_ends),
    );
    low.and(high)
}

/// Sorts keys of so many limbs each, which lie one after another.
fn sort_keys(keys: &mut [u64], limbs: usize) -> Result<(), Shortage> {
    match limbs {
        1 => keys.sort_unstable(),
        // Comparing one number takes no branch, whereas comparing two arrays does.
        2 => as_arrays(keys).sort_unstable_by_key(as_one_number),
        3 => as_arrays::<3>(keys).sort_unstable(),
        4 => as_arrays::<4>(keys).sort_unstable(),
        _ => sort_wide_keys(keys, limbs)?,
    }
    Ok(())
}

#[inline]
fn as_arrays<const LIMBS: usize>(keys: &mut [u64]) -> &mut [[u64; LIMBS]] {
    let (arrays, _) = keys.as_chunks_mut();
    arrays
}

#[inline]
fn as_one_number(&[high, low]: &[u64; 2]) -> u128 {
    (u128::from(high) << 64) | u128::from(low)
}

/// A sort can move only items whose size is a constant. So this sorts references, and then copies.
fn sort_wide_keys(keys: &mut [u64], limbs: usize) -> Result<(), Shortage> {
    let mut order = memory::collect(keys.chunks(limbs), Purpose::Sorting)?;
    order.sort_unstable();
    let mut sorted = memory::with_capacity(keys.len(), Purpose::Sorting)?;
    for key in order {
        sorted.extend_from_slice(key);
    }
    keys.copy_from_slice(&sorted);
    Ok(())
}
