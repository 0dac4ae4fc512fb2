use std::io::Read;
use std::ops::Range;

use super::split::Split;
use crate::error::{Error, Warning};
use crate::text::lines::Lines;
use crate::text::texts::Texts;

/// Reads a text in blocks of rows, for the batch calls of `kgram-model`. Each line is a row, and
/// each row one sentence, unless the rows are JSON.
///
/// It returns what has arrived, so a program that prints after each block can be talked to through
/// pipes. It takes bounded memory: a line may have up to 256 MiB.
///
/// ```
/// use nextup_io::corpus::{RowReader, Split};
///
/// let mut reader = RowReader::new("Ahoy, ship!\r\n\n".as_bytes(), Split::Words);
/// let rows = reader.next_rows()?.expect("there are two");
/// assert_eq!(rows.sentences(), [vec!["ahoy", ",", "ship", "!"], vec![]]);
/// assert_eq!(rows.iter().next(), Some((&b"Ahoy, ship!\r\n"[..], 0..1)));
/// # Ok::<(), nextup_io::Error>(())
/// ```
#[derive(Debug)]
pub struct RowReader<R> {
    lines: Lines<R>,
    split: Split,
    #[cfg(feature = "json")]
    field: Option<String>,
}

impl<R: Read> RowReader<R> {
    /// Reads nothing yet.
    pub fn new(reader: R, split: Split) -> Self {
        Self {
            lines: Lines::new(reader),
            split,
            #[cfg(feature = "json")]
            field: None,
        }
    }

    /// Reads JSON Lines, if a field is named. A row's sentences are then the lines of that field
    /// that are not blank, and a blank line of the input is no row.
    #[cfg(feature = "json")]
    #[must_use]
    pub fn field(self, name: Option<&str>) -> Self {
        Self { field: name.map(String::from), ..self }
    }

    /// Returns the next rows, or `None` at the end.
    ///
    /// # Errors
    ///
    /// If the input is binary, has an endless line, or is plainly in another encoding, or if a
    /// row of JSON is malformed or has no string in the field.
    pub fn next_rows(&mut self) -> Result<Option<Rows>, Error> {
        let (mut rows, mut buffer) = (Rows::default(), String::new());
        let has_rows = self.lines.read_some(|line| {
            #[cfg(feature = "json")]
            if let Some(name) = &self.field {
                if !line.text.trim().is_empty() {
                    let text = super::json::field(line.text, name, line.number)?;
                    let sentences = text.split(['\n', '\r']).filter(|text| !text.trim().is_empty());
                    rows.push(line.bytes, sentences, self.split, &mut buffer);
                }
                return Ok(());
            }
            rows.push(line.bytes, [line.text].into_iter(), self.split, &mut buffer);
            Ok(())
        })?;
        Ok(has_rows.then_some(rows))
    }

    /// Tells of the bytes that were not UTF-8, and became U+FFFD in the words.
    ///
    /// # Errors
    ///
    /// If they were too many, as for [`read`](crate::corpus::read).
    pub fn finish(self) -> Result<Option<Warning>, Error> {
        self.lines.finish()
    }
}

/// Some rows of a text, split into words.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    bytes: Vec<u8>,
    /// Among the bytes, and among the sentences.
    row_ends: Vec<(usize, usize)>,
    words: Texts,
    sentence_ends: Vec<usize>,
}

impl Rows {
    #[inline]
    fn push<'a>(
        &mut self,
        bytes: &[u8],
        sentences: impl Iterator<Item = &'a str>,
        split: Split,
        buffer: &mut String,
    ) {
        for sentence in sentences {
            split.for_each(sentence, buffer, |word| self.words.push(word));
            self.sentence_ends.push(self.words.len());
        }
        self.bytes.extend(bytes);
        self.row_ends.push((self.bytes.len(), self.sentence_ends.len()));
    }

    /// Returns the words of each sentence.
    pub fn sentences(&self) -> Vec<Vec<&str>> {
        let starts = [0].into_iter().chain(self.sentence_ends.iter().copied());
        let words = |(start, &end)| (start..end).map(|at| self.words.get(at)).collect();
        starts.zip(&self.sentence_ends).map(words).collect()
    }

    /// Returns each row's bytes as they were read, with its line's ending, and which of the
    /// [`sentences`](Self::sentences) it has.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], Range<usize>)> {
        let starts = [(0, 0)].into_iter().chain(self.row_ends.iter().copied());
        starts.zip(&self.row_ends).map(|(start, end)| (&self.bytes[start.0..end.0], start.1..end.1))
    }
}
