//! Turns bytes into text, for the readers that need no line as it was.
//!
//! It hands out valid UTF-8 in pieces that end at white space, with `\n` for every line ending and
//! without byte-order marks.

use std::io::Read;

use super::kind::check_is_text;
use crate::error::{Error, LONGEST_TOKEN};

pub(crate) const LONGEST_LINE: usize = 256 << 20;
const CHUNK: u64 = 1 << 16;

#[derive(Debug)]
pub(crate) struct Chunks<R> {
    reader: R,
    /// What was read and not yet handed out. Between calls it holds no white space.
    raw: Vec<u8>,
    /// The line on which the next piece begins.
    pub(crate) line: u64,
    pub(crate) bytes_read: u64,
    /// The last byte handed out, before line endings were changed.
    last: u8,
}

impl<R: Read> Chunks<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self { reader, raw: Vec::new(), line: 1, bytes_read: 0, last: b'\n' }
    }

    /// Appends the next piece to `text`. Returns `false` at the end of the input.
    pub(crate) fn append_to(&mut self, text: &mut String) -> Result<bool, Error> {
        self.append_lossily(text, |line, _| Err(Error::Encoding { line }))
    }

    /// Tells `bad` the line and length of bytes that are not UTF-8, and puts U+FFFD for them.
    pub(crate) fn append_lossily(
        &mut self,
        text: &mut String,
        mut bad: impl FnMut(u64, usize) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let cut = self.read_to_white_space()?;
        if cut == 0 {
            return Ok(false);
        }
        if let Ok(valid) = str::from_utf8(&self.raw[..cut]) {
            self.line += append_tidily(text, valid, &mut self.last);
        } else {
            for part in self.raw[..cut].utf8_chunks() {
                self.line += append_tidily(text, part.valid(), &mut self.last);
                if !part.invalid().is_empty() {
                    bad(self.line, part.invalid().len())?;
                    append_tidily(text, "\u{FFFD}", &mut self.last);
                }
            }
        }
        self.raw.drain(..cut);
        Ok(true)
    }

    /// The last line that the input has so far.
    pub(crate) fn last_line(&self) -> u64 {
        (self.line - u64::from(matches!(self.last, b'\n' | b'\r'))).max(1)
    }

    /// Returns how much of `raw` can be handed out.
    fn read_to_white_space(&mut self) -> Result<usize, Error> {
        loop {
            let (before, is_first) = (self.raw.len(), self.bytes_read == 0);
            self.raw.reserve(CHUNK as usize);
            self.bytes_read += self.reader.by_ref().take(CHUNK).read_to_end(&mut self.raw)? as u64;
            let new = &self.raw[before..];
            if is_first {
                check_is_text(new)?;
            }
            if before + new.iter().take_while(|&&byte| !is_space(byte)).count() > LONGEST_TOKEN {
                return Err(Error::TokenTooLong { line: self.line });
            }
            if let Some(space) = new.iter().rposition(|&byte| is_space(byte)) {
                return Ok(before + space + 1);
            }
            if new.is_empty() {
                // Old Windows programs end a file with Ctrl-Z.
                self.raw.pop_if(|&mut last| last == 0x1A);
                return Ok(self.raw.len());
            }
        }
    }
}

/// The most that is read into memory.
#[cfg(any(feature = "prefix-ranker", feature = "tables"))]
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) bytes: u64,
    pub(crate) lines: u64,
}

/// For dictionaries and sources.
#[cfg(feature = "tables")]
pub(crate) const TABLE: Limit = Limit { bytes: 1 << 30, lines: 50_000_000 };
/// For what a program wrote: count tables and learned files.
#[cfg(any(feature = "prefix-ranker", feature = "tables"))]
pub(crate) const DUMP: Limit = Limit { bytes: 16 << 30, lines: 500_000_000 };

/// Reads all of the input.
#[cfg(any(feature = "prefix-ranker", feature = "tables"))]
pub(crate) fn read_text(reader: impl Read, Limit { bytes, lines }: Limit) -> Result<String, Error> {
    let (mut chunks, mut text) = (Chunks::new(reader), String::new());
    while chunks.append_to(&mut text)? {
        if chunks.bytes_read > bytes || chunks.last_line() > lines {
            return Err(Error::TooLarge { line: chunks.last_line().min(lines + 1), bytes, lines });
        }
        text.try_reserve(2 * CHUNK as usize).map_err(std::io::Error::from)?;
    }
    text.shrink_to_fit();
    Ok(text)
}

#[inline]
pub(crate) fn is_space(byte: u8) -> bool {
    (byte == b' ') | (b'\t'..=b'\r').contains(&byte)
}

/// Returns the number of lines that it ended.
fn append_tidily(text: &mut String, piece: &str, last: &mut u8) -> u64 {
    let (start, bytes, mut copied) = (text.len(), piece.as_bytes(), 0);
    let before = |at: usize| at.checked_sub(1).map_or(*last, |before| bytes[before]);
    if before(0) == b'\r' && piece.starts_with('\n') {
        copied = 1;
    }
    for at in memchr::memchr2_iter(b'\r', 0xEF, bytes) {
        if bytes[at] == b'\r' {
            text.push_str(&piece[copied..at]);
            text.push('\n');
            copied = at + 1 + usize::from(bytes.get(at + 1) == Some(&b'\n'));
        } else if piece[at..].starts_with('\u{FEFF}')
            && (at == copied && at > 0 || matches!(before(at), b'\n' | b'\r'))
        {
            // Files that were joined have a byte-order mark wherever one of them began.
            text.push_str(&piece[copied..at]);
            copied = at + '\u{FEFF}'.len_utf8();
        }
    }
    text.push_str(&piece[copied..]);
    *last = before(bytes.len());
    count_lines(&text[start..])
}

pub(crate) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
