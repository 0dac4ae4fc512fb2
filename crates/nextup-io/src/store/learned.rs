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

use super::atomic::{check_writable, follow_links, write_atomically};
use super::lock;
use crate::text::chunks::{DUMP, read_text};
use crate::text::stored_text::{Stored, unescape};
use crate::{Error, Escaped, decode};

const MAGIC: &str = "nextup-learned";
/// A file that has no ids and no times stays at version 1.
const VERSION: u64 = 2;
const LEGENDS: [&str; 2] = [
    "# Rows, with tabs between fields: uses N TEXT [KEY], added WEIGHT TEXT [KEY], hidden TEXT",
    "# Rows, with tabs between fields: uses N NAME, faded SUM TIME NAME, added WEIGHT NAME, hidden TEXT. NAME is TEXT [KEY [ID]]",
];

/// A learned file. Its public fields are those of `prefix_ranker::Learned`; what it holds of ids and
/// times is written back as it was. The feature `prefix-ranker` converts all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// The uses of each `(key, text)` that has no external id.
    pub uses: BTreeMap<(String, String), u64>,
    /// Each `(key, text)` that was added, with its weight.
    pub added: BTreeMap<(String, String), u64>,
    /// The texts that are hidden.
    pub hidden: BTreeSet<String>,
    uses_by_id: BTreeMap<(String, String, String), u64>,
    added_by_id: BTreeMap<(String, String, String), u64>,
    /// The bits of each sum, and its time.
    faded: BTreeMap<(String, String, Option<String>), (u64, u64)>,
    /// The owner's comments, which are written back.
    comments: Vec<String>,
}

/// Reads a learned file. An empty input holds nothing.
///
/// # Errors
///
/// If it is damaged, from a newer release, or some other file.
pub fn read(reader: impl Read) -> Result<Contents, Error> {
    let (text, mut contents) = (read_text(reader, DUMP)?, Contents::default());
    let lines = text.lines().map(str::trim_ascii).zip(1..).filter(|(row, _)| !row.is_empty());
    let is_comment = |(row, _): &(&str, u64)| row.starts_with('#');
    let mut rows = lines.clone().filter(|row| !is_comment(row));
    let Some((first, mut line)) = rows.next().or(lines.clone().next()) else { return Ok(contents) };
    let version =
        match first.strip_prefix(MAGIC).and_then(|version| version.trim_ascii().parse().ok()) {
            Some(version @ 1..=VERSION) => version,
            Some(version @ 1..) => return Err(Error::NewerVersion { line, version }),
            _ => {
                return Err(Error::unexpected(
                    line,
                    format_args!("a learned file, which begins `{MAGIC} 1`"),
                    first,
                ));
            }
        };
    loop {
        let row;
        (row, line) = rows.next().ok_or_else(|| Error::cut_off(line, "the last line, `end`"))?;
        match row {
            "end" => break,
            _ => contents.read_row(row, line, version)?,
        }
    }
    if let Some((row, line)) = rows.next() {
        return Err(Error::unexpected(line, "no row after the line `end`", row));
    }
    let comments = lines.filter(is_comment).map(|(row, _)| row);
    contents.comments = comments.filter(|row| !LEGENDS.contains(row)).map(String::from).collect();
    Ok(contents)
}

impl Contents {
    /// Returns all that the file holds, for `Ranker::set_learned`.
    #[cfg(feature = "prefix-ranker")]
    pub fn learned(&self) -> prefix_ranker::Learned {
        let (mut learned, Self { uses, added, hidden, uses_by_id, added_by_id, faded, .. }) =
            (prefix_ranker::Learned::default(), self.clone());
        (learned.uses, learned.added, learned.hidden) = (uses, added, hidden);
        (learned.uses_by_id, learned.added_by_id) = (uses_by_id, added_by_id);
        let sum = |(name, (sum, time))| {
            Some((name, prefix_ranker::Faded::new(f64::from_bits(sum), time)?))
        };
        learned.faded = faded.into_iter().filter_map(sum).collect();
        learned
    }

    /// Replaces all but the owner's comments by what `Ranker::learned` gave.
    #[cfg(feature = "prefix-ranker")]
    pub fn set_learned(&mut self, learned: prefix_ranker::Learned) {
        let prefix_ranker::Learned { uses, added, hidden, uses_by_id, added_by_id, faded, .. } =
            learned;
        let faded = faded
            .into_iter()
            .map(|(name, faded)| (name, (faded.sum().to_bits(), faded.time())))
            .collect();
        *self = Self {
            uses,
            added,
            hidden,
            uses_by_id,
            added_by_id,
            faded,
            comments: std::mem::take(&mut self.comments),
        };
    }

    fn read_row(&mut self, row: &str, line: u64, version: u64) -> Result<(), Error> {
        let fields: Vec<&str> =
            row.split('\t').map(str::trim_ascii).filter(|field| !field.is_empty()).collect();
        let whole = |number: &str| {
            let expected = format_args!("a whole number from 0 to {}", u64::MAX);
            number.parse::<u64>().map_err(|_| Error::unexpected(line, expected, number))
        };
        let name = |text: &str, rest: &[&str]| {
            (
                unescape(rest.first().unwrap_or(&text)).into_owned(),
                unescape(text).into_owned(),
                rest.get(1).map(|id| unescape(id).into_owned()),
            )
        };
        match fields[..] {
            ["hidden", text] => _ = self.hidden.insert(unescape(text).into()),
            [kind @ ("uses" | "added"), number, text, ref rest @ ..]
                if rest.len() as u64 <= version =>
            {
                let (plain, by_id) = if kind == "uses" {
                    (&mut self.uses, &mut self.uses_by_id)
                } else {
                    (&mut self.added, &mut self.added_by_id)
                };
                let sum = match name(text, rest) {
                    (key, text, None) => plain.entry((key, text)).or_default(),
                    (key, text, Some(id)) => by_id.entry((key, text, id)).or_default(),
                };
                *sum = sum.saturating_add(whole(number)?);
            }
            ["faded", sum, time, text, ref rest @ ..] if version > 1 && rest.len() <= 2 => {
                let parsed = sum.parse().ok().filter(|&sum: &f64| sum.is_finite() && sum > 0.0);
                let sum = parsed.ok_or_else(|| Error::unexpected(line, "a sum above 0", sum))?;
                if self.faded.insert(name(text, rest), (sum.to_bits(), whole(time)?)).is_some() {
                    return Err(Error::unexpected(line, "one faded sum for each entry", row));
                }
            }
            _ => {
                let expected = match version {
                    1 => {
                        "`uses N TEXT [KEY]`, `added WEIGHT TEXT [KEY]` or `hidden TEXT`, with tabs between the fields"
                    }
                    _ => {
                        "`uses N NAME`, `faded SUM TIME NAME`, `added WEIGHT NAME` or `hidden TEXT`, with tabs between the fields"
                    }
                };
                return Err(Error::unexpected(line, expected, row));
            }
        }
        Ok(())
    }
}

fn stored(text: &str) -> Stored<'_> {
    Stored { text, keeps_inner_spaces: true }
}

/// Ends a row with its text, and as many of its key and id as it needs.
fn write_name(
    writer: &mut impl Write,
    key: &str,
    text: &str,
    id: Option<&String>,
) -> io::Result<()> {
    write!(writer, "\t{}", stored(text))?;
    match id {
        Some(id) => writeln!(writer, "\t{}\t{}", stored(key), stored(id)),
        None if key == text => writeln!(writer),
        None => writeln!(writer, "\t{}", stored(key)),
    }
}

/// Writes a learned file, in small pieces. The same contents always give the same bytes.
///
/// # Errors
///
/// If the writer fails.
pub fn write(mut writer: impl Write, contents: &Contents) -> io::Result<()> {
    let is_plain = contents.uses_by_id.is_empty()
        && contents.added_by_id.is_empty()
        && contents.faded.is_empty();
    let version = if is_plain { 1 } else { 2 };
    writeln!(writer, "{MAGIC} {version}\n{}", LEGENDS[version - 1])?;
    contents
        .comments
        .iter()
        .try_for_each(|comment| writeln!(writer, "{}", Escaped(&comment.replace('\t', " "))))?;
    for (kind, plain, by_id) in [
        ("uses", &contents.uses, &contents.uses_by_id),
        ("added", &contents.added, &contents.added_by_id),
    ] {
        let by_id = by_id.iter().map(|((key, text, id), number)| (key, text, Some(id), number));
        for (key, text, id, number) in
            plain.iter().map(|((key, text), number)| (key, text, None, number)).chain(by_id)
        {
            write!(writer, "{kind}\t{number}")?;
            write_name(&mut writer, key, text, id)?;
        }
    }
    for ((key, text, id), &(sum, time)) in &contents.faded {
        write!(writer, "faded\t{:?}\t{time}", f64::from_bits(sum))?;
        write_name(&mut writer, key, text, id.as_ref())?;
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
    /// As [`load`], so that a damaged or foreign file is never overwritten, or as
    /// [`check_writable`].
    pub fn begin(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = follow_links(path.as_ref())?;
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("expected a regular file").into());
        }
        check_writable(&path)?;
        let lock_path = path.with_added_extension("lock");
        if !lock_path.exists() {
            // Leave no lock file beside a file that is not ours.
            load(&path)?;
        }
        let lock = lock::acquire(&lock_path, &path)?;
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
