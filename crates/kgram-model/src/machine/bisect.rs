//! Binary searches over ranges of numbers.

use std::hint::select_unpredictable;
use std::ops::Range;

/// Returns the first number of `range` for which `is_before` does not hold, or the range's end.
///
/// `is_before` has to hold for the numbers up to some point, and for none after it.
#[inline]
pub(crate) fn partition_point(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    // The answer is always within `low..=low + remaining`.
    let mut low = range.start;
    let mut remaining = range.len() as u32;
    while remaining > 1 {
        let half = remaining / 2;
        let middle = low + half;
        // Either way is as likely, so a branch would be mispredicted half of the time.
        low = select_unpredictable(is_before(middle), middle, low);
        remaining -= half;
    }
    if remaining == 1 && is_before(low) {
        low + 1
    } else {
        low
    }
}

/// As [`partition_point`], but in time that depends only on how far the answer is from the start.
#[inline]
pub(crate) fn gallop(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    // Skip stretches of 1, 2, 4... numbers, for as long as the last of each is before the answer.
    let mut start = range.start;
    let mut stretch = 1;
    while stretch <= range.end - start && is_before(start + stretch - 1) {
        start += stretch;
        stretch = stretch.saturating_mul(2);
    }
    let last_of_stretch = start.saturating_add(stretch - 1);
    partition_point(start..range.end.min(last_of_stretch), is_before)
}

/// Returns what `attempt` gives for the last number of `range` at which it succeeds, or `fallback`
/// if it succeeds at none.
///
/// Once an attempt fails, it has to fail for all greater numbers too.
pub(crate) fn last_success<T>(
    fallback: T,
    mut range: Range<usize>,
    attempt: impl Fn(usize) -> Option<T>,
) -> T {
    let mut latest = fallback;
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if let Some(success) = attempt(middle) {
            latest = success;
            range.start = middle + 1;
        } else {
            range.end = middle;
        }
    }
    latest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_search_finds_every_point_of_every_small_range() {
        for start in [0, 5, u32::MAX - 40] {
            for end in start..=start + 40 {
                for point in start..=end {
                    let is_before = |number| {
                        assert!((start..end).contains(&number));
                        number < point
                    };
                    assert_eq!(partition_point(start..end, is_before), point);
                    assert_eq!(gallop(start..end, is_before), point);

                    let attempt = |number| is_before(number as u32).then_some(number as u32 + 1);
                    let range = start as usize..end as usize;
                    assert_eq!(last_success(start, range, attempt), point);
                }
            }
        }
    }
}
