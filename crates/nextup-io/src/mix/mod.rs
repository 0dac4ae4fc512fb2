//! Blends the rows of the files that a table of sources names, or sequences packed from them.
//!
//! A source is a file, a folder or a pattern. Its files are its *shards*, and may be under gzip or zstd.
//!
//! ```
//! use min_append_sequence::Worker;
//! use nextup_io::mix::{Mixer, Options};
//! use nextup_io::sources;
//!
//! # let folder = tempfile::tempdir()?;
//! # std::fs::write(folder.path().join("web-1"), "w1\nw2\n")?;
//! # std::fs::write(folder.path().join("web-2"), "w3\n")?;
//! # std::fs::write(folder.path().join("code"), "c1\n")?;
//! let table = sources::read("name,weight\nweb-*,3\ncode,1\n".as_bytes(), &sources::Options::new())?;
//! let mut mixer = Mixer::open(&table, &folder, 0..4, &Options::new().seed(Some(7)))?;
//! let mut lines = Vec::new();
//! mixer.visit_lines(Worker::ALONE, |line| {
//!     lines.push(line.to_vec());
//!     Ok::<(), nextup_io::Error>(())
//! })?;
//! lines.sort();
//! assert_eq!(lines, [b"c1", b"w1", b"w2", b"w3"]);
//! # Ok::<(), nextup_io::Error>(())
//! ```

mod counter;
mod data_set;
mod held;
mod index;
mod listing;
mod measure;
mod mixer;
mod options;
mod packer;
mod plan;
mod recipe;

pub use mixer::Mixer;
pub use options::{Options, Size};
pub use plan::{Plan, PlannedSource};
