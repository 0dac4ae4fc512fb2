//! Dictionaries: entries to complete, with or without weights and keys.
//!
//! ```
//! use nextup_io::dictionary::{self, Format, Options};
//!
//! let words = dictionary::read("Word;Count\nnew york;1.200,5\nc#;3\n".as_bytes(), &Options::new())?;
//! assert_eq!(words.format(), Format::Semicolon);
//! assert!(words.entries().map(|e| (e.text, e.weight)).eq([("new york", 12005), ("c#", 30)]));
//! # Ok::<(), nextup_io::Error>(())
//! ```

mod entries;
mod options;
mod reader;
mod rime;

pub use self::entries::{Dictionary, Entry};
pub use self::options::Options;
#[cfg(feature = "prefix-ranker")]
pub(crate) use self::reader::USUAL_SEPARATOR;
pub use self::reader::{read, read_file};
pub use crate::form::Format;
