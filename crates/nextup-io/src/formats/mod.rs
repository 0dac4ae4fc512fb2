//! One reader for each kind of file.

#[cfg(feature = "kgram-model")]
pub mod arpa;
#[cfg(feature = "corpus")]
pub mod corpus;
#[cfg(feature = "tables")]
pub mod counts;
#[cfg(feature = "tables")]
pub mod dictionary;
#[cfg(feature = "tables")]
mod rime;
#[cfg(feature = "tables")]
mod sheet;
#[cfg(feature = "tables")]
pub mod sources;
