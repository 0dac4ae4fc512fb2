//! Counts heap bytes, but only on request, so that timed runs pay nothing for it.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
/// The bytes allocated since counting began, less those freed. Freeing older ones can make it
/// negative.
static HELD: AtomicIsize = AtomicIsize::new(0);
/// The most that [`HELD`] has been.
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// The bytes that building something took, on all threads.
#[derive(Clone, Copy)]
pub(super) struct Heap {
    /// What the result holds.
    pub(super) held: isize,
    /// The most that was held at any moment.
    pub(super) peak: isize,
}

pub(super) fn measure<R>(build: impl FnOnce() -> R) -> Heap {
    HELD.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    // The result has to live until counting has stopped.
    let _built = std::hint::black_box(build());
    IS_COUNTING.store(false, Relaxed);
    Heap {
        held: HELD.load(Relaxed),
        peak: PEAK.load(Relaxed),
    }
}

/// Notes that a block changes its size. One that does not exist has the size 0.
fn count(old_size: usize, new_size: usize) {
    if !IS_COUNTING.load(Relaxed) {
        return;
    }
    let change = new_size as isize - old_size as isize;
    let held_before = HELD.fetch_add(change, Relaxed);
    PEAK.fetch_max(held_before + change, Relaxed);
}

/// The system's allocator, with a call to [`count`] before each of its own.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each method passes its arguments, and so its caller's guarantees, on to `System`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(old, layout) }
    }
}
