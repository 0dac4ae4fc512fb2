//! The counts of a table's rows, kept as running totals.
//!
//! The sum of the counts in any range of rows is then the difference of two totals, and so is the
//! count of a single row.
//!
//! A total is a `u64`. But most corpora have fewer than 2^32 tokens, so the two halves of the
//! totals lie in separate arrays, and that of the high halves stays empty until a total needs it.
//! That halves the memory, and the cache that lookups take up.
//!
//! ```text
//! counts    3  1  4
//! low       0  3  4  8
//! high      (empty)
//! ```

use crate::machine::{heap_bytes, prefetch};
use crate::memory::{self, Purpose, Shortage};
use crate::{Error, MAX_ROWS};

// `Totals::push` relies on this.
const _: () = assert!(MAX_ROWS <= u32::MAX as u64);

/// For each row, the sum of the counts before it, and then the sum of all counts.
#[derive(Clone, Debug)]
pub(super) struct Totals {
    /// The low 32 bits of each total.
    low: Vec<u32>,
    /// The high 32 bits of each total, or nothing at all while those are all 0.
    high: Vec<u32>,
    /// The last total, whole.
    sum: u64,
}

impl Totals {
    pub(super) fn new() -> Self {
        Self {
            low: vec![0],
            high: Vec::new(),
            sum: 0,
        }
    }

    pub(super) fn with_capacity(rows: usize) -> Result<Self, Shortage> {
        let mut totals = Self::new();
        memory::reserve(&mut totals.low, rows, Purpose::Runs)?;
        Ok(totals)
    }

    pub(super) fn rows(&self) -> usize {
        self.low.len() - 1
    }

    /// Adds a row, whose count is at least 1. After an error the totals must not be used.
    #[inline]
    pub(super) fn push(&mut self, count: u64) -> Result<(), Error> {
        let Some(sum) = self.sum.checked_add(count) else {
            return Err(Error::CountOverflow);
        };
        self.sum = sum;

        // One comparison rules out both rare cases. A sum up to `MAX_ROWS` has no high half. And
        // since each row adds at least 1 to the sum, there are no more rows than that either.
        if self.sum > MAX_ROWS {
            self.check_rows_and_push_high_half()?;
        }
        memory::push(&mut self.low, self.sum as u32, Purpose::Runs)?;
        Ok(())
    }

    /// The part of [`Self::push`] that only a large sum needs, kept out of its callers' loops.
    #[inline(never)]
    fn check_rows_and_push_high_half(&mut self) -> Result<(), Error> {
        if self.rows() as u64 == MAX_ROWS {
            return Err(Error::TooManyRuns { runs: MAX_ROWS + 1 });
        }
        let high_half = (self.sum >> 32) as u32;
        if high_half > 0 {
            let lacking = self.low.len() + 1 - self.high.len();
            memory::reserve(&mut self.high, lacking, Purpose::Runs)?;
            // The first time, this fills in the zeros of all earlier totals.
            self.high.resize(self.low.len(), 0);
            self.high.push(high_half);
        }
        Ok(())
    }

    /// The sum of the counts before `row`, which may be one past the last row.
    #[inline]
    pub(super) fn before(&self, row: u32) -> u64 {
        let high = self.high.get(row as usize).copied().unwrap_or(0);
        let low = self.low[row as usize];
        (u64::from(high) << 32) | u64::from(low)
    }

    /// The count of one row.
    #[inline]
    pub(super) fn count(&self, row: u32) -> u64 {
        // Every lookup ends here, so the usual case gets a shortcut that reads only the low halves.
        let index = row as usize;
        if let Some([before, after]) = self.low.get(index..index + 2)
            && self.high.is_empty()
        {
            return u64::from(after - before);
        }
        self.before(row + 1) - self.before(row)
    }

    /// Prefetches what [`Self::count`] will usually read.
    #[inline]
    pub(super) fn prefetch(&self, row: u32) {
        prefetch(&self.low, row as usize);
    }

    pub(super) fn memory_usage(&self) -> usize {
        heap_bytes(&self.low) + heap_bytes(&self.high)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.low.shrink_to_fit();
        self.high.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_are_exact_on_both_sides_of_each_limit() {
        for limit in [MAX_ROWS, 1 << 32, 1 << 33, u64::MAX - 3] {
            let counts = [5, limit - 7, 1, 1, 1, 2];
            let mut totals = Totals::new();
            for (row, &count) in counts.iter().enumerate() {
                totals.push(count).unwrap();

                // A push may add the high halves, so look at the earlier rows again.
                let mut sum = 0;
                for (earlier, &expected) in (0..).zip(&counts[..=row]) {
                    assert_eq!(totals.count(earlier), expected);
                    sum += expected;
                    assert_eq!(totals.before(earlier + 1), sum);
                }
                assert_eq!(totals.high.is_empty(), sum < 1 << 32);
            }
        }
    }
}
