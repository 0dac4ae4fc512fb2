//! Gathers the runs of a text, in order.

use super::BATCH;
use super::build::accumulate;
use super::packing::Layout;
use crate::machine::prefetch::prefetch;
use crate::machine::threads::{is_shared, join};
use crate::vocabulary::PADDING;

/// The words of a packed run: an array, or a `Vec` if they are many.
pub(super) trait RollingKey: AsRef<[u64]> + AsMut<[u64]> + Clone + Ord + Sync {}

impl<K: AsRef<[u64]> + AsMut<[u64]> + Clone + Ord + Sync> RollingKey for K {}

/// So many distinct runs can be counted within the cache.
const FEW: usize = 1 << 12;

/// The runs of the documents in `text`, which end at `ends` and are not empty.
pub(super) struct Runs<'a, K> {
    pub(super) layout: &'a Layout,
    /// All padding.
    pub(super) blank: &'a K,
    pub(super) text: &'a [u32],
    pub(super) ends: &'a [usize],
}

impl<K: RollingKey> Runs<'_, K> {
    /// Stops when `visit` returns `None`.
    #[inline]
    fn try_for_each(&self, mut visit: impl FnMut(&K) -> Option<()>) -> Option<()> {
        let (mut key, mut start) = (self.blank.clone(), 0);
        for &end in self.ends {
            let document = &self.text[std::mem::replace(&mut start, end)..end];
            for place in 0..document.len() + self.layout.width() - 1 {
                self.layout.roll(key.as_mut(), document.get(place).copied().unwrap_or(PADDING));
                visit(&key)?;
            }
        }
        Some(())
    }

    /// The distinct runs in ascending order with their counts, if they are few, as in DNA or tunes.
    ///
    /// Its table needs no strong hash, because it can give up when keys collide.
    pub(super) fn count_if_few(&self) -> Option<Vec<(K, u64)>> {
        const SLOTS: usize = 8 * FEW;
        if self.text.len() < SLOTS {
            return None;
        }
        // A slot holds one more than an index into `counts`.
        let (mut slots, mut counts) = (vec![0u16; SLOTS], Vec::<(K, u64)>::new());
        self.try_for_each(|key| {
            let mix = |hash: u64, word: &u64| {
                (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            };
            let home = (key.as_ref().iter().fold(0, mix) >> (64 - SLOTS.ilog2())) as usize;
            for at in home..home + 16 {
                let slot = &mut slots[at % SLOTS];
                let Some((known, count)) = counts.get_mut(usize::from(*slot).wrapping_sub(1))
                else {
                    counts.push((key.clone(), 1));
                    *slot = counts.len() as u16;
                    return (counts.len() <= FEW).then_some(());
                };
                if known == key {
                    *count += 1;
                    return Some(());
                }
            }
            None
        })?;
        counts.sort_unstable();
        Some(counts)
    }

    /// The keys of all runs, in a bucket for each of so many first symbols, and the buckets' bounds.
    pub(super) fn by_first_symbol(&self, symbols: usize) -> (Vec<u64>, Vec<u32>) {
        let mut bounds = vec![0; symbols + 2];
        bounds[2] = ((self.layout.width() - 1) * self.ends.len()) as u32;
        self.text.iter().for_each(|&symbol| bounds[symbol as usize + 2] += 1);
        accumulate(&mut bounds);
        let (runs, words) = (bounds[symbols + 1], self.layout.words());
        let mut keys = vec![0; runs as usize * words];

        // Each is its bucket's start at first, and its end at last.
        let next_rows = &mut bounds[1..=symbols];
        if is_shared(runs as usize) {
            let middle = next_rows.partition_point(|&start| start < runs / 2).min(symbols - 1);
            let (low_keys, high_keys) = keys.split_at_mut(next_rows[middle] as usize * words);
            let (low, high) = next_rows.split_at_mut(middle);
            join(
                runs as usize,
                || self.deal(0, low, low_keys),
                || self.deal(middle, high, high_keys),
            );
        } else {
            self.deal(0, next_rows, &mut keys);
        }
        bounds.pop();
        (keys, bounds)
    }

    /// Fills the buckets of the symbols from `first` on that have an entry in `next_rows`.
    fn deal(&self, first: usize, next_rows: &mut [u32], keys: &mut [u64]) {
        let first_row = next_rows.first().copied().unwrap_or(0);
        let buckets = first..first + next_rows.len();
        let mut write = |batch: &[K]| {
            let mut rows = [0; BATCH];
            for (row, key) in rows.iter_mut().zip(batch.iter().map(K::as_ref)) {
                let next = &mut next_rows[self.layout.first_symbol(key) as usize - first];
                (*row, *next) = ((*next - first_row) as usize, *next + 1);
                prefetch(keys, *row * key.len());
            }
            for (row, key) in rows.into_iter().zip(batch.iter().map(K::as_ref)) {
                keys[row * key.len()..][..key.len()].copy_from_slice(key);
            }
        };
        let (mut batch, mut len) = (vec![self.blank.clone(); BATCH], 0);
        self.try_for_each(|key| {
            // Every key is copied and only some are kept, which takes no branch.
            batch[len].clone_from(key);
            len +=
                usize::from(buckets.contains(&(self.layout.first_symbol(key.as_ref()) as usize)));
            if len == BATCH {
                write(&batch[..std::mem::take(&mut len)]);
            }
            Some(())
        });
        write(&batch[..len]);
    }
}

/// Sorts the rows between each two of `bounds`. `keys` begins at the first bound.
pub(super) fn sort_buckets(keys: &mut [u64], words: usize, bounds: &[u32]) {
    let offset = |bound: u32| (bound - bounds[0]) as usize * words;
    if is_shared(keys.len()) && bounds.len() > 2 {
        let middle = bounds
            .partition_point(|&bound| offset(bound) < keys.len() / 2)
            .clamp(1, bounds.len() - 2);
        let (left, right) = keys.split_at_mut(offset(bounds[middle]));
        join(
            left.len() + right.len(),
            || sort_buckets(left, words, &bounds[..=middle]),
            || sort_buckets(right, words, &bounds[middle..]),
        );
        return;
    }
    let (mut order, mut copy) = (Vec::new(), Vec::new());
    for pair in bounds.windows(2).filter(|pair| pair[1] - pair[0] > 1) {
        let bucket = &mut keys[offset(pair[0])..offset(pair[1])];
        match words {
            1 => bucket.sort_unstable(),
            2 => bucket
                .as_chunks_mut()
                .0
                .sort_unstable_by_key(|&[a, b]| u128::from(a) << 64 | u128::from(b)),
            3 => bucket.as_chunks_mut::<3>().0.sort_unstable(),
            4 => bucket.as_chunks_mut::<4>().0.sort_unstable(),
            _ => {
                bucket.clone_into(&mut copy);
                order.clear();
                order.extend((0..copy.len()).step_by(words));
                order.sort_unstable_by_key(|&at| &copy[at..at + words]);
                for (key, &at) in bucket.chunks_mut(words).zip(&order) {
                    key.copy_from_slice(&copy[at..at + words]);
                }
            }
        }
    }
}
