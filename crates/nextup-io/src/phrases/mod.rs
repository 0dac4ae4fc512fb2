//! A phrase index on disk: built from corpora as people have them, and asked in text.
//!
//! ```
//! use nextup_io::phrases::{Index, Options, Writer};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("index");
//! let mut writer = Writer::create(&path, &Options::new().lines(true))?;
//! writer.read("The tide turns.\nAt noon, the tide turns back.\n".as_bytes())?;
//! writer.commit()?;
//!
//! // SAFETY: Only a `Writer` changes the folder, and it writes over no shard.
//! let index = unsafe { Index::open(&path) }?;
//! assert_eq!(index.count("the tide")?, 2);
//!
//! let mut kept = Vec::new();
//! let mut dedup = index.deduplicator(3, 1 << 30)?;
//! dedup.read("The tide turns.\nAt noon, the tide turns back.\n".as_bytes(), &mut kept)?;
//! assert_eq!(dedup.finish()?.cut_tokens, 3);
//! assert_eq!(kept, b"The tide turns.\nAt noon,  back.\n");
//! # Ok::<(), nextup_io::Error>(())
//! ```

// Each imports only from those before it.
mod options;

mod answers;
mod folder;
mod scanning;
mod tokens;

mod cutting;

mod dedup;

mod index;

mod writer;

pub use answers::{Followers, Place, RowMatch, Sizes, Stretch};
pub use dedup::{Deduplicator, Totals};
pub use index::Index;
pub use options::Options;
pub use writer::Writer;
