//! Makes a table row by row.

use super::packing::Packing;
use super::table::Table;
use super::totals::Totals;
use crate::Error;
use crate::memory::{self, Purpose, Shortage};

/// Takes distinct runs in ascending order, and makes a [`Table`]. It does not check the order.
pub(super) struct TableBuilder {
    packing: Packing,
    highest: u32,
    keys: Vec<u64>,
    totals: Totals,
}

impl TableBuilder {
    /// Starts a table of runs of `k` + 1 symbols, none of them above `highest`.
    pub(super) fn new(k: usize, highest: u32) -> Self {
        Self {
            packing: Packing::new(k + 1, highest),
            highest,
            keys: Vec::new(),
            totals: Totals::new(),
        }
    }

    /// How the keys for [`Self::push`] have to be packed.
    pub(super) fn packing(&self) -> &Packing {
        &self.packing
    }

    /// Adds a row, whose count is at least 1. Fails if the rows or their total pass their limits.
    ///
    /// Within its caller's loop the key's length is a constant, which saves a call to copy it.
    #[inline(always)]
    pub(super) fn push(&mut self, key: &[u64], count: u64) -> Result<(), Error> {
        memory::reserve(&mut self.keys, key.len(), Purpose::Runs)?;
        self.keys.extend_from_slice(key);
        self.totals.push(count)
    }

    pub(super) fn finish(self) -> Result<Table, Shortage> {
        Table::new(self.packing, self.highest, self.keys, self.totals)
    }
}
