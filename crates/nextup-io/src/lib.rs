#![doc = include_str!("../README.md")]

#[cfg(feature = "kgram-model")]
pub mod arpa;
#[cfg(any(feature = "corpus", feature = "kgram-model"))]
mod bad_bytes;
mod chunks;
pub mod contest;
#[cfg(feature = "corpus")]
pub mod corpus;
#[cfg(feature = "decode")]
mod decode;
mod error;
mod escape;
#[cfg(feature = "json")]
mod json;
mod kind;
mod line_index;
#[cfg(any(feature = "corpus", feature = "kgram-model"))]
mod lines;
#[cfg(feature = "map")]
mod map;
#[cfg(feature = "corpus")]
mod prose;
#[cfg(feature = "corpus")]
mod rows;
#[cfg(feature = "corpus")]
mod split;
#[cfg(feature = "store")]
mod store;
#[cfg(any(feature = "store", feature = "tables"))]
mod stored_text;
#[cfg(feature = "tables")]
mod tables;
mod texts;
#[cfg(feature = "decode")]
mod zstd;

#[cfg(feature = "decode")]
pub use decode::{Encoding, decode};
pub use error::{Error, Warning};
pub use escape::Escaped;
pub use line_index::LineIndex;
#[cfg(feature = "map")]
pub use map::map;
#[cfg(feature = "store")]
pub use store::{atomic::write_atomically, learned};
#[cfg(feature = "tables")]
pub use tables::{counts, dictionary, number::DecimalMark, sources};
