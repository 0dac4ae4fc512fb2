//! Notices that a file is changed while it is in use.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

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
        let metadata = file.metadata()?;
        Ok(Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
        })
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

    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn stamp(&self) -> Stamp {
        self.stamp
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
}

/// The error for a file that is not as it was.
pub(crate) fn changed() -> io::Error {
    io::Error::other("the file has changed while it was in use; replace such a file only with `mv`")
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
