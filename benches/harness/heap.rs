//! Counts heap bytes, but only on request, so that timed runs pay nothing for it.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[derive(Clone, Copy)]
pub(super) struct Heap {
    pub(super) held: isize,
    pub(super) peak: isize,
}

pub(super) fn measure<R>(build: impl FnOnce() -> R) -> Heap {
    HELD.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let _built = std::hint::black_box(build());
    IS_COUNTING.store(false, Relaxed);
    Heap {
        held: HELD.load(Relaxed),
        peak: PEAK.load(Relaxed),
    }
}

fn count(before: usize, after: usize) {
    if IS_COUNTING.load(Relaxed) {
        let change = after as isize - before as isize;
        PEAK.fetch_max(HELD.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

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
