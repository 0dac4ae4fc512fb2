use crate::tier::Row;

const MAX_ENTRIES: u64 = 250_000_000;
const MAX_BYTES: u64 = 4_000_000_000;

/// Why entries could not be taken in.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A ranker holds at most 250 million entries.
    #[error("expected at most {MAX_ENTRIES} entries, found at least {entries}")]
    TooManyEntries {
        /// How many there would be.
        entries: u64,
    },
    /// A ranker holds at most 4 GB of keys and texts.
    #[error("expected at most {MAX_BYTES} bytes of keys and texts, found at least {bytes}")]
    TooMuchText {
        /// How many bytes there would be.
        bytes: u64,
    },
}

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
