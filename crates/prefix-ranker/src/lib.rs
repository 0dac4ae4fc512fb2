#![doc = include_str!("../README.md")]

mod builder;
mod completion;
mod completions;
mod entry;
mod error;
#[cfg(feature = "fold")]
mod fold;
mod index;
mod learned;
#[cfg(feature = "serde")]
mod learned_rows;
#[cfg(feature = "fold")]
mod loose;
mod matches;
mod query;
mod ranker;
mod ranking;
mod segment;
mod store;

pub use builder::Builder;
pub use completion::Completion;
pub use completions::Completions;
pub use entry::Entry;
pub use error::Error;
pub use learned::Learned;
pub use matches::{Match, Matches};
pub use query::{Highlight, Query, Typos};
pub use ranker::Ranker;
pub use store::{EntryId, Faded};
#[cfg(feature = "fold")]
pub use {fold::fold, loose::fold_loosely};

#[cfg(test)]
mod random_operations;
