//! Makes a table row by row.

use super::packing::Packing;
use super::table::Table;
use super::totals::Totals;
use crate::Error;

/// Takes distinct rows in ascending order.
pub(crate) struct TableBuilder {
    packing: Packing,
    highest: u32,
    keys: Vec<u64>,
    totals: Totals,
}

impl TableBuilder {
    pub(crate) fn new(k: usize, highest: u32) -> Self {
        let (packing, totals) = (Packing::new(k + 1, highest), Totals::with_capacity(0));
        Self {
            packing,
            highest,
            keys: Vec::new(),
            totals,
        }
    }

    pub(crate) fn packing(&self) -> &Packing {
        &self.packing
    }

    #[inline]
    pub(crate) fn push(&mut self, key: &[u64], count: u64) -> Result<(), Error> {
        self.keys.extend_from_slice(key);
        self.totals.push(count)
    }

    pub(crate) fn finish(self) -> Table {
        Table::new(self.packing, self.highest, self.keys, self.totals)
    }
}
