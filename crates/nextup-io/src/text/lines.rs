//! Reads whole lines as they arrive, and keeps their bytes.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use super::bad_bytes::BadBytes;
use super::chunks::LONGEST_LINE;
use super::kind::check_is_text;
use crate::error::{Error, Warning};

const BLOCK: usize = 1 << 19;

pub(crate) struct Line<'a> {
    #[cfg_attr(not(any(feature = "json", feature = "kgram-model")), allow(dead_code))]
    pub(crate) number: u64,
    /// As they were, with the line's ending.
    #[cfg_attr(not(feature = "corpus"), allow(dead_code))]
    pub(crate) bytes: &'a [u8],
    /// With no ending or byte-order mark, and with U+FFFD for what is not UTF-8.
    pub(crate) text: &'a str,
}

#[derive(Debug)]
pub(crate) struct Lines<R> {
    reader: R,
    buffer: Vec<u8>,
    /// How much of the buffer holds the start of the next line.
    held: usize,
    has_ended: bool,
    lines_read: u64,
    bytes_read: u64,
    bad: BadBytes,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(reader: R) -> Self {
        let bad = BadBytes::default();
        Self {
            reader,
            buffer: Vec::new(),
            held: 0,
            has_ended: false,
            lines_read: 0,
            bytes_read: 0,
            bad,
        }
    }

    /// Passes on the lines that have arrived, and waits only if none has. Returns whether any had.
    #[inline]
    pub(crate) fn read_some(
        &mut self,
        mut take: impl FnMut(Line) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let end = self.read_past_a_line()?;
        let (block, mut start) = (&self.buffer[..end], 0);
        let valid = str::from_utf8(block).ok();
        while start < end {
            let text_end =
                memchr::memchr2(b'\n', b'\r', &block[start..]).map_or(end, |len| start + len);
            let next = end.min(text_end + 1 + usize::from(block[text_end..].starts_with(b"\r\n")));
            self.lines_read += 1;
            let text = match valid {
                Some(valid) => Cow::Borrowed(&valid[start..text_end]),
                None => lossy(&block[start..text_end], self.lines_read, &mut self.bad),
            };
            let (bytes, text) = (&block[start..next], text.trim_start_matches('\u{FEFF}'));
            take(Line { number: self.lines_read, bytes, text })?;
            start = next;
        }
        self.bad.check(self.bytes_read)?;
        self.buffer.copy_within(end..self.held, 0);
        self.held -= end;
        Ok(end > 0)
    }

    /// Tells of the bytes that were not UTF-8.
    pub(crate) fn finish(&self) -> Result<Option<Warning>, Error> {
        self.bad.finish(self.bytes_read)
    }

    /// Returns where the last whole line ends.
    fn read_past_a_line(&mut self) -> Result<usize, Error> {
        while !self.has_ended {
            if self.held > LONGEST_LINE {
                let expected = format!("a line break within {} MiB", LONGEST_LINE >> 20);
                return Err(Error::Unexpected {
                    line: self.lines_read + 1,
                    expected,
                    found: "none".into(),
                });
            }
            self.buffer.resize(self.buffer.len().max(self.held + BLOCK), 0);
            let (before, room) = (self.held, &mut self.buffer[self.held..][..BLOCK]);
            let read = match self.reader.read(room) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read?,
            };
            if self.lines_read == 0 {
                check_is_text(&room[..read])?;
            }
            (self.held, self.bytes_read, self.has_ended) =
                (before + read, self.bytes_read + read as u64, read == 0);

            // A return at the very end may be half of a line's ending.
            let (from, new) =
                (before.saturating_sub(1), &self.buffer[before.saturating_sub(1)..self.held]);
            if let Some(last) =
                memchr::memrchr2(b'\n', b'\r', new.strip_suffix(b"\r").unwrap_or(new))
            {
                return Ok(from + last + 1);
            }
        }
        // Old Windows programs end a file with Ctrl-Z.
        self.held -= usize::from(self.buffer[..self.held].ends_with(&[0x1A]));
        Ok(self.held)
    }
}

fn lossy<'a>(bytes: &'a [u8], line: u64, bad: &mut BadBytes) -> Cow<'a, str> {
    let invalid = bytes.utf8_chunks().map(|part| part.invalid().len());
    invalid.filter(|&len| len > 0).for_each(|len| bad.note(line, len));
    String::from_utf8_lossy(bytes)
}
