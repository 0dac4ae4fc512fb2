//! Overlaps the cache misses of independent queries.
//!
//! One query is a chain of misses. Cut it into stages that each end by prefetching what the next
//! needs, and let each stage run some queries ahead of the next:
//! `queries.map(first).ahead().map(second).ahead().map(third)`.

use std::iter::Fuse;

/// About as many misses as a core can have under way.
const LEAD: usize = 16;

pub(crate) trait Staged: Iterator + Sized {
    /// The same items, each made well before it is taken.
    #[inline]
    fn ahead(self) -> Ahead<Self> {
        let mut source = self.fuse();
        Ahead { waiting: std::array::from_fn(|_| source.next()), source, taken: 0 }
    }
}

impl<I: Iterator> Staged for I {}

pub(crate) struct Ahead<I: Iterator> {
    source: Fuse<I>,
    waiting: [Option<I::Item>; LEAD],
    taken: usize,
}

impl<I: Iterator> Iterator for Ahead<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        let oldest = &mut self.waiting[self.taken % LEAD];
        self.taken += 1;
        std::mem::replace(oldest, self.source.next())
    }
}

/// Asks for `items[at]` to be brought into the cache, without waiting for it. Only x86-64 does.
///
/// A plain read would do that too, but it holds up all that follows after some hundred instructions.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(at).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, at);
}
