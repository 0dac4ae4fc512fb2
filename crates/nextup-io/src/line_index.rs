//! Reads the lines of a file in any order.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Seek};

use crate::Error;
use crate::text::chunks::LONGEST_LINE;
use crate::text::kind::check_is_text;

/// Where each line of a file begins, in 8 bytes a line. Blank lines do not count.
///
/// A line is given byte for byte, without its ending or a byte-order mark.
///
/// ```
/// use std::io::{BufReader, Cursor};
///
/// let file = "first\r\n\nsecond";
/// let index = nextup_io::LineIndex::new(file.as_bytes())?;
/// let (mut reader, mut line) = (BufReader::new(Cursor::new(file)), Vec::new());
/// index.read(&mut reader, 1, &mut line)?;
/// assert_eq!((index.line_count(), &line[..]), (2, &b"second"[..]));
/// # Ok::<(), nextup_io::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LineIndex {
    starts: Vec<u64>,
}

impl LineIndex {
    /// Reads a whole file once.
    ///
    /// # Errors
    ///
    /// If it is compressed, binary or in UTF-16, has no line, or has one of over 256 MiB.
    pub fn new(mut reader: impl Read) -> Result<Self, Error> {
        let mut line = Vec::new();
        reader.by_ref().take(1024).read_to_end(&mut line)?;
        check_plain(&line)?;
        let mut reader =
            BufReader::with_capacity(1 << 16, io::Cursor::new(line.clone()).chain(reader));
        let (mut starts, mut start) = (Vec::new(), 0);
        while let read @ 1.. = read_line(&mut reader, &mut line)? {
            // Old Windows programs end a file with Ctrl-Z.
            if !matches!(line.trim_ascii(), [] | [0x1A]) {
                starts.push(start);
            }
            start += read as u64;
        }
        starts.shrink_to_fit();
        if starts.is_empty() {
            return Err(Error::cut_off(1, "a line that is not blank"));
        }
        Ok(Self { starts })
    }

    /// Returns the number of lines, which is at least 1.
    pub fn line_count(&self) -> u64 {
        self.starts.len() as u64
    }

    /// Replaces `line` by the one at `index`, from a reader of the same file.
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
        let start = usize::try_from(index).ok().and_then(|index| self.starts.get(index));
        let start =
            start.ok_or_else(|| io::Error::other(format!("there is no line at index {index}")))?;
        // Unlike a plain seek, this keeps what is buffered.
        let here = reader.stream_position()?;
        reader.seek_relative(start.wrapping_sub(here) as i64)?;
        read_line(reader, line)?;
        if line.trim_ascii().is_empty() {
            return Err(io::Error::other("the file has changed since it was first read").into());
        }
        Ok(())
    }
}

impl fmt::Debug for LineIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineIndex").field("lines", &self.line_count()).finish_non_exhaustive()
    }
}

fn check_plain(start: &[u8]) -> Result<(), Error> {
    if start.starts_with(b"\xFF\xFE") || start.starts_with(b"\xFE\xFF") {
        Err(Error::OtherKind {
            expected: "UTF-8",
            found: "UTF-16",
            advice: "convert it with `iconv`",
        })
    } else {
        check_is_text(start)
    }
}

/// Reads past the next return or line feed, and returns how many bytes that took.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    let read = loop {
        let block = reader.fill_buf()?;
        let end = memchr::memchr2(b'\n', b'\r', block);
        let (len, ending) = (end.unwrap_or(block.len()), usize::from(end.is_some()));
        line.extend(&block[..len]);
        reader.consume(len + ending);
        if line.len() > LONGEST_LINE {
            let problem =
                format!("expected a line break within {} MiB, found none", LONGEST_LINE >> 20);
            return Err(io::Error::other(problem));
        } else if ending > 0 || len == 0 {
            break line.len() + ending;
        }
    };
    if line.starts_with("\u{FEFF}".as_bytes()) {
        line.drain(..3);
    }
    Ok(read)
}
