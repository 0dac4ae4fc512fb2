//! Phrases of any length in a corpus of any size: how often, where, what follows, and what repeats.
//!
//! A [`PhraseIndex`] is a list of [`Shard`]s. Each has the tokens of some documents and their suffix
//! array, and is used where it lies, as in a memory map. No answer depends on how the corpus was cut
//! into shards, and no phrase crosses the end of a document. Building needs the feature `libsais`,
//! and with it a C compiler.
//!
//! ```
//! # #[cfg(feature = "libsais")] {
//! use kgram_model::PhraseIndex;
//!
//! let documents = ["the tide turns at noon", "at noon the tide turns back"];
//! let index = PhraseIndex::<str>::from_documents(documents.map(|text| text.split(' ')))?;
//! assert_eq!(index.count(&["the", "tide", "turns"]), 2);
//! assert_eq!(index.next(&["so", "the", "tide", "turns"]).followers, [("at", 1), ("back", 1)]);
//!
//! let found = index.find(&["noon", "the"], 10);
//! assert_eq!((found[0].document().number(), found[0].position()), (1, 1));
//! # }
//! # Ok::<(), kgram_model::Error>(())
//! ```

// The layers, from the bottom up. Each imports only from those before it.
mod suffixes;

mod shard;

mod answers;
#[cfg(feature = "libsais")]
mod builder;
mod repeats;

mod index;

pub use answers::{Document, Match, Next, Occurrence, Phrase};
#[cfg(feature = "libsais")]
pub use builder::ShardBuilder;
pub use index::PhraseIndex;
pub use repeats::{Repeat, Repeats};
pub use shard::Shard;
