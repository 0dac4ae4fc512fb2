//! Overlaps the cache misses of independent queries.
//!
//! One query is a chain of misses. Cut it into stages that each end by prefetching what the next
//! needs, and let each stage run some queries ahead of the next:
//! `queries.map(first).ahead().map(second).ahead().map(third)`.

/// About as many misses as a core can have under way.
const LEAD: usize = 16;

pub(crate) trait Staged: Iterator + Sized {
    /// The same items, each made well before it is taken. The source must stay ended once it ends.
    #[inline]
    fn ahead(self) -> Ahead<Self> {
        Ahead {
            source: self,
            waiting: [const { None }; LEAD],
            made: 0,
        }
    }
}

impl<I: Iterator> Staged for I {}

pub(crate) struct Ahead<I: Iterator> {
    source: I,
    waiting: [Option<I::Item>; LEAD],
    made: usize,
}

impl<I: Iterator> Iterator for Ahead<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        // With one call of the source, the stages compile to one loop.
        loop {
            let oldest = std::mem::replace(&mut self.waiting[self.made % LEAD], self.source.next());
            self.made += 1;
            if self.made > LEAD {
                return oldest;
            }
        }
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
