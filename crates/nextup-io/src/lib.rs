#![doc = include_str!("../README.md")]

pub mod contest;
#[cfg(feature = "tables")]
mod dialect;
mod error;
mod escape;
mod formats;
mod line_index;
#[cfg(feature = "map")]
mod map;
#[cfg(feature = "store")]
mod store;
mod text;

pub use error::{Error, Setting, Warning};
pub use escape::Escaped;
#[cfg(feature = "kgram-model")]
pub use formats::arpa;
#[cfg(feature = "corpus")]
pub use formats::corpus;
#[cfg(feature = "tables")]
pub use formats::{counts, dictionary, sources};
pub use line_index::LineIndex;
#[cfg(feature = "map")]
pub use map::map;
#[cfg(feature = "store")]
pub use store::atomic::{check_writable, write_atomically};
#[cfg(feature = "prefix-ranker")]
pub use store::learned;
#[cfg(feature = "tables")]
pub use text::number::DecimalMark;
#[cfg(feature = "decode")]
pub use text::{decode::decode, encoding::Encoding};
