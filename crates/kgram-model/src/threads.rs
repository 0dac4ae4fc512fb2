//! The work that the `parallel` feature spreads over threads.

use std::ops::Range;

#[cfg(feature = "parallel")]
pub(crate) use rayon::join;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

#[cfg(not(feature = "parallel"))]
pub(crate) fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
    (a(), b())
}

pub(crate) fn has_threads() -> bool {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads() > 1;
    #[cfg(not(feature = "parallel"))]
    false
}

pub(crate) fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    if items.len() <= GRAIN || !has_threads() {
        return items.sort_unstable_by_key(key);
    }
    let (low, _, high) = items.select_nth_unstable_by_key(items.len() / 2, &key);
    join(|| low.sort_unstable_by_key(&key), || high.sort_unstable_by_key(&key));
}

/// The least number of items that is worth a thread.
pub(crate) const GRAIN: usize = 1 << 15;

/// The `len` items that `item` makes from their indexes. `grain` of them are worth a thread.
pub(crate) fn collect<T: Send>(
    len: usize,
    grain: usize,
    item: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    match len > grain {
        #[cfg(feature = "parallel")]
        true => (0..len).into_par_iter().with_min_len(grain / 2).map(&item).collect(),
        _ => (0..len).map(item).collect(),
    }
}

/// Calls `work` on ranges that together make up `0..len`.
pub(crate) fn for_each_range(len: u32, work: impl Fn(Range<u32>) + Sync) {
    for_each_part(&mut vec![(); len as usize], GRAIN, &|first, part| {
        work(first as u32..(first + part.len()) as u32)
    });
}

/// Calls `work` on parts of `items` that have at most `grain` each, with the index of their first.
pub(crate) fn for_each_part<T: Send>(
    items: &mut [T],
    grain: usize,
    work: &(impl Fn(usize, &mut [T]) + Sync),
) {
    fn split<T: Send>(
        first: usize,
        items: &mut [T],
        grain: usize,
        work: &(impl Fn(usize, &mut [T]) + Sync),
    ) {
        if items.len() <= grain {
            return work(first, items);
        }
        let (left, right) = items.split_at_mut(items.len() / 2);
        let middle = first + left.len();
        join(|| split(first, left, grain, work), || split(middle, right, grain, work));
    }
    split(0, items, grain, work);
}
