use crate::error::{Error, Warning};

/// Counts the bytes that are not UTF-8. A few are damage, and many are another encoding.
#[derive(Debug, Default)]
pub(crate) struct BadBytes {
    bytes: u64,
    lines: u64,
    first_line: u64,
    last_line: u64,
}

impl BadBytes {
    pub(crate) fn note(&mut self, line: u64, bytes: usize) {
        if self.bytes == 0 {
            self.first_line = line;
        }
        self.bytes += bytes as u64;
        self.lines += u64::from(line != self.last_line);
        self.last_line = line;
    }

    /// Only the end shows whether they are few, unless they are very many.
    pub(crate) fn check(&self, bytes_read: u64) -> Result<(), Error> {
        self.at_most((bytes_read / 100).max(100_000))
    }

    pub(crate) fn finish(&self, bytes_read: u64) -> Result<Option<Warning>, Error> {
        self.at_most((bytes_read / 1000).max(100))?;
        let &Self { bytes, lines, first_line, .. } = self;
        let message = format!(
            "replaced {bytes} invalid byte(s) on {lines} line(s), of which this is the first, by U+FFFD"
        );
        Ok((bytes > 0).then_some(Warning::new(first_line, message)))
    }

    fn at_most(&self, bytes: u64) -> Result<(), Error> {
        if self.bytes > bytes { Err(Error::Encoding { line: self.first_line }) } else { Ok(()) }
    }
}
