//! Bytes to text, and text to lines, cells and numbers. Nothing here guesses the form of a table.

#[cfg(any(feature = "corpus", feature = "kgram-model"))]
pub(crate) mod bad_bytes;
#[cfg(feature = "tables")]
pub(crate) mod cells;
pub(crate) mod chunks;
#[cfg(feature = "decode")]
pub(crate) mod decode;
#[cfg(feature = "decode")]
pub(crate) mod encoding;
#[cfg(feature = "decode")]
mod gzip;
pub(crate) mod kind;
#[cfg(any(feature = "corpus", feature = "kgram-model"))]
pub(crate) mod lines;
#[cfg(feature = "tables")]
pub(crate) mod number;
#[cfg(any(feature = "prefix-ranker", feature = "tables"))]
pub(crate) mod stored_text;
pub(crate) mod texts;
#[cfg(feature = "decode")]
mod zstd;
