//! The frame that every stored form has.
//!
//! ```text
//! magic (8 bytes) | version (4) | body | CRC-32 of all before it (4)
//! ```
//!
//! Both numbers are little-endian. The magic says which form a file is, and the version how its body
//! is laid out.

use std::io::Write;

use super::aligned::HUGE_PAGE;
use crate::Error;

const MAGIC_LEN: usize = 8;
/// The bytes of the magic and the version together.
pub(super) const START_LEN: usize = MAGIC_LEN + size_of::<u32>();

/// What is wrong with a damaged file, as [`Error::Damaged`] tells it.
pub(crate) type Problem = &'static str;

pub(crate) const CUT_SHORT: Problem = "it is cut short";
pub(super) const WRONG_CHECKSUM: Problem =
    "the checksum does not match, so it was changed or cut short";

/// What tells one stored form from the others.
pub(crate) struct Format {
    /// By custom it has a high bit and a line break, which a transfer as text would change.
    pub(crate) magic: [u8; MAGIC_LEN],
    /// The version that is written. Versions count from 1. No form has a second yet, so the readers
    /// do not tell which one a file has; they will have to when one does.
    pub(crate) version: u32,
    /// Makes the error for a file that does not have the magic.
    pub(crate) other_file: fn() -> Error,
}

impl Format {
    /// Checks the magic and the version. `start` is the file's first [`START_LEN`] bytes or more,
    /// or all of a shorter file.
    pub(super) fn check_start(&self, start: &[u8]) -> Result<(), Error> {
        // A file that ends within the magic is ours, and was cut short.
        let magic = &start[..start.len().min(MAGIC_LEN)];
        if magic.is_empty() || !self.magic.starts_with(magic) {
            return Err((self.other_file)());
        }

        let Some(&version) = start[magic.len()..].first_chunk() else {
            return Err(Error::Damaged {
                offset: start.len() as u64,
                problem: CUT_SHORT,
            });
        };
        let version = u32::from_le_bytes(version);
        if version == 0 {
            return Err(Error::Damaged {
                offset: MAGIC_LEN as u64,
                problem: "its version is 0",
            });
        }
        if version > self.version {
            return Err(Error::NewerVersion { version });
        }
        Ok(())
    }

    /// Checks all of a file's frame but the checksum, and returns where its body ends.
    pub(super) fn body_end(&self, file: &[u8]) -> Result<usize, Error> {
        self.check_start(file)?;
        if file.len() < START_LEN + size_of::<u32>() {
            return Err(Error::Damaged {
                offset: file.len() as u64,
                problem: CUT_SHORT,
            });
        }
        Ok(file.len() - size_of::<u32>())
    }

    /// Checks the frame of a whole file, which takes one pass over it.
    pub(crate) fn check_file(&self, file: &[u8]) -> Result<(), Error> {
        let (checked, checksum) = file.split_at(self.body_end(file)?);
        if crc32fast::hash(checked).to_le_bytes() != checksum {
            return Err(Error::Damaged {
                offset: file.len() as u64,
                problem: WRONG_CHECKSUM,
            });
        }
        Ok(())
    }
}

/// Writes a body with its frame around it.
///
/// It passes the bytes on in whole huge pages. Linux then caches the file in such pages, and a
/// program that maps the file gets them too.
pub(crate) struct FrameWriter<W> {
    writer: W,
    /// What was put and not yet passed on. It is less than a huge page.
    page: Vec<u8>,
    /// How many bytes were passed on. The checksum covers just those.
    written: u64,
    checksum: crc32fast::Hasher,
}

impl<W: Write> FrameWriter<W> {
    /// Begins a file with the magic and the version.
    pub(crate) fn new(format: &Format, writer: W) -> Self {
        let mut page = Vec::new();
        page.extend(format.magic);
        page.extend(format.version.to_le_bytes());
        Self {
            writer,
            page,
            written: 0,
            checksum: crc32fast::Hasher::new(),
        }
    }

    /// Where in the file the next byte goes.
    pub(super) fn offset(&self) -> u64 {
        self.written + self.page.len() as u64
    }

    /// Appends to the body.
    pub(crate) fn put(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        while let Some((rest_of_page, after)) = bytes.split_at_checked(HUGE_PAGE - self.page.len())
        {
            self.page.extend(rest_of_page);
            self.checksum.update(&self.page);
            self.writer.write_all(&self.page)?;
            self.written += self.page.len() as u64;
            self.page.clear();
            bytes = after;
        }
        self.page.extend(bytes);
        Ok(())
    }

    /// Ends the file with its checksum, and flushes it.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.checksum.update(&self.page);
        self.page.extend(self.checksum.finalize().to_le_bytes());
        self.writer.write_all(&self.page)?;
        self.writer.flush()?;
        Ok(())
    }
}
