//! Notices that a file is changed while it is in use.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

/// The length of a [`Passage`], if a read gave so much.
const PASSAGE_LEN: usize = 1 << 12;

/// An open file, and what its size and its time of change were when it was opened.
///
/// Open one just before you map a file. Then [`check`](Self::check) it before each piece of work,
/// and again before you give out that work's answers. It looks at the open file and not at its name,
/// so a file that is renamed, removed, or replaced by a rename has not changed.
///
/// As a reader, it checks after each read, and so gives only bytes of the file as it was.
///
/// It misses a change that keeps the size, if the time is put back or the clock has not ticked since
/// the file was last written.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model");
/// std::fs::write(&path, "old")?;
/// let watch = nextup_io::Watch::open(&path)?;
/// assert!(watch.check().is_ok());
/// std::fs::write(&path, "newer")?;
/// assert!(watch.check().is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Watch {
    file: File,
    stamp: Stamp,
}

/// What tells one state of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    len: u64,
    /// Not every system keeps it.
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &File) -> io::Result<Self> {
        Ok(Self::from(&file.metadata()?))
    }

    /// Returns its size, `@`, and its time in nanoseconds since 1970, if it has one since then.
    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn to_text(self) -> String {
        let age = self
            .modified
            .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        format!("{}@{}", self.len, age.unwrap_or_default().as_nanos())
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
        }
    }
}

impl Watch {
    /// Opens a regular file, and notes how it is.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = File::open(path)?;
        let stamp = Stamp::of(&file)?;
        Ok(Self { file, stamp })
    }

    /// Opens a file that has to be as an earlier watch found it.
    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn reopen(path: &Path, stamp: Stamp) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { file, stamp })
    }

    /// Checks that the file has not been written to since it was opened. Takes one system call.
    ///
    /// # Errors
    ///
    /// If its size or its time differs, or cannot be learned.
    pub fn check(&self) -> io::Result<()> {
        if Stamp::of(&self.file)? != self.stamp {
            return Err(changed());
        }
        Ok(())
    }

    /// Returns a reader for a file that may be appended to meanwhile, such as a log. It reads on to
    /// whatever is then the end, and fails if the file is cut short or written over.
    ///
    /// When the size or the time changes, it compares a few kilobytes of its first read and of its
    /// latest two with the file. So it misses a change that leaves those in their places, and the
    /// file no shorter.
    pub fn allowing_appends(self) -> impl Read {
        GrowingFile {
            watch: self,
            first: None,
            previous: None,
        }
    }
}

/// See [`Watch::allowing_appends`].
struct GrowingFile {
    /// Its stamp is that of the latest state which passed for an append.
    watch: Watch,
    /// The end of the first read.
    first: Option<Passage>,
    /// The end of the latest read that gave anything, if that was not the first.
    previous: Option<Passage>,
}

/// Some bytes that were read, and where in the file they lay.
struct Passage {
    start: u64,
    bytes: Vec<u8>,
}

impl Passage {
    /// The end of `bytes`, which lie just before `end`.
    fn before(end: u64, bytes: &[u8]) -> Self {
        let len = bytes.len().min(PASSAGE_LEN);
        Self {
            start: end.saturating_sub(len as u64),
            bytes: bytes[bytes.len() - len..].to_vec(),
        }
    }

    /// Whether the file still has it. This moves the file's position.
    fn is_in(&self, mut file: &File) -> io::Result<bool> {
        file.seek(SeekFrom::Start(self.start))?;
        let mut found = Vec::new();
        file.take(self.bytes.len() as u64).read_to_end(&mut found)?;
        Ok(found == self.bytes)
    }
}

impl GrowingFile {
    /// Fails unless all that has happened to the file, up to the `latest` read, looks like appends.
    fn check(&mut self, latest: &Passage) -> io::Result<()> {
        let file = &self.watch.file;
        let stamp = Stamp::of(file)?;
        if stamp == self.watch.stamp {
            return Ok(());
        }
        // An append sets the time before the size, so the same size is no sign of another change.
        if stamp.len < self.watch.stamp.len {
            return Err(changed());
        }
        // The latest comes last, which puts the file's position back where it was.
        for passage in self.first.iter().chain(&self.previous).chain([latest]) {
            if !passage.is_in(file)? {
                return Err(changed());
            }
        }
        self.watch.stamp = stamp;
        Ok(())
    }
}

impl Read for GrowingFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.watch.file.read(buffer)?;
        let end = self.watch.file.stream_position()?;
        let latest = Passage::before(end, &buffer[..len]);
        self.check(&latest)?;

        if len > 0 && self.first.is_none() {
            self.first = Some(latest);
        } else if len > 0 {
            self.previous = Some(latest);
        }
        Ok(len)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the file has changed while it was in use; replace such a file only with `mv`")]
struct Changed;

/// The error for a file that is not as it was.
pub(crate) fn changed() -> io::Error {
    io::Error::other(Changed)
}

/// Whether [`changed`] made this error.
#[cfg(feature = "decode")]
pub(crate) fn is_change(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Changed>())
}

impl Read for Watch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        // A write sets the file's time before it changes any byte. So if the time is still the old
        // one after the read, so are the bytes.
        self.check()?;
        Ok(len)
    }
}

impl Seek for Watch {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
