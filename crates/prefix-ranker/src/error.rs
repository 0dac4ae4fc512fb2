//! What can go wrong when entries are taken in, or an index is opened.

use crate::memory::NoMemory;
use crate::segment::stored::VERSION;
use crate::store::{MAX_BYTES, MAX_ENTRIES, MAX_LABELS_TO_EXTEND, MAX_PAIRS_TO_EXTEND};

/// Why entries could not be taken in, or an index opened.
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
    /// An insert cannot add aliases or tags to an entry that has 2,000 already, since each insert
    /// stores them all again. An entry can have more if they come at once, or in one build.
    #[error(
        "expected fewer than {MAX_LABELS_TO_EXTEND} aliases and tags, and fewer than {MAX_PAIRS_TO_EXTEND} pairs of an alias and a tag, in an entry that an insert adds more to, found {labels} aliases and tags; give them all at once"
    )]
    TooManyLabels {
        /// How many it has.
        labels: usize,
    },
    /// The entries are within a ranker's limits, but the memory ran out.
    #[error("out of memory: {bytes} bytes for {what} did not fit")]
    #[non_exhaustive]
    OutOfMemory {
        /// What the memory was for.
        what: &'static str,
        /// The size of the array that could not be made.
        bytes: usize,
    },
    /// The bytes do not begin as an index does.
    #[error("expected an index, found some other file")]
    NotAnIndex,
    /// The index was written by a newer release.
    #[error(
        "the index is from a newer release: expected format version {VERSION}, found {version}"
    )]
    NewerVersion {
        /// The version of its format.
        version: u32,
    },
    /// The index was cut short or changed.
    #[error("the index is damaged: {problem}")]
    Damaged {
        /// What showed it.
        problem: &'static str,
    },
    /// The index was written with another kind of folding.
    #[error(
        "expected the folding that the index was written with ({stored}), found another ({given})"
    )]
    #[non_exhaustive]
    OtherFolding {
        /// Its name in the index: `none`, `fold`, `loose` or `custom`.
        stored: String,
        /// The name of the builder's folding.
        given: &'static str,
    },
    /// The builder matches words, and the index was written without.
    #[error("expected an index that matches words, found one that matches only the starts of keys")]
    NoWords,
    /// An index is used where it lies, and its numbers are little-endian.
    #[error("an index needs a little-endian machine")]
    BigEndian,
}

impl From<NoMemory> for Error {
    fn from(NoMemory { what, bytes }: NoMemory) -> Self {
        Self::OutOfMemory { what, bytes }
    }
}
