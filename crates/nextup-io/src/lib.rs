#![doc = include_str!("../README.md")]

#[cfg(feature = "kgram-model")]
pub mod arpa;
#[cfg(feature = "kgram-model")]
mod budget;
#[cfg(feature = "prefix-ranker")]
mod completer;
pub mod contest;
#[cfg(feature = "corpus")]
pub mod corpus;
#[cfg(feature = "tables")]
pub mod counts;
#[cfg(feature = "tables")]
pub mod dictionary;
mod error;
mod escape;
#[cfg(feature = "tables")]
mod form;
#[cfg(feature = "kgram-model")]
mod label;
mod line_index;
#[cfg(feature = "map")]
mod map;
#[cfg(feature = "min-append-sequence")]
pub mod mix;
#[cfg(feature = "kgram-model")]
pub mod models;
#[cfg(feature = "min-append-sequence")]
mod order;
#[cfg(feature = "phrases")]
pub mod phrases;
#[cfg(feature = "nextup-compose")]
pub mod sentences;
#[cfg(feature = "tables")]
pub mod sources;
#[cfg(feature = "store")]
mod store;
#[cfg(feature = "tables")]
mod table;
mod text;
mod watch;

#[cfg(feature = "kgram-model")]
pub use budget::DEFAULT_MEMORY;
#[cfg(feature = "prefix-ranker")]
pub use completer::{Completer, Matching};
pub use error::{Error, Setting, Warning};
pub use escape::Escaped;
pub use line_index::LineIndex;
#[cfg(feature = "map")]
pub use map::map;
#[cfg(feature = "min-append-sequence")]
pub use order::Order;
#[cfg(feature = "store")]
pub use store::atomic::{check_writable, start_of_replaced, write_atomically};
#[cfg(feature = "prefix-ranker")]
pub use store::learned;
#[cfg(feature = "tables")]
pub use table::number::DecimalMark;
#[cfg(feature = "decode")]
pub use text::{decode::decode, encoding::Encoding};
pub use watch::Watch;
