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
//!
//! let mut later = Ranker::new(["tea", "tide"])?;
//! learned::restore(&path, &mut later)?;
//! assert_eq!(later.learned(), ranker.learned());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod layout;
mod log;
mod reading;
mod writing;

use std::borrow::BorrowMut;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use prefix_ranker::{Learned, Ranker};

use super::atomic::{Readers, check_writable, follow_links, replace};
use super::lock;
use crate::Error;
use log::Log;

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

    fn of_log(log: &Log) -> Result<Self, Error> {
        let mut comments = Vec::new();
        let learned = reading::lessons(&log.text, &mut comments).collect::<Result<_, _>>()?;
        Ok(Self { learned, comments })
    }
}

/// Reads a learned file. An empty input holds nothing.
///
/// # Errors
///
/// If it is damaged, from a newer release, or some other file.
pub fn read(reader: impl Read) -> Result<Contents, Error> {
    Contents::of_log(&Log::read(reader)?)
}

/// Writes a learned file, in small pieces. The same contents always give the same bytes.
///
/// # Errors
///
/// If the writer fails, or a row or the whole file would be longer than [`read`] accepts.
pub fn write(writer: impl Write, contents: &Contents) -> io::Result<()> {
    writing::write_file(writer, &contents.comments, contents.learned.lessons())
}

/// Reads the learned file at `path`. One that does not exist holds nothing.
///
/// # Errors
///
/// As [`read`].
pub fn load(path: impl AsRef<Path>) -> Result<Contents, Error> {
    Contents::of_log(&Log::load(path.as_ref())?)
}

/// Replaces all that a ranker has learned by what the file at `path` holds. For a large file, that
/// is several times as fast as [`load`] and `Ranker::set_learned`.
///
/// # Errors
///
/// As [`load`], or if the added entries take the ranker past its limits.
pub fn restore<T: Default>(path: impl AsRef<Path>, ranker: &mut Ranker<T>) -> Result<(), Error> {
    let log = Log::load(path.as_ref())?;
    ranker.set_lessons(reading::lessons(&log.text, &mut Vec::new()))?;
    Ok(())
}

/// Brings a `Ranker` or a [`Completer`](crate::Completer) up to date with the learned file at
/// `path`, applies `change` to it, and has the result on disk before it returns. Any number of
/// processes can do this at once.
///
/// It reads the whole file, and appends the change. It writes the file anew only now and then, or
/// for a change that `Ranker::lessons_since` cannot give.
///
/// # Errors
///
/// As [`Update`], or if `change` fails. The file is then as it was.
pub fn update<L: BorrowMut<Ranker>, T, E: From<Error>>(
    path: impl AsRef<Path>,
    learner: &mut L,
    change: impl FnOnce(&mut L) -> Result<T, E>,
) -> Result<T, E> {
    let locked = Locked::acquire(path.as_ref())?;
    let log = Log::load(&locked.path)?;
    let mut comments = Vec::new();
    let lessons = reading::lessons(&log.text, &mut comments);
    let mark = L::borrow_mut(learner).set_lessons(lessons)?;

    let result = change(learner)?;

    let ranker = L::borrow(learner);
    let appendix = ranker.lessons_since(mark).map(writing::change);
    let saved = match appendix.transpose().map_err(Error::from)? {
        Some(bytes) if log.has_room_for(&bytes) => log::append(&locked.path, &bytes),
        _ => locked.replace(|writer| writing::write_file(writer, &comments, ranker.lessons())),
    };
    saved.map_err(Error::from)?;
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
    locked: Locked,
}

impl Update {
    /// Waits for the lock, and reads the file.
    ///
    /// # Errors
    ///
    /// As [`load`], so that a damaged or foreign file is never overwritten, or as
    /// [`check_writable`].
    pub fn begin(path: impl AsRef<Path>) -> Result<Self, Error> {
        let locked = Locked::acquire(path.as_ref())?;
        Ok(Self {
            contents: load(&locked.path)?,
            locked,
        })
    }

    /// Writes the file as [`write_atomically`](crate::write_atomically) does, and gives up the
    /// lock. A new file is its owner's alone, since it is a history of what was typed.
    ///
    /// # Errors
    ///
    /// As [`write()`], or if the file system fails. The file is then as it was.
    pub fn commit(self) -> Result<(), Error> {
        Ok(self
            .locked
            .replace(|writer| write(writer, &self.contents))?)
    }
}

/// A learned file that no other writer changes while this lives.
#[derive(Debug)]
struct Locked {
    path: PathBuf,
    _lock: File,
}

impl Locked {
    fn acquire(path: &Path) -> Result<Self, Error> {
        let path = follow_links(path)?;
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("expected a regular file").into());
        }
        check_writable(&path)?;
        let lock_path = path.with_added_extension("lock");
        if !lock_path.exists() {
            // Leave no lock file beside a file that is not ours.
            let log = Log::load(&path)?;
            reading::lessons(&log.text, &mut Vec::new()).try_for_each(|lesson| lesson.map(drop))?;
        }
        let lock = lock::acquire(&lock_path, &path)?;
        Ok(Self { path, _lock: lock })
    }

    fn replace(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        replace(&self.path, Readers::OwnerAlone, write)
    }
}
