//! Asks Linux for huge pages behind large arrays.
//!
//! With small pages, filling an array takes a fault for every 4 KB, and each random read of it takes a
//! walk through the page tables. Most systems give huge pages only to those who ask.

/// A smaller array may not hold a whole huge page, since it can begin anywhere.
const LEAST_BYTES: usize = 4 << 20;

/// Asks for them behind all the room that a vector has, if that is large. It is only a hint.
#[inline]
pub(crate) fn prefer_huge_pages<T>(values: &Vec<T>) {
    let bytes = values.capacity() * size_of::<T>();
    if bytes >= LEAST_BYTES {
        advise(values.as_ptr().cast(), bytes);
    }
}

#[cfg(target_os = "linux")]
fn advise(start: *const u8, bytes: usize) {
    // The advice covers whole small pages. To leave out those at the ends would cut the allocator's
    // mapping in three, and it could then grow only by a copy. A kernel whose small pages are larger
    // than this refuses most such advice, which does no harm.
    const SMALL_PAGE: usize = 4096;
    let before = start.addr() % SMALL_PAGE;
    let first_page = start.wrapping_sub(before).cast_mut();

    #[allow(unsafe_code)]
    // SAFETY: This advice changes neither what any memory holds nor whether it may be used.
    unsafe {
        libc::madvise(first_page.cast(), before + bytes, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *const u8, _: usize) {}
