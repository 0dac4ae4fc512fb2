//! Reads the lines of a file in any order.

use std::fmt;
use std::io::{self, BufReader, ErrorKind, Read, Seek};

use crate::Error;
use crate::text::lines::{Breaks, CTRL_Z, LONGEST_LINE, Line, Lines, Whole};
use crate::watch::changed;

/// Where each line of a file begins, in 8 bytes a line. Blank lines do not count.
///
/// A line is given byte for byte, without its ending or a byte-order mark.
///
/// ```
/// use std::io::{BufReader, Cursor};
///
/// let file = "first\r\n\nsecond";
/// let index = nextup_io::LineIndex::new(file.as_bytes())?;
/// let mut line = Vec::new();
/// index.read(&mut BufReader::new(Cursor::new(file)), 1, &mut line)?;
/// assert_eq!((index.line_count(), &line[..]), (2, &b"second"[..]));
/// # Ok::<(), nextup_io::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LineIndex {
    /// The last of them is the end of the file.
    starts: Vec<u64>,
    breaks: Breaks,
}

impl LineIndex {
    /// Reads a whole file once.
    ///
    /// # Errors
    ///
    /// If it is compressed, binary or in UTF-16, has no line, or has one of over 256 MiB, or if
    /// memory runs out.
    pub fn new(reader: impl Read) -> Result<Self, Error> {
        let index = Self::visiting(reader, |_| Ok(()))?;
        if index.line_count() == 0 {
            return Err(Error::cut_off(1, "a line that is not blank"));
        }
        Ok(index)
    }

    /// As [`Self::new`], but there may be no lines, and `take` is called with each.
    pub(crate) fn visiting(
        reader: impl Read,
        mut take: impl FnMut(&Line) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut starts = Vec::new();
        let (end, breaks) = visit_filled_lines(reader, |start, line| {
            if starts.try_reserve(2).is_err() {
                let message = format!(
                    "out of memory: the index of the lines up to line {} did not fit",
                    line.number
                );
                return Err(io::Error::new(ErrorKind::OutOfMemory, message).into());
            }
            starts.push(start);
            take(line)
        })?;
        starts.push(end);
        starts.shrink_to_fit();
        Ok(Self { starts, breaks })
    }

    /// Returns a line that it has, from all the bytes of the same file.
    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn line_in<'a>(&self, file: &'a [u8], index: u64) -> &'a [u8] {
        let index = index as usize;
        let bytes = &file[self.starts[index] as usize..self.starts[index + 1] as usize];
        &bytes[self.breaks.first_line(bytes).content]
    }

    /// Returns the number of lines, which is at least 1.
    pub fn line_count(&self) -> u64 {
        self.starts.len() as u64 - 1
    }

    /// Replaces `line` by the one at `index`, from a reader of the same file. A [`Watch`](crate::Watch)
    /// is a reader that makes sure of that.
    ///
    /// # Errors
    ///
    /// If there is no such line, or the file plainly is not the same.
    pub fn read(
        &self,
        reader: &mut BufReader<impl Read + Seek>,
        index: u64,
        line: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if index >= self.line_count() {
            return Err(io::Error::other(format!("there is no line at index {index}")).into());
        }
        let start = self.starts[index as usize];
        // Any number of blank lines may lie before the next start.
        let len = (self.starts[index as usize + 1] - start).min(2 * LONGEST_LINE as u64);
        // Unlike a plain seek, this keeps what is buffered.
        let here = reader.stream_position()?;
        reader.seek_relative(start.wrapping_sub(here) as i64)?;
        line.clear();
        let read = reader.take(len).read_to_end(line)?;

        let content = self.breaks.first_line(line).content;
        line.truncate(content.end);
        line.drain(..content.start);
        if (read as u64) < len || line.trim_ascii().is_empty() {
            return Err(changed().into());
        }
        Ok(())
    }
}

/// Calls `take` with each line that is not blank, and its offset. Returns where the last line ends,
/// and what ends the lines.
pub(crate) fn visit_filled_lines(
    reader: impl Read,
    mut take: impl FnMut(u64, &Line) -> Result<(), Error>,
) -> Result<(u64, Breaks), Error> {
    let mut lines = Lines::new(reader);
    let mut offset = 0;
    while let Some(block) = lines.next_block(Whole::Lines)? {
        for line in block.lines() {
            if !matches!(line.content.trim_ascii(), [] | [CTRL_Z]) {
                take(offset, &line)?;
            }
            offset += line.bytes.len() as u64;
        }
    }
    Ok((offset, lines.breaks()))
}

impl fmt::Debug for LineIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineIndex")
            .field("lines", &self.line_count())
            .finish_non_exhaustive()
    }
}
