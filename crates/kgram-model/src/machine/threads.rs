//! The work that the `parallel` feature spreads over threads.

use std::ops::Range;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// The least number of items that is worth a thread.
pub(crate) const GRAIN: usize = 1 << 15;

/// Whether so many items are to be shared out.
pub(crate) fn is_shared(items: usize) -> bool {
    #[cfg(feature = "parallel")]
    let threads = rayon::current_num_threads;
    #[cfg(not(feature = "parallel"))]
    let threads = || 1;
    items > GRAIN && threads() > 1
}

/// Runs `build`, which makes an index of so many rows while its caller holds a lock.
///
/// It gets threads of its own, because the usual ones may all be waiting for that lock. No index
/// has over four items for each row, so a small one shares nothing out.
pub(crate) fn under_lock<T: Send>(rows: u32, build: impl FnOnce() -> T + Send) -> T {
    match is_shared(4 * rows as usize) {
        #[cfg(feature = "parallel")]
        true => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
            let pool = pool.build().expect("threads can be started");
            // A thread of another pool would take up other work while it waited in `install`.
            let built = std::thread::scope(|scope| scope.spawn(|| pool.install(build)).join());
            built.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }
        _ => build(),
    }
}

/// Runs two tasks that together handle so many items.
pub(crate) fn join<A: Send, B: Send>(
    items: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match is_shared(items) {
        #[cfg(feature = "parallel")]
        true => rayon::join(a, b),
        _ => (a(), b()),
    }
}

/// The `len` values that `make` gives for their indexes. Each stands for `weight` items.
pub(crate) fn collect<T: Send>(
    len: usize,
    weight: usize,
    make: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    match is_shared(len * weight) {
        #[cfg(feature = "parallel")]
        true => (0..len).into_par_iter().with_min_len(GRAIN / 2 / weight).map(&make).collect(),
        _ => (0..len).map(make).collect(),
    }
}

/// Calls `work` on parts of `values`, with the index of their first. Each stands for `weight` items.
pub(crate) fn for_each_part<T: Send>(
    values: &mut [T],
    weight: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    match is_shared(values.len() * weight) {
        #[cfg(feature = "parallel")]
        true => {
            let len = GRAIN / 2 / weight;
            values.par_chunks_mut(len).enumerate().for_each(|(at, part)| work(at * len, part));
        }
        _ => work(0, values),
    }
}

/// Calls `work` on ranges that together make up `0..len`.
pub(crate) fn for_each_range(len: u32, work: impl Fn(Range<u32>) + Sync) {
    let range = |first: usize, part: &mut [()]| work(first as u32..(first + part.len()) as u32);
    for_each_part(&mut vec![(); len as usize], 1, range);
}

pub(crate) fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    let len = items.len();
    if !is_shared(len) {
        return items.sort_unstable_by_key(key);
    }
    let (low, _, high) = items.select_nth_unstable_by_key(len / 2, &key);
    join(len, || low.sort_unstable_by_key(&key), || high.sort_unstable_by_key(&key));
}
