//! Binary searches over ranges of numbers.

use std::ops::Range;

/// The first of `range` for which `is_before` does not hold.
#[inline]
pub(crate) fn partition_point(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut base, mut len) = (range.start, range.len() as u32);
    while len > 1 {
        base = std::hint::select_unpredictable(is_before(base + len / 2), base + len / 2, base);
        len -= len / 2;
    }
    base + u32::from(len == 1 && is_before(base))
}

/// As [`partition_point`], for an answer near the start.
#[inline]
pub(crate) fn gallop(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut start, mut step) = (range.start, 1);
    while step <= range.end - start && is_before(start + step - 1) {
        start += step;
        step = step.saturating_mul(2);
    }
    partition_point(
        start..range.end.min(start.saturating_add(step - 1)),
        is_before,
    )
}

/// The result of the last attempt in `range` to succeed, or else `known`. None succeeds after one
/// that fails.
pub(crate) fn last_success<T>(
    mut known: T,
    mut range: Range<usize>,
    attempt: impl Fn(usize) -> Option<T>,
) -> T {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        match attempt(middle) {
            Some(success) => (known, range.start) = (success, middle + 1),
            None => range.end = middle,
        }
    }
    known
}
