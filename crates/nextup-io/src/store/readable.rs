//! Keeps a text that is being written within the limits of the reader that will read it again.

use std::io::{self, ErrorKind, Write};

use crate::text::lines::LONGEST_LINE;
use crate::text::whole::Limit;

/// A writer that fails rather than let a line, or the whole text, get too long.
pub(super) struct Readable<W> {
    writer: W,
    limit: Limit,
    bytes: usize,
    ended_lines: u64,
    /// Where the line that is being written begins.
    line_start: usize,
}

impl<W: Write> Readable<W> {
    pub(super) fn new(writer: W, limit: Limit) -> Self {
        Self {
            writer,
            limit,
            bytes: 0,
            ended_lines: 0,
            line_start: 0,
        }
    }

    /// Fails if the line that is being written is too long once it reaches `end`.
    fn check_line(&self, end: usize) -> io::Result<()> {
        if end - self.line_start <= LONGEST_LINE {
            return Ok(());
        }
        let most = LONGEST_LINE >> 20;
        let message = format!(
            "expected a row of at most {most} MiB with its escapes, found a longer one to write"
        );
        Err(io::Error::new(ErrorKind::InvalidInput, message))
    }
}

impl<W: Write> Write for Readable<W> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        for line_feed in memchr::memchr_iter(b'\n', piece) {
            let end = self.bytes.saturating_add(line_feed);
            self.check_line(end)?;
            self.line_start = end.saturating_add(1);
            self.ended_lines += 1;
        }
        self.bytes = self.bytes.saturating_add(piece.len());
        self.check_line(self.bytes)?;
        if let Err(error) = self.limit.check(self.bytes, self.ended_lines) {
            return Err(io::Error::new(ErrorKind::InvalidInput, error.to_string()));
        }

        self.writer.write_all(piece)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::whole::TABLE;

    #[test]
    fn the_limits_on_the_whole_text_can_be_reached_and_not_passed() {
        for (bytes, ended_lines) in [((1 << 30) - 1, 0), (0, 49_999_999)] {
            let mut writer = Readable {
                bytes,
                ended_lines,
                line_start: bytes,
                ..Readable::new(Vec::new(), TABLE)
            };
            writer.write_all(b"\n").unwrap();
            let message = writer.write_all(b"\n").unwrap_err().to_string();
            assert!(
                message.contains("at most 1 GiB and 50000000 lines"),
                "{message}"
            );
            assert_eq!(writer.writer, b"\n");
        }
    }
}
