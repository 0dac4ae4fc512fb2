//! Bytes to text: unpacking, decoding and lines.

#[cfg(feature = "tables")]
pub(crate) mod comment;
#[cfg(feature = "decode")]
pub(crate) mod decode;
#[cfg(feature = "decode")]
pub(crate) mod encoding;
#[cfg(any(feature = "json", feature = "tables"))]
pub(crate) mod json_start;
pub(crate) mod kind;
pub(crate) mod lines;
pub(crate) mod spaces;
#[cfg(feature = "tables")]
pub(crate) mod stored_text;
pub(crate) mod texts;
#[cfg(feature = "decode")]
mod unpack;
#[cfg(feature = "tables")]
pub(crate) mod whole;
