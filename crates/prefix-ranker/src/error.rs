use crate::store::limits::{MAX_BYTES, MAX_ENTRIES};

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
