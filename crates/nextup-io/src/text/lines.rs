//! The one reader of lines. It hands them out in blocks, as they arrive, and keeps their bytes.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use super::kind::{self, refuse_other_kinds};
use crate::error::{Error, Setting};

pub(crate) const LONGEST_LINE: usize = 256 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
/// Old Windows programs end a file with it.
pub(crate) const CTRL_Z: u8 = 0x1A;

/// What ends the lines of a file. Its start decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Breaks {
    /// `\n`, with any `\r` before it. A lone `\r` is white space.
    LineFeeds,
    /// `\r`, `\r\n` or `\n`.
    Returns,
}

/// Where a line lies among bytes that begin with it.
pub(crate) struct Extent {
    /// Without a byte-order mark or the ending.
    pub(crate) content: Range<usize>,
    /// With both.
    pub(crate) len: usize,
}

impl Breaks {
    /// Returns `None` if the bytes do not show it yet.
    fn of_first_line(bytes: &[u8]) -> Option<Self> {
        let ending = &bytes[memchr::memchr2(b'\n', b'\r', bytes)?..];
        let after_returns = ending.iter().find(|&&byte| byte != b'\r')?;
        if *after_returns == b'\n' {
            return Some(Self::LineFeeds);
        }
        // The first line may be the one that holds a lone return, so those that came with it count.
        let line_feeds = Self::LineFeeds.count(bytes);
        let lone_returns = Self::Returns.count(bytes) - line_feeds;
        Some(if lone_returns > line_feeds {
            Self::Returns
        } else {
            Self::LineFeeds
        })
    }

    #[inline]
    pub(crate) fn first_line(self, bytes: &[u8]) -> Extent {
        let found = match self {
            Self::LineFeeds => memchr::memchr(b'\n', bytes),
            Self::Returns => memchr::memchr2(b'\n', b'\r', bytes),
        };
        let mut end = found.unwrap_or(bytes.len());
        let ending = if bytes[end..].starts_with(b"\r\n") {
            2
        } else {
            usize::from(found.is_some())
        };
        let len = end + ending;
        while bytes[..end].ends_with(b"\r") {
            end -= 1;
        }
        // Files that were joined have a byte-order mark wherever one of them began.
        let mut start = 0;
        while bytes[start..end].starts_with(BYTE_ORDER_MARK) {
            start += BYTE_ORDER_MARK.len();
        }
        Extent {
            content: start..end,
            len,
        }
    }

    /// Returns where the last line that is surely whole ends.
    fn end_of_last_line(self, bytes: &[u8]) -> Option<usize> {
        let last = match self {
            Self::LineFeeds => memchr::memrchr(b'\n', bytes),
            // A return at the very end may be half of an ending.
            Self::Returns => {
                memchr::memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(bytes))
            }
        };
        last.map(|last| last + 1)
    }

    fn count(self, bytes: &[u8]) -> u64 {
        let mut count = memchr::memchr_iter(b'\n', bytes).count();
        if self == Self::Returns {
            let returns = memchr::memchr_iter(b'\r', bytes);
            count += returns
                .filter(|&place| bytes.get(place + 1) != Some(&b'\n'))
                .count();
        }
        count as u64
    }
}

/// What a reader needs to see at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    Lines,
    /// A long line may come in pieces, which are cut at white space. So it can have any length.
    Words,
}

impl Whole {
    /// A block of lines is a batch for all cores, and a block of words should stay in the cache.
    fn block_len(self) -> usize {
        match self {
            Self::Lines => 1 << 19,
            Self::Words => 1 << 16,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Lines<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The part of the buffer that was read and not yet handed out.
    held: Range<usize>,
    has_ended: bool,
    has_checked_start: bool,
    breaks: Option<Breaks>,
    /// The line on which the next block begins.
    next_line: u64,
    /// Whether some of that line has been handed out.
    is_in_line: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            held: 0..0,
            has_ended: false,
            has_checked_start: false,
            breaks: None,
            next_line: 1,
            is_in_line: false,
        }
    }

    pub(crate) fn next_line(&self) -> u64 {
        self.next_line
    }

    /// Returns the last line that has been handed out, in whole or in part.
    pub(crate) fn last_line(&self) -> u64 {
        if self.is_in_line {
            self.next_line
        } else {
            (self.next_line - 1).max(1)
        }
    }

    /// A file that never shows its breaks has only returns at its end, if any.
    pub(crate) fn breaks(&self) -> Breaks {
        self.breaks.unwrap_or(Breaks::Returns)
    }

    /// Returns what has arrived, and waits only if nothing whole has. Returns `None` at the end.
    pub(crate) fn next_block(&mut self, whole: Whole) -> Result<Option<Block<'_>>, Error> {
        let (len, is_cut) = self.read_block(whole)?;
        let breaks = self.breaks();
        let bytes = &self.buffer[..len];
        let Some(last) = bytes.last() else {
            return Ok(None);
        };
        let block = Block {
            bytes,
            first_line: self.next_line,
            breaks,
            is_cut,
        };
        self.held.start = len;
        self.next_line += breaks.count(bytes);
        self.is_in_line = is_cut || !matches!(last, b'\n' | b'\r');
        Ok(Some(block))
    }

    /// Returns at least a whole line, or much of a long one, and leaves it to be read again.
    #[cfg(feature = "json")]
    pub(crate) fn peek(&mut self) -> Result<Block<'_>, Error> {
        let (len, is_cut) = self.read_block(Whole::Words)?;
        let bytes = &self.buffer[..if is_cut { self.held.end } else { len }];
        Ok(Block {
            bytes,
            first_line: self.next_line,
            breaks: self.breaks(),
            is_cut,
        })
    }

    /// Gets a block to the start of the buffer. Returns its length, and whether it ends within a
    /// line.
    fn read_block(&mut self, whole: Whole) -> Result<(usize, bool), Error> {
        self.buffer.copy_within(self.held.clone(), 0);
        self.held = 0..self.held.len();
        let mut searched = 0;
        loop {
            let new = &self.buffer[searched..self.held.end];
            self.breaks = self.breaks.or_else(|| Breaks::of_first_line(new));
            let line_end = self.breaks.and_then(|breaks| breaks.end_of_last_line(new));
            let shows_kind = line_end.is_some() || self.has_ended || self.held.end >= kind::START;
            if shows_kind && !self.has_checked_start {
                refuse_other_kinds(&self.buffer[..self.held.end], "plain text")?;
                self.has_checked_start = true;
            }

            if let Some(end) = line_end {
                return Ok((searched + end, false));
            }
            if self.has_ended {
                let has_ctrl_z = self.buffer[..self.held.end].ends_with(&[CTRL_Z]);
                return Ok((self.held.end - usize::from(has_ctrl_z), false));
            }
            let may_cut = whole == Whole::Words && self.held.end >= whole.block_len();
            if may_cut && let Some(start) = start_of_last_word(new) {
                return Ok((searched + start, true));
            }
            if self.held.end > LONGEST_LINE {
                let what = if whole == Whole::Words {
                    "white space"
                } else {
                    "a line break"
                };
                let expected = format!("{what} within {} MiB", LONGEST_LINE >> 20);
                return Err(Error::described(self.next_line, expected, "none"));
            }
            // The last byte may be a return, which the next one explains.
            searched = self.held.end.saturating_sub(1);
            self.read_more(whole.block_len())?;
        }
    }

    fn read_more(&mut self, most: usize) -> Result<(), Error> {
        let room = self.held.end..self.held.end + most;
        if self.buffer.len() < room.end {
            if self.buffer.capacity() < room.end {
                // It doubles, but not past what the longest line needs.
                let capacity = (2 * self.held.end).min(LONGEST_LINE) + most;
                self.buffer
                    .try_reserve_exact(capacity - self.buffer.len())
                    .map_err(|_| out_of_memory(self.next_line, "the line", self.held.end))?;
            }
            self.buffer.resize(room.end, 0);
        }
        match self.reader.read(&mut self.buffer[room]) {
            Ok(0) => self.has_ended = true,
            Ok(read) => self.held.end += read,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// Returns the error for a line of at least `len` bytes, where `what` could not be allocated.
#[cold]
pub(crate) fn out_of_memory(line: u64, what: &str, len: usize) -> Error {
    let message = format!("line {line}: not enough memory for {what}; it has at least {len} bytes");
    io::Error::new(ErrorKind::OutOfMemory, message).into()
}

/// Returns whether there is no `\r` and no byte-order mark to take out.
pub(super) fn needs_no_cleaning(bytes: &[u8]) -> bool {
    memchr::memchr(b'\r', bytes).is_none() && memchr::memmem::find(bytes, BYTE_ORDER_MARK).is_none()
}

/// Cutting there leaves a line's last word in its last piece.
fn start_of_last_word(bytes: &[u8]) -> Option<usize> {
    let last_letter = bytes.iter().rposition(|&byte| !is_space(byte))?;
    Some(
        bytes[..last_letter]
            .iter()
            .rposition(|&byte| is_space(byte))?
            + 1,
    )
}

/// Returns whether a byte is ASCII white space. Unlike the standard library, it counts the
/// vertical tab, as C does.
#[inline]
pub(crate) fn is_space(byte: u8) -> bool {
    (byte == b' ') | (b'\t'..=b'\r').contains(&byte)
}

/// Some lines of a file.
pub(crate) struct Block<'a> {
    pub(crate) bytes: &'a [u8],
    first_line: u64,
    breaks: Breaks,
    /// Whether it is a piece of a long line, which goes on in the next block.
    #[cfg_attr(not(feature = "json"), allow(dead_code))]
    pub(crate) is_cut: bool,
}

impl<'a> Block<'a> {
    pub(crate) fn lines(&self) -> BlockLines<'a> {
        BlockLines {
            bytes: self.bytes,
            // One check of the whole block is much faster than one for each line.
            valid: str::from_utf8(self.bytes).ok(),
            breaks: self.breaks,
            start: 0,
            number: self.first_line,
        }
    }

    /// Appends its text, with `\n` for every line's ending, and without `\r` or byte-order marks.
    pub(crate) fn append_to(&self, text: &mut String) -> Result<(), Error> {
        text.try_reserve(self.bytes.len())
            .map_err(io::Error::from)?;
        let lines = self.lines();
        if let Some(valid) = lines.valid
            && needs_no_cleaning(self.bytes)
        {
            text.push_str(valid);
            return Ok(());
        }
        for line in lines {
            let content = line.text()?;
            if memchr::memchr(b'\r', line.content).is_some() {
                text.push_str(&content.replace('\r', " "));
            } else {
                text.push_str(content);
            }
            if line.bytes.ends_with(b"\n") || line.bytes.ends_with(b"\r") {
                text.push('\n');
            }
        }
        Ok(())
    }
}

pub(crate) struct BlockLines<'a> {
    bytes: &'a [u8],
    /// The same bytes, if all are valid.
    valid: Option<&'a str>,
    breaks: Breaks,
    start: usize,
    number: u64,
}

impl<'a> Iterator for BlockLines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let rest = &self.bytes[self.start..];
        if rest.is_empty() {
            return None;
        }
        let extent = self.breaks.first_line(rest);
        let content = &rest[extent.content.clone()];
        let text = match self.valid {
            Some(valid) => Some(&valid[self.start..][extent.content]),
            None => str::from_utf8(content).ok(),
        };
        let line = Line {
            number: self.number,
            bytes: &rest[..extent.len],
            content,
            text,
        };
        self.start += extent.len;
        self.number += 1;
        Some(line)
    }
}

pub(crate) struct Line<'a> {
    pub(crate) number: u64,
    /// As they were read, with the line's ending.
    pub(crate) bytes: &'a [u8],
    /// Without a byte-order mark or the ending.
    pub(crate) content: &'a [u8],
    text: Option<&'a str>,
}

impl<'a> Line<'a> {
    /// Returns the content, if it is valid.
    #[inline]
    pub(crate) fn text(&self) -> Result<&'a str, Error> {
        self.text.ok_or_else(|| {
            let found = "bytes that are not UTF-8 (or, in another encoding, that give U+FFFD)";
            Error::described(self.number, "valid text", found).settled_by(&[Setting::Encoding])
        })
    }
}
