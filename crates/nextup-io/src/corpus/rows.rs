//! Reads a corpus in blocks of rows, each of which is to get an answer.

use std::collections::TryReserveError;
use std::io::Read;
use std::ops::Range;

use super::json::{Object, check_room_to_parse};
use super::layout::Options;
#[cfg(feature = "kgram-model")]
use super::row_texts::lines_of;
use super::row_texts::{ReadFor, Text, TextReader, without_end_marker, without_start_marker};
use super::split::Split;
use crate::error::{Error, Warning};
#[cfg(feature = "kgram-model")]
use crate::text::lines::LONGEST_LINE;

/// The most words and sentences of a batch. Only rows that hold a very long line have more.
const LARGEST_BATCH: usize = 1 << 20;
/// How many words a piece of a sentence has, beyond those that it shares with the next.
const PIECE_LEN: usize = 1 << 14;

/// Reads a corpus in blocks of rows, for the batch calls of `kgram-model`.
///
/// Each line of plain text is a row and a sentence, even a blank one. The sentences of a row of JSON
/// are the lines of its text that are not blank, or else one that is empty.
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
/// assert_eq!(rows.iter().next().map(|row| row.bytes), Some(&b"Ahoy, ship!\r\n"[..]));
/// # Ok::<(), nextup_io::Error>(())
/// ```
#[derive(Debug)]
pub struct RowReader<R> {
    texts: TextReader<R>,
    split: Split,
    /// The fault that ended the latest block. The rows before it are returned first.
    fault: Option<Error>,
}

impl<R: Read> RowReader<R> {
    /// Reads nothing yet, and has the default [`Options`].
    pub fn new(reader: R, split: Split) -> Self {
        Self::with_options(reader, split, &Options::new())
    }

    /// Reads nothing yet.
    pub fn with_options(reader: R, split: Split, options: &Options) -> Self {
        let texts = TextReader::new(reader, options.clone(), ReadFor::Answers);
        Self {
            texts,
            split,
            fault: None,
        }
    }

    /// Names the field that holds the text. See [`Options::field`].
    #[must_use]
    pub fn field(mut self, name: Option<&str>) -> Self {
        self.texts.options = self.texts.options.field(name);
        self
    }

    /// Returns the next rows, or `None` at the end.
    ///
    /// # Errors
    ///
    /// If the input is of another kind or has an endless line. Or at a row that does not fit in
    /// memory, or a bad one unless those are skipped, once the rows before it have been returned.
    pub fn next_rows(&mut self) -> Result<Option<Rows>, Error> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let joins_lines = self.texts.options.joins_lines;
        let mut rows = Rows {
            split: self.split,
            ..Rows::default()
        };
        let mut buffer = String::new();
        let read = self
            .texts
            .read_block(|text| rows.push(&text, joins_lines, &mut buffer));
        match read {
            Ok(has_more) => Ok(has_more.then_some(rows)),
            Err(fault) if rows.ends.is_empty() => Err(fault),
            Err(fault) => {
                self.fault = Some(fault);
                Ok(Some(rows))
            }
        }
    }

    /// Tells of the bad rows that were passed over, if any were.
    ///
    /// # Errors
    ///
    /// If none of the rows had the field, or the last rows ended in a fault.
    pub fn finish(self) -> Result<Option<Warning>, Error> {
        match self.fault {
            Some(fault) => Err(fault),
            None => self.texts.finish(),
        }
    }
}

/// Some rows of a corpus, split into words.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    split: Split,
    bytes: Vec<u8>,
    /// The words, with nothing between them.
    letters: String,
    /// The limit on a line keeps these within 32 bits, which halves the memory of a long one.
    word_ends: Vec<u32>,
    /// Among the words.
    sentence_ends: Vec<usize>,
    ends: Vec<RowEnd>,
}

#[derive(Clone, Copy, Debug, Default)]
struct RowEnd {
    line: u64,
    byte: usize,
    sentence: usize,
}

impl Rows {
    /// Makes a row of each text, as if it were the string in a row of JSON. The rows have no bytes.
    #[cfg(feature = "kgram-model")]
    pub(crate) fn of_texts(texts: &[impl AsRef<str>], split: Split) -> Result<Self, Error> {
        let mut rows = Self {
            split,
            ..Self::default()
        };
        let mut buffer = String::new();
        for (line, text) in (1..).zip(texts) {
            let text = text.as_ref();
            if text.len() > LONGEST_LINE {
                let expected = format!("a text of at most {} MiB", LONGEST_LINE >> 20);
                return Err(Error::unsuitable(expected, "a longer one"));
            }
            let lines = lines_of(text).filter(|line| !line.trim_start().is_empty());
            rows.push_sentences(lines, false, &mut buffer)
                .map_err(std::io::Error::from)?;
            rows.ends.push(RowEnd {
                line,
                byte: 0,
                sentence: rows.sentence_ends.len(),
            });
        }
        Ok(rows)
    }

    /// Adds a row. If it does not fit, the rows stay as they were.
    #[inline]
    fn push(
        &mut self,
        text: &Text,
        joins_lines: bool,
        buffer: &mut String,
    ) -> Result<(), TryReserveError> {
        let bytes = text.line.bytes;
        self.bytes.try_reserve(bytes.len())?;
        self.ends.try_reserve(1)?;
        if text.field.is_some() {
            let lines = text
                .lines()
                .filter(|line| text.is_plain || !line.trim_start().is_empty());
            self.push_sentences(lines, joins_lines, buffer)
                .inspect_err(|_| self.drop_unfinished_row())?;
        }
        self.bytes.extend_from_slice(bytes);
        let sentence = self.sentence_ends.len();
        self.ends.push(RowEnd {
            line: text.line.number,
            byte: self.bytes.len(),
            sentence,
        });
        Ok(())
    }

    #[inline]
    fn push_sentences<'t>(
        &mut self,
        lines: impl Iterator<Item = &'t str>,
        joins_lines: bool,
        buffer: &mut String,
    ) -> Result<(), TryReserveError> {
        let sentences_before = self.sentence_ends.len();
        for line in lines {
            let line = if joins_lines {
                line
            } else {
                without_end_marker(without_start_marker(line))
            };
            self.split
                .visit_words(line, buffer, |word| self.push_word(word))?;
            if !joins_lines {
                self.end_sentence()?;
            }
        }
        if self.sentence_ends.len() == sentences_before {
            self.end_sentence()?;
        }
        Ok(())
    }

    #[inline]
    fn push_word(&mut self, word: &str) -> Result<(), TryReserveError> {
        // A string's `try_reserve` is not inlined, so it is called only when it has work to do.
        if self.letters.capacity() - self.letters.len() < word.len() {
            self.letters.try_reserve(word.len())?;
        }
        self.letters.push_str(word);
        try_push(&mut self.word_ends, self.letters.len() as u32)
    }

    #[inline]
    fn end_sentence(&mut self) -> Result<(), TryReserveError> {
        try_push(&mut self.sentence_ends, self.word_ends.len())
    }

    /// Frees the sentences and words that follow the last whole row.
    #[cold]
    fn drop_unfinished_row(&mut self) {
        let sentences = self.ends.last().map_or(0, |end| end.sentence);
        self.sentence_ends.truncate(sentences);
        self.sentence_ends.shrink_to_fit();

        let words = self.sentence_ends.last().copied().unwrap_or(0);
        self.word_ends.truncate(words);
        self.word_ends.shrink_to_fit();

        let letters = self.word_ends.last().copied().unwrap_or(0);
        self.letters.truncate(letters as usize);
        self.letters.shrink_to_fit();
    }

    /// Returns the split that made the words.
    #[cfg(feature = "kgram-model")]
    pub(crate) fn split(&self) -> Split {
        self.split
    }

    /// Returns whether [`Self::sentences`] takes little memory. If not, the rows hold a very long
    /// line, which is better taken by [`Self::words`] or [`Self::pieces`].
    pub fn fits_a_batch(&self) -> bool {
        self.word_ends.len() + self.sentence_ends.len() <= LARGEST_BATCH
    }

    /// Returns the words of each sentence.
    pub fn sentences(&self) -> Vec<Vec<&str>> {
        (0..self.sentence_ends.len())
            .map(|sentence| self.words(sentence).collect())
            .collect()
    }

    /// Lends `read` what [`Self::sentences`] returns, without an allocation for each sentence.
    #[cfg(feature = "kgram-model")]
    pub(crate) fn lend_sentences<T>(&self, read: impl FnOnce(&[&[&str]]) -> T) -> T {
        let words: Vec<&str> = self.words_at(0..self.word_ends.len()).collect();
        let sentences: Vec<&[&str]> = (0..self.sentence_ends.len())
            .map(|sentence| &words[self.places_of_words(sentence)])
            .collect();
        read(&sentences)
    }

    /// Returns the words of one sentence, without the memory that a list of them takes. A sentence
    /// that is not there has none.
    pub fn words(&self, sentence: usize) -> impl ExactSizeIterator<Item = &str> {
        self.words_at(self.places_of_words(sentence))
    }

    /// Returns the words of one sentence in pieces of some thousands, of which there is at least one.
    ///
    /// Each piece begins with the last `k` words of the one before it. So every run of `k` + 1 words
    /// lies in exactly one piece, and no piece is shorter than a run unless the sentence is.
    pub fn pieces(&self, sentence: usize, k: usize) -> impl Iterator<Item = Vec<&str>> {
        let places = self.places_of_words(sentence);
        let runs = places.len().saturating_sub(k).max(1);
        (0..runs).step_by(PIECE_LEN).map(move |first_run| {
            let start = places.start + first_run;
            let end = places.end.min((start + PIECE_LEN).saturating_add(k));
            self.words_at(start..end).collect()
        })
    }

    fn places_of_words(&self, sentence: usize) -> Range<usize> {
        match self.sentence_ends.get(sentence) {
            Some(&end) if sentence > 0 => self.sentence_ends[sentence - 1]..end,
            Some(&end) => 0..end,
            None => 0..0,
        }
    }

    fn words_at(&self, places: Range<usize>) -> impl ExactSizeIterator<Item = &str> {
        places.map(|word| {
            let start = if word == 0 {
                0
            } else {
                self.word_ends[word - 1]
            };
            &self.letters[start as usize..self.word_ends[word] as usize]
        })
    }

    /// Returns the rows, in order.
    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        let starts = [RowEnd::default()]
            .into_iter()
            .chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| Row {
            line: end.line,
            bytes: &self.bytes[start.byte..end.byte],
            sentences: start.sentence..end.sentence,
        })
    }
}

#[inline]
fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), TryReserveError> {
    if list.len() == list.capacity() {
        list.try_reserve(1)?;
    }
    list.push(item);
    Ok(())
}

/// One row of a corpus.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// Its line, from 1.
    pub line: u64,
    /// Its bytes as they were read, with the line's ending.
    pub bytes: &'a [u8],
    /// Which of [`Rows::sentences`] it has. Only a bad row has none.
    pub sentences: Range<usize>,
}

impl Row<'_> {
    /// Returns whether it is a bad row that was passed over.
    pub fn is_bad(&self) -> bool {
        self.sentences.is_empty()
    }

    /// Returns a row of JSON with a number, to four decimals, as its last member or in place of one
    /// of that name. All else stays byte for byte. JSON has no infinity, so that is the largest number.
    ///
    /// # Errors
    ///
    /// If the row is no JSON object, or there is no memory for a copy.
    pub fn with_number(&self, name: &str, number: f64) -> Result<String, Error> {
        check_room_to_parse(self.bytes, self.line)?;
        let all = String::from_utf8_lossy(self.bytes);
        let row = all.trim_start_matches('\u{FEFF}');
        let marks = &all[..all.len() - row.len()];
        let value = if number.is_nan() {
            "null".to_owned()
        } else if number.is_infinite() {
            format!("{:e}", f64::MAX.copysign(number))
        } else {
            format!("{number:.4}")
        };
        Object::parse(row, self.line)?.with_member(marks, row, name, &value)
    }
}
