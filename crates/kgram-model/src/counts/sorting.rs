//! Each run is dealt into the bucket of its first symbol, and then the buckets are sorted.

use super::key::Key;
use super::slab::Slab;
use crate::machine::{Threads, prefetch};

/// How many runs are dealt together, so that their cache misses overlap.
const HAND: usize = 64;

impl Slab<'_> {
    /// The keys of all its runs in ascending order, after so many limbs of room.
    pub(super) fn sorted_keys<K: Key>(&self, room: usize) -> Vec<u64> {
        let (mut starts, limbs) = (self.bucket_starts(), self.packing.limbs());
        let runs = starts.pop().unwrap_or(0) as usize;
        let (mut keys, threads) = (vec![0; room + runs * limbs], Threads::all(runs));

        // Two threads each go through the text, and deal half of the buckets.
        let middle = match threads {
            Threads::Caller => 0,
            #[cfg(feature = "parallel")]
            _ => starts
                .partition_point(|&start| (start as usize) < runs / 2)
                .min(starts.len() - 1),
        };
        let (low_keys, high_keys) = keys[room..].split_at_mut(starts[middle] as usize * limbs);
        let (low, high) = starts.split_at_mut(middle);
        threads.join(
            || self.deal::<K>(0, low, low_keys),
            || self.deal::<K>(middle, high, high_keys),
        );
        sort_buckets(threads, &mut keys[room..], limbs, 0, &starts);
        keys
    }

    /// For each symbol, and one more, the number of runs that begin with a lower one.
    fn bucket_starts(&self) -> Vec<u32> {
        let mut starts = vec![0; self.highest as usize + 2];
        for piece in &self.pieces {
            starts[1] += u32::from(piece.is_at_start) * (self.packing.width() as u32 - 1);
            piece.rest[..piece.len as usize]
                .iter()
                .for_each(|&first| starts[first as usize + 1] += 1);
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        starts
    }

    /// Fills the buckets of the symbols from `first` on, and turns their starts into their ends.
    fn deal<K: Key>(&self, first: usize, starts: &mut [u32], keys: &mut [u64]) {
        let Some(&first_row) = starts.first() else {
            return;
        };
        let (buckets, bucket) = (starts.len(), |key: &K| {
            (self.packing.first_symbol(key.as_ref()) as usize).wrapping_sub(first)
        });
        let mut write = |hand: &[K]| {
            let mut rows = [0; HAND];
            for (row, key) in rows.iter_mut().zip(hand) {
                *row = (starts[bucket(key)] - first_row) as usize;
                starts[bucket(key)] += 1;
                prefetch(keys, *row * key.as_ref().len());
            }
            for (row, key) in rows.into_iter().zip(hand.iter().map(K::as_ref)) {
                keys[row * key.len()..][..key.len()].copy_from_slice(key);
            }
        };
        let (mut hand, mut len) = (vec![K::blank(self.packing.limbs()); HAND], 0);
        self.for_each_run(|key: &K| {
            // Every key is copied and only some are kept, which takes no branch.
            hand[len].as_mut().copy_from_slice(key.as_ref());
            len += usize::from(bucket(key) < buckets);
            if len == HAND {
                write(&hand[..std::mem::take(&mut len)]);
            }
        });
        write(&hand[..len]);
    }
}

/// Sorts the buckets that end at `ends`. `keys` begins with the first, at row `first`.
fn sort_buckets(threads: Threads, keys: &mut [u64], limbs: usize, first: u32, ends: &[u32]) {
    let offset = |row: u32| (row - first) as usize * limbs;
    if keys.len() > 1 << 15 && ends.len() > 1 {
        let middle = ends.partition_point(|&end| offset(end) < keys.len() / 2);
        let (low, high) = ends.split_at(middle.clamp(1, ends.len() - 1));
        let (low_keys, high_keys) = keys.split_at_mut(offset(low[low.len() - 1]));
        threads.join(
            || sort_buckets(threads, low_keys, limbs, first, low),
            || sort_buckets(threads, high_keys, limbs, low[low.len() - 1], high),
        );
        return;
    }
    let mut start = first;
    for &end in ends {
        if end - start > 1 {
            sort_keys(&mut keys[offset(start)..offset(end)], limbs);
        }
        start = end;
    }
}

fn sort_keys(keys: &mut [u64], limbs: usize) {
    let as_one = |&[a, b]: &[u64; 2]| u128::from(a) << 64 | u128::from(b);
    match limbs {
        1 => keys.sort_unstable(),
        2 => keys.as_chunks_mut().0.sort_unstable_by_key(as_one),
        3 => keys.as_chunks_mut::<3>().0.sort_unstable(),
        4 => keys.as_chunks_mut::<4>().0.sort_unstable(),
        _ => {
            let mut order: Vec<&[u64]> = keys.chunks(limbs).collect();
            order.sort_unstable();
            let sorted = order.concat();
            keys.copy_from_slice(&sorted);
        }
    }
}
