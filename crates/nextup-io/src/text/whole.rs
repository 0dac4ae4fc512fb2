//! Reads all of a text into memory, for the readers that go over it more than once.

use std::fmt;
use std::io::{self, ErrorKind, Read};

use super::lines::{Lines, Whole};
use crate::error::Error;

/// The most that is read.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    bytes: u64,
    lines: u64,
}

/// The limit for dictionaries and sources.
pub(crate) const TABLE: Limit = Limit {
    bytes: 1 << 30,
    lines: 50_000_000,
};
/// The limit for what a program wrote: count tables and learned files.
pub(crate) const DUMP: Limit = Limit {
    bytes: 16 << 30,
    lines: 500_000_000,
};

impl Limit {
    /// Fails if a text of so many bytes and lines is too large.
    pub(crate) fn check(self, bytes: usize, lines: u64) -> Result<(), Error> {
        if bytes as u64 <= self.bytes && lines <= self.lines {
            return Ok(());
        }
        let expected = format!("at most {} GiB and {} lines", self.bytes >> 30, self.lines);
        Err(Error::described(
            lines.min(self.lines + 1),
            expected,
            "more",
        ))
    }
}

/// Returns the text with `\n` for every line's ending, and without byte-order marks.
pub(crate) fn read_text(reader: impl Read, limit: Limit) -> Result<String, Error> {
    let mut lines = Lines::new(reader);
    let mut text = String::new();
    while let Some(block) = lines.next_block(Whole::Lines)? {
        if text.try_reserve(block.bytes.len()).is_err() {
            let what = format_args!("a text of over {} bytes", text.len());
            return Err(no_memory_for(what).into());
        }
        block.append_to(&mut text)?;
        limit.check(text.len(), lines.last_line())?;
    }
    text.shrink_to_fit();
    Ok(text)
}

/// As [`read_text`], but it makes no copy of whole lines that are clean.
#[cfg(feature = "prefix-ranker")]
pub(crate) fn into_text(bytes: Vec<u8>, limit: Limit) -> Result<String, Error> {
    if !bytes.ends_with(b"\n") || !super::lines::needs_no_cleaning(&bytes) {
        return read_text(&bytes[..], limit);
    }
    let line_count = memchr::memchr_iter(b'\n', &bytes).count();
    limit.check(bytes.len(), line_count as u64)?;
    // Reading it by lines finds the place of the fault.
    String::from_utf8(bytes).or_else(|invalid| read_text(invalid.as_bytes(), limit))
}

/// Returns the error for a part of a table that the memory had no room for.
#[cold]
pub(crate) fn no_memory_for(what: fmt::Arguments) -> io::Error {
    let message = format!("out of memory: {what} did not fit");
    io::Error::new(ErrorKind::OutOfMemory, message)
}
