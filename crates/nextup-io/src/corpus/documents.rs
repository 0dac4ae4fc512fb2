//! Streams the words of a corpus, document by document.

use std::io::Read;

use super::layout::Options;
use super::row_texts::{ReadFor, Stop, Text, TextReader, without_end_marker, without_start_marker};
use super::split::Split;
use crate::error::{Error, Warning};

/// What [`read`] came across.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Whether a document had words on several lines.
    pub has_joined_lines: bool,
    /// The bad rows that were passed over, if any were.
    pub skipped: Option<Warning>,
}

/// Streams a corpus to `take`: `Some` for each word, and `None` after each document's last.
///
/// Each line that has words is a document, unless the options join lines. A line of plain text can
/// have any length, unless bad rows are skipped.
///
/// ```
/// use nextup_io::corpus::{self, Options, Split};
///
/// let rows = r#"{"id": 7, "text": "Rain falls\nSnow melts"}"#;
/// let mut seen = Vec::new();
/// corpus::read(rows.as_bytes(), Split::Words, &Options::new(), |word| {
///     seen.push(word.unwrap_or("|").to_owned());
/// })?;
/// assert_eq!(seen.join(" "), "rain falls | snow melts |");
/// # Ok::<(), nextup_io::Error>(())
/// ```
///
/// # Errors
///
/// If the input is of another kind, or at the first bad row unless those are skipped.
pub fn read(
    reader: impl Read,
    split: Split,
    options: &Options,
    mut take: impl FnMut(Option<&str>),
) -> Result<Summary, Error> {
    try_read(reader, split, options, |word| {
        take(word);
        Ok(())
    })
}

/// As [`read`], but it also ends at the first error of `take`.
pub(crate) fn try_read(
    reader: impl Read,
    split: Split,
    options: &Options,
    take: impl FnMut(Option<&str>) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let mut texts = TextReader::new(reader, options.clone(), ReadFor::Words);
    let mut documents = Documents {
        take,
        split,
        joins_lines: options.joins_lines,
        buffer: String::new(),
        is_in_line: false,
        line_has_words: false,
        lines_with_words: 0,
        has_joined_lines: false,
    };
    while texts.read_block(|text| documents.add(&text))? {}
    documents.end_line()?;
    documents.end_document()?;
    Ok(Summary {
        has_joined_lines: documents.has_joined_lines,
        skipped: texts.finish()?,
    })
}

struct Documents<F> {
    take: F,
    split: Split,
    joins_lines: bool,
    buffer: String,
    /// Whether the latest piece left its line unfinished.
    is_in_line: bool,
    line_has_words: bool,
    /// How many finished lines of the current document have words.
    lines_with_words: u64,
    has_joined_lines: bool,
}

impl<F: FnMut(Option<&str>) -> Result<(), Error>> Documents<F> {
    #[inline]
    fn add(&mut self, text: &Text) -> Result<(), Stop> {
        for mut line in text.lines() {
            if !self.joins_lines && !self.is_in_line {
                line = without_start_marker(line);
            }
            if !self.joins_lines && !text.is_cut {
                line = without_end_marker(line);
            }
            self.split
                .visit_as_written(line, &mut self.buffer, |word, _| {
                    self.line_has_words = true;
                    (self.take)(Some(word)).map_err(Stop::Fault)
                })?;
            self.is_in_line = text.is_cut;
            if !text.is_cut {
                self.end_line()?;
            }
        }
        if !text.is_plain {
            self.end_document()?;
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Error> {
        self.lines_with_words += u64::from(self.line_has_words);
        self.line_has_words = false;
        if !self.joins_lines {
            self.end_document()?;
        }
        Ok(())
    }

    fn end_document(&mut self) -> Result<(), Error> {
        if self.lines_with_words > 0 {
            (self.take)(None)?;
        }
        self.has_joined_lines |= self.lines_with_words > 1;
        self.lines_with_words = 0;
        Ok(())
    }
}
