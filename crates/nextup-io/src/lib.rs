#![doc = include_str!("../README.md")]

mod chunks;
pub mod contest;
#[cfg(feature = "corpus")]
pub mod corpus;
#[cfg(feature = "decode")]
mod decode;
mod error;
mod escape;
#[cfg(feature = "store")]
mod store;
#[cfg(any(feature = "store", feature = "tables"))]
mod stored_text;
#[cfg(feature = "tables")]
mod tables;
mod texts;

#[cfg(feature = "decode")]
pub use decode::{Encoding, decode};
pub use error::{Error, Warning};
pub use escape::Escaped;
#[cfg(feature = "store")]
pub use store::{atomic::write_atomically, learned};
#[cfg(feature = "tables")]
pub use tables::{counts, dictionary, number::DecimalMark, sources};
