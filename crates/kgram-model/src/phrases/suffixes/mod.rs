//! A suffix array over symbols. It knows nothing of tokens or of documents, but for the
//! [`PADDING`](crate::vocabulary::PADDING) that follows each.
//!
//! Its columns may come from a damaged file that was never checked. So every value that is read from
//! one is bounded before it is used, and no loop relies on their order to end.

mod array;
mod guide;
mod matching;
mod search;
#[cfg(feature = "libsais")]
mod sorting;
mod text;

pub(super) use array::SuffixArray;
pub(super) use matching::{covered, longest_length, longest_phrase};
#[cfg(feature = "libsais")]
pub(super) use sorting::sort;
pub(super) use text::Text;
