use crate::machine::{heap_bytes, prefetch};
use crate::{Error, MAX_ROWS};

/// The sum of the counts before each row, and then of all. The high halves of the sums are stored
/// only from the first that needs one.
#[derive(Clone, Debug)]
pub(super) struct Totals {
    low: Vec<u32>,
    high: Vec<u32>,
    sum: u64,
}

impl Totals {
    pub(super) fn with_capacity(rows: usize) -> Self {
        let mut low = Vec::with_capacity(rows + 1);
        low.push(0);
        Self {
            low,
            high: Vec::new(),
            sum: 0,
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.low.len() - 1
    }

    #[inline]
    pub(super) fn push(&mut self, count: u64) -> Result<(), Error> {
        let Some(sum) = self.sum.checked_add(count) else {
            return Err(Error::CountOverflow);
        };
        self.sum = sum;
        // Too many rows would have a large sum too.
        if self.sum > MAX_ROWS {
            self.push_large()?;
        }
        self.low.push(self.sum as u32);
        Ok(())
    }

    #[inline(never)]
    fn push_large(&mut self) -> Result<(), Error> {
        if self.rows() as u64 == MAX_ROWS {
            return Err(Error::TooManyRuns { runs: MAX_ROWS + 1 });
        }
        if self.sum >> 32 > 0 {
            self.high.resize(self.low.len(), 0);
            self.high.push((self.sum >> 32) as u32);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn before(&self, row: u32) -> u64 {
        let high = self.high.get(row as usize).copied().unwrap_or(0);
        u64::from(high) << 32 | u64::from(self.low[row as usize])
    }

    #[inline]
    pub(super) fn count(&self, row: u32) -> u64 {
        match self.low.get(row as usize..) {
            Some([before, after, ..]) if self.high.is_empty() => (after - before).into(),
            _ => self.before(row + 1) - self.before(row),
        }
    }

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
