//! Overlaps the cache misses of independent queries.
//!
//! One query is a chain of cache misses, in which each read needs the result of the one before. To
//! overlap many queries, cut the chain into stages. Each stage ends by prefetching what the next
//! will read, and runs some queries ahead of it, so that the memory has arrived by then:
//!
//! ```text
//! queries.map(first_stage).ahead().map(second_stage).ahead().map(third_stage)
//! ```

/// How many queries a stage runs ahead of the next. A core can have about this many cache misses
/// under way at once.
const LEAD: usize = 16;

/// Lets an iterator be one stage of a batch.
pub(crate) trait Staged: Iterator + Sized {
    /// Gives the same items in the same order, but makes each [`LEAD`] items before it is taken.
    ///
    /// The source is asked again after it has ended, and has to keep giving `None`.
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

/// See [`Staged::ahead`].
pub(crate) struct Ahead<I: Iterator> {
    source: I,
    /// A ring of the items that were made and not yet taken. The oldest is at `made % LEAD`.
    waiting: [Option<I::Item>; LEAD],
    /// How often the source was asked.
    made: usize,
}

impl<I: Iterator> Iterator for Ahead<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        // The first call goes round until the ring is full, and every later call goes round once.
        // A separate loop to fill the ring would call the source in two places, and the compiler
        // would then no longer inline all stages into one loop.
        loop {
            let newest = self.source.next();
            let oldest = std::mem::replace(&mut self.waiting[self.made % LEAD], newest);
            self.made += 1;
            if self.made > LEAD {
                return oldest;
            }
        }
    }
}

/// Asks for `items[index]` to be brought into the cache, without waiting for it. The index may be
/// out of range. On processors other than x86-64 this does nothing.
///
/// A plain read would fetch the memory too. But the processor can run only a few hundred
/// instructions past a read that has not arrived, whereas it never waits for a prefetch.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
