//! The learned file: what a ranker has learned, as text that its owner can read and edit.
//!
//! ```
//! use nextup_io::learned;
//! use prefix_ranker::Ranker;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("learned.txt");
//! let mut ranker = Ranker::new(["tea", "tide"])?;
//! learned::update(&path, &mut ranker, |ranker| {
//!     ranker.pick("ti", 0);
//!     Ok::<(), nextup_io::Error>(())
//! })?;
//! assert_eq!(learned::load(&path)?.learned(), &ranker.learned());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::BorrowMut;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use prefix_ranker::{Faded, Learned, Ranker};

use super::atomic::{Readers, check_writable, follow_links, replace};
use super::lock;
use super::readable::Readable;
use crate::table::cells::filled_lines;
use crate::text::stored_text::{Stored, unescape};
use crate::text::whole::{DUMP, read_text};
use crate::{Error, Escaped, decode};

const MAGIC: &str = "nextup-learned";
/// A file that has no ids and no times stays at version 1.
const VERSION: u64 = 2;
/// The comment under the first line, for each version.
const LEGENDS: [&str; 2] = [
    "# Rows, with tabs between fields: uses N TEXT [KEY], added WEIGHT TEXT [KEY], hidden TEXT",
    "# Rows, with tabs between fields: uses N NAME, faded SUM TIME NAME, added WEIGHT NAME, hidden TEXT. NAME is TEXT [KEY [ID]]",
];

/// A learned file: a ranker's [`Learned`], and the owner's comments, which are written back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    learned: Learned,
    comments: Vec<String>,
}

impl Contents {
    /// Returns what was learned, for `Ranker::set_learned`.
    pub fn learned(&self) -> &Learned {
        &self.learned
    }

    /// Replaces what was learned by what `Ranker::learned` gave.
    pub fn set_learned(&mut self, learned: Learned) {
        self.learned = learned;
    }
}

/// Reads a learned file. An empty input holds nothing.
///
/// # Errors
///
/// If it is damaged, from a newer release, or some other file.
pub fn read(reader: impl Read) -> Result<Contents, Error> {
    let text = read_text(reader, DUMP)?;
    let mut contents = Contents::default();
    let mut version = None;
    let mut has_ended = false;
    let mut last_line = None;
    for (line, row) in filled_lines(&text) {
        last_line = Some(line);
        if row.starts_with('#') {
            if !LEGENDS.contains(&row) {
                contents.comments.push(row.to_owned());
            }
            continue;
        }
        match version {
            None => version = Some(read_version(row, line)?),
            Some(_) if has_ended => {
                return Err(Error::unexpected(line, "no row after the line `end`", row));
            }
            Some(_) if row == "end" => has_ended = true,
            Some(version) => read_row(&mut contents.learned, row, line, version)?,
        }
    }
    match last_line {
        Some(line) if version.is_none() => Err(Error::cut_off(line, expected_start())),
        Some(line) if !has_ended => Err(Error::cut_off(line, "the last line, `end`")),
        _ => Ok(contents),
    }
}

fn expected_start() -> String {
    format!("a learned file, which begins `{MAGIC} 1`")
}

fn read_version(row: &str, line: u64) -> Result<u64, Error> {
    let version = row
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.trim_ascii().parse().ok());
    match version {
        Some(version @ 1..=VERSION) => Ok(version),
        Some(version @ 1..) => Err(Error::NewerVersion { line, version }),
        _ => Err(Error::unexpected(line, expected_start(), row)),
    }
}

fn read_row(learned: &mut Learned, row: &str, line: u64, version: u64) -> Result<(), Error> {
    // No row has more fields than `faded SUM TIME TEXT KEY ID`, so one more shows a fault.
    let fields = row
        .split('\t')
        .map(str::trim_ascii)
        .filter(|field| !field.is_empty());
    let fields: Vec<&str> = fields.take(7).collect();
    // Ids came with version 2.
    let most_after_text = if version == 1 { 1 } else { 2 };
    match fields[..] {
        ["hidden", text] => {
            learned.hidden.insert(unescape(text).into_owned());
        }
        [kind @ ("uses" | "added"), number, text, ref rest @ ..]
            if rest.len() <= most_after_text =>
        {
            let (key, text, id) = read_name(text, rest);
            let sum = match (kind, id) {
                ("uses", None) => learned.uses.entry((key, text)).or_default(),
                ("uses", Some(id)) => learned.uses_by_id.entry((key, text, id)).or_default(),
                (_, None) => learned.added.entry((key, text)).or_default(),
                (_, Some(id)) => learned.added_by_id.entry((key, text, id)).or_default(),
            };
            *sum = sum.saturating_add(read_whole(number, line)?);
        }
        ["faded", sum, time, text, ref rest @ ..]
            if version > 1 && rest.len() <= most_after_text =>
        {
            let time = read_whole(time, line)?;
            let parsed = sum.parse().ok().filter(|&sum: &f64| sum > 0.0);
            let Some(faded) = parsed.and_then(|sum| Faded::new(sum, time)) else {
                return Err(Error::unexpected(line, "a sum above 0", sum));
            };
            // Adding the sums of repeated rows takes the half-life, so it is left to the ranker.
            match learned.faded.entry(read_name(text, rest)) {
                Entry::Vacant(first) => {
                    first.insert(faded);
                }
                Entry::Occupied(first) => {
                    let more = learned.more_faded.entry(first.key().clone());
                    more.or_default().push(faded);
                }
            }
        }
        _ => {
            let rows = match version {
                1 => "`uses N TEXT [KEY]`, `added WEIGHT TEXT [KEY]` or `hidden TEXT`",
                _ => "`uses N NAME`, `faded SUM TIME NAME`, `added WEIGHT NAME` or `hidden TEXT`",
            };
            let expected = format!("{rows}, with tabs between the fields");
            return Err(Error::unexpected(line, expected, row));
        }
    }
    Ok(())
}

/// Returns the key, the text and the id, which is how [`Learned`] names an entry.
fn read_name(text: &str, key_and_id: &[&str]) -> (String, String, Option<String>) {
    let key = key_and_id.first().unwrap_or(&text);
    let id = key_and_id.get(1).map(|id| unescape(id).into_owned());
    (unescape(key).into_owned(), unescape(text).into_owned(), id)
}

fn read_whole(field: &str, line: u64) -> Result<u64, Error> {
    field.parse().map_err(|_| {
        Error::unexpected(
            line,
            format_args!("a whole number from 0 to {}", u64::MAX),
            field,
        )
    })
}

/// Writes a learned file, in small pieces. The same contents always give the same bytes.
///
/// # Errors
///
/// If the writer fails, or a row or the whole file would be longer than [`read`] accepts.
pub fn write(writer: impl Write, contents: &Contents) -> io::Result<()> {
    let mut writer = Readable::new(writer, DUMP);
    let learned = &contents.learned;
    let has_ids = !learned.uses_by_id.is_empty() || !learned.added_by_id.is_empty();
    let has_times = !learned.faded.is_empty() || !learned.more_faded.is_empty();
    let version = if has_ids || has_times { 2 } else { 1 };
    writeln!(writer, "{MAGIC} {version}")?;
    writeln!(writer, "{}", LEGENDS[version - 1])?;
    for comment in &contents.comments {
        writeln!(writer, "{}", Escaped(&comment.replace('\t', " ")))?;
    }
    for (kind, without_ids, with_ids) in [
        ("uses", &learned.uses, &learned.uses_by_id),
        ("added", &learned.added, &learned.added_by_id),
    ] {
        for ((key, text), number) in without_ids {
            write!(writer, "{kind}\t{number}")?;
            write_name(&mut writer, key, text, None)?;
        }
        for ((key, text, id), number) in with_ids {
            write!(writer, "{kind}\t{number}")?;
            write_name(&mut writer, key, text, Some(id))?;
        }
    }
    for (name, faded) in &learned.faded {
        write_faded(&mut writer, name, faded)?;
    }
    for (name, sums) in &learned.more_faded {
        for faded in sums {
            write_faded(&mut writer, name, faded)?;
        }
    }
    for text in &learned.hidden {
        writeln!(writer, "hidden\t{}", stored(text))?;
    }
    writeln!(writer, "end")
}

fn write_faded(
    writer: &mut impl Write,
    (key, text, id): &(String, String, Option<String>),
    faded: &Faded,
) -> io::Result<()> {
    write!(writer, "faded\t{:?}\t{}", faded.sum(), faded.time())?;
    write_name(writer, key, text, id.as_deref())
}

/// Ends a row with its text, and as many of its key and id as it needs.
fn write_name(writer: &mut impl Write, key: &str, text: &str, id: Option<&str>) -> io::Result<()> {
    write!(writer, "\t{}", stored(text))?;
    match id {
        Some(id) => writeln!(writer, "\t{}\t{}", stored(key), stored(id)),
        None if key == text => writeln!(writer),
        None => writeln!(writer, "\t{}", stored(key)),
    }
}

fn stored(text: &str) -> Stored<'_> {
    Stored {
        text,
        keeps_inner_spaces: true,
    }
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

/// Brings a `Ranker` or a [`Completer`](crate::Completer) up to date with the learned file at
/// `path`, applies `change` to it, and has the result on disk before it returns. Any number of
/// processes can do this at once.
///
/// # Errors
///
/// As [`Update`], or if `change` fails. The file is then as it was.
pub fn update<L: BorrowMut<Ranker>, T, E: From<Error>>(
    path: impl AsRef<Path>,
    learner: &mut L,
    change: impl FnOnce(&mut L) -> Result<T, E>,
) -> Result<T, E> {
    let mut update = Update::begin(path)?;
    L::borrow_mut(learner)
        .set_learned(update.contents.learned())
        .map_err(Error::from)?;
    let result = change(learner)?;
    update.contents.set_learned(L::borrow(learner).learned());
    update.commit()?;
    Ok(result)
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
        Ok(Self {
            contents: load(&path)?,
            path,
            _lock: lock,
        })
    }

    /// Writes the file as [`write_atomically`](crate::write_atomically) does, and gives up the
    /// lock. A new file is its owner's alone, since it is a history of what was typed.
    ///
    /// # Errors
    ///
    /// As [`write()`], or if the file system fails. The file is then as it was.
    pub fn commit(self) -> Result<(), Error> {
        Ok(replace(&self.path, Readers::OwnerAlone, |writer| {
            write(writer, &self.contents)
        })?)
    }
}
