//! The learned file: what a ranker has learned, as text that its owner can read and edit.
//!
//! ```
//! use nextup_io::learned::{self, Update};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("learned.txt");
//! let mut update = Update::begin(&path)?;
//! *update.contents.uses.entry(("nihao".into(), "你好".into())).or_default() += 1;
//! update.commit()?;
//! assert_eq!(learned::load(&path)?.uses.len(), 1);
//! # Ok::<(), nextup_io::Error>(())
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::atomic::{follow_links, write_atomically};
use crate::chunks::read_text;
use crate::stored_text::{Stored, unescape};
use crate::{Error, Escaped, decode};

const MAGIC: &str = "nextup-learned";
const VERSION: u64 = 1;
const LEGEND: &str =
    "# Rows, with tabs between fields: uses N TEXT [KEY], added WEIGHT TEXT [KEY], hidden TEXT";

/// A learned file. Its public fields are those of `prefix_ranker::Learned`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// The uses of each `(key, text)`.
    pub uses: BTreeMap<(String, String), u64>,
    /// Each `(key, text)` that was added, with its weight.
    pub added: BTreeMap<(String, String), u64>,
    /// The texts that are hidden.
    pub hidden: BTreeSet<String>,
    /// The owner's comments, which are written back.
    comments: Vec<String>,
}

/// Reads a learned file. An empty input holds nothing.
///
/// # Errors
///
/// If it is damaged, from a newer release, or some other file.
pub fn read(reader: impl Read) -> Result<Contents, Error> {
    let (text, mut contents) = (read_text(reader)?, Contents::default());
    let lines = text.lines().map(str::trim_ascii).zip(1..).filter(|(row, _)| !row.is_empty());
    let (comments, rows): (Vec<_>, Vec<_>) = lines.partition(|(row, _)| row.starts_with('#'));
    let Some(&(first, line)) = rows.first().or(comments.first()) else { return Ok(contents) };
    match first.strip_prefix(MAGIC).and_then(|version| version.trim_ascii().parse().ok()) {
        Some(VERSION) => {}
        Some(version @ 1..) => return Err(Error::NewerVersion { line, version }),
        _ => {
            return Err(Error::unexpected(
                line,
                format_args!("a learned file, which begins `{MAGIC} {VERSION}`"),
                first,
            ));
        }
    }
    let end = rows.iter().position(|&(row, _)| row == "end");
    rows[1..end.unwrap_or(rows.len())]
        .iter()
        .try_for_each(|&(row, line)| contents.read_row(row, line))?;
    let Some(end) = end else {
        return Err(Error::cut_off(rows[rows.len() - 1].1, "the last line, `end`"));
    };
    if let Some(&(row, line)) = rows.get(end + 1) {
        return Err(Error::unexpected(line, "no row after the line `end`", row));
    }
    contents.comments = comments
        .into_iter()
        .filter(|&(row, _)| row != LEGEND)
        .map(|(row, _)| row.to_owned())
        .collect();
    Ok(contents)
}

impl Contents {
    fn read_row(&mut self, row: &str, line: u64) -> Result<(), Error> {
        let fields: Vec<&str> =
            row.split('\t').map(str::trim_ascii).filter(|field| !field.is_empty()).collect();
        match fields[..] {
            ["hidden", text] => _ = self.hidden.insert(unescape(text).into()),
            [kind @ ("uses" | "added"), number, text, ref key @ ..] if key.len() < 2 => {
                let expected = format_args!("a whole number from 0 to {}", u64::MAX);
                let number: u64 =
                    number.parse().map_err(|_| Error::unexpected(line, expected, number))?;
                let name = (unescape(key.first().unwrap_or(&text)).into(), unescape(text).into());
                let sum = if kind == "uses" { &mut self.uses } else { &mut self.added }
                    .entry(name)
                    .or_default();
                *sum = sum.saturating_add(number);
            }
            _ => {
                let expected = "`uses N TEXT [KEY]`, `added WEIGHT TEXT [KEY]` or `hidden TEXT`, with tabs between the fields";
                return Err(Error::unexpected(line, expected, row));
            }
        }
        Ok(())
    }
}

/// Writes a learned file, in small pieces. The same contents always give the same bytes.
///
/// # Errors
///
/// If the writer fails.
pub fn write(mut writer: impl Write, contents: &Contents) -> io::Result<()> {
    let stored = |text| Stored { text, keeps_inner_spaces: true };
    writeln!(writer, "{MAGIC} {VERSION}\n{LEGEND}")?;
    contents
        .comments
        .iter()
        .try_for_each(|comment| writeln!(writer, "{}", Escaped(&comment.replace('\t', " "))))?;
    for (kind, numbers) in [("uses", &contents.uses), ("added", &contents.added)] {
        for ((key, text), number) in numbers {
            write!(writer, "{kind}\t{number}\t{}", stored(text))?;
            if key == text { writeln!(writer) } else { writeln!(writer, "\t{}", stored(key)) }?;
        }
    }
    contents.hidden.iter().try_for_each(|text| writeln!(writer, "hidden\t{}", stored(text)))?;
    writeln!(writer, "end")
}

/// Reads the learned file at `path`. One that does not exist holds nothing.
///
/// # Errors
///
/// As [`read`].
pub fn load(path: impl AsRef<Path>) -> Result<Contents, Error> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Contents::default()),
        file => read(decode(file?, None)?),
    }
}

/// A change to a learned file, during which no other process or thread can begin one.
///
/// The lock is on an empty file beside it, whose name ends in `.lock`. Dropping the update without
/// [`commit`](Self::commit) changes nothing.
#[derive(Debug)]
pub struct Update {
    /// What the file holds, and after `commit` will hold.
    pub contents: Contents,
    path: PathBuf,
    _lock: File,
}

impl Update {
    /// Waits for the lock, and reads the file.
    ///
    /// # Errors
    ///
    /// As [`load`], so that a damaged or foreign file is never overwritten.
    pub fn begin(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = follow_links(path.as_ref())?;
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("expected a regular file").into());
        }
        let lock_path = path.with_added_extension("lock");
        if !lock_path.exists() {
            // Leave no lock file beside a file that is not ours.
            load(&path)?;
        }
        let lock = File::options().append(true).create(true).open(lock_path)?;
        lock.lock()?;
        Ok(Self { contents: load(&path)?, path, _lock: lock })
    }

    /// Writes the file with [`write_atomically`], and gives up the lock.
    ///
    /// # Errors
    ///
    /// If the file system fails. The file is then as it was.
    pub fn commit(self) -> Result<(), Error> {
        Ok(write_atomically(&self.path, |writer| write(writer, &self.contents))?)
    }
}
