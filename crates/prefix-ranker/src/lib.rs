#![doc = include_str!("../README.md")]

// The public types.
mod completion;
mod completions;
mod entry;
mod entry_id;
mod error;
mod faded;
mod highlight;
mod learned;
#[cfg(feature = "serde")]
mod learned_serde;
mod lesson;
mod matches;
mod prefixes;
mod query;
mod ranker;
mod relevance;
mod typos;

// The layers under them.
mod folding;
mod index;
mod matching;
mod memory;
mod ranking;
mod segment;
mod store;

pub use completion::Completion;
pub use completions::Completions;
pub use entry::Entry;
pub use entry_id::EntryId;
pub use error::Error;
pub use faded::Faded;
#[cfg(feature = "fold")]
pub use folding::fold_loosely;
pub use highlight::Highlight;
pub use learned::Learned;
pub use lesson::{EntryName, LearnedEntry, Lesson, Mark};
pub use matches::Matches;
pub use prefixes::{PrefixEntries, Prefixes};
pub use query::{Asked, Query};
pub use ranker::{Builder, Ranker};
pub use relevance::Relevance;
pub use typos::Typos;

#[cfg(test)]
mod tests;
