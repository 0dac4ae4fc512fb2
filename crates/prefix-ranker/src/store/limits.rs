use crate::Error;
use crate::ranking::Row;

pub(crate) const MAX_ENTRIES: u64 = 250_000_000;
pub(crate) const MAX_BYTES: u64 = 4_000_000_000;

/// What a ranker holds, counted against its limits so that no later merge can fail.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    entries: u64,
    bytes: u64,
}

impl Load {
    pub(crate) fn add(&mut self, row: &Row) -> Result<(), Error> {
        let (entries, bytes) = (self.entries + 1, self.bytes + row.stored_bytes());
        if entries > MAX_ENTRIES {
            return Err(Error::TooManyEntries { entries });
        }
        if bytes > MAX_BYTES {
            return Err(Error::TooMuchText { bytes });
        }
        *self = Self { entries, bytes };
        Ok(())
    }

    pub(crate) fn subtract(&mut self, row: &Row) {
        self.entries -= 1;
        self.bytes -= row.stored_bytes();
    }
}
