#![doc = include_str!("../README.md")]

mod builder;
mod changes;
mod completion;
mod completions;
mod entry;
mod error;
#[cfg(feature = "fold")]
mod fold;
mod learned;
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
#[cfg(feature = "fold")]
pub use fold::fold;
pub use learned::Learned;
pub use query::typos::Typos;
pub use ranker::Ranker;
pub use store::slots::EntryId;
