//! What uses the processor well, and knows nothing of n-grams: threads, prefetching, bit sets and
//! binary searches.

mod batch;
mod bisect;
mod bits;
mod lazy;
mod threads;

pub(crate) use batch::{Staged, prefetch};
pub(crate) use bisect::{gallop, last_success, partition_point};
pub(crate) use bits::Bits;
pub(crate) use lazy::Lazy;
pub(crate) use threads::Threads;

/// The bytes that a vector holds on the heap.
pub(crate) fn heap_bytes<T>(values: &Vec<T>) -> usize {
    values.capacity() * size_of::<T>()
}
