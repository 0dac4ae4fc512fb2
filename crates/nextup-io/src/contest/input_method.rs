//! The simplified input method: `n`, then n words, then `q`, then q times a prefix and a rank.

use std::io::{self, Read, Write};

use super::scanner::Scanner;
use crate::text::texts::Texts;
use crate::{Error, Escaped};

/// The words to complete.
#[derive(Clone, Debug)]
pub struct Words(Texts);

impl Words {
    /// Returns them as listed, repeats included.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.0.len()).map(|index| self.0.get(index))
    }
}

/// Reads the queries one by one.
#[derive(Debug)]
pub struct Queries<R> {
    scanner: Scanner<R>,
    left: u64,
}

/// Reads the words, and stops before the first query.
///
/// # Errors
///
/// If the input is malformed that far.
pub fn read<R: Read>(reader: R) -> Result<(Words, Queries<R>), Error> {
    let mut scanner = Scanner::new(reader);
    let mut words = Texts::default();
    for _ in 0..scanner.number("n, the number of words", 0..=u64::MAX)? {
        words.push(scanner.word("a word of the dictionary")?);
    }
    let left = scanner.number("q, the number of queries", 0..=u64::MAX)?;
    Ok((Words(words), Queries { scanner, left }))
}

impl<R: Read> Queries<R> {
    /// Returns the next prefix and rank. A rank too large to hold becomes a very large one. Returns
    /// `None` after the last query, and only if the input ends there.
    ///
    /// # Errors
    ///
    /// If the input is malformed.
    #[inline]
    pub fn next_query(&mut self) -> Result<Option<(&str, usize)>, Error> {
        let Some(left) = self.left.checked_sub(1) else {
            return self.scanner.finish().map(|()| None);
        };
        self.left = left;
        self.scanner.compact();
        let prefix = self.scanner.token("a prefix", false)?;
        let rank = self
            .scanner
            .number_or("a rank", 1..=u64::MAX, Some(u64::MAX), true)?;
        Ok(Some((
            self.scanner.text(prefix),
            usize::try_from(rank - 1).unwrap_or(usize::MAX),
        )))
    }
}

/// Writes the word picked as a line, or `404Error` if there was none.
///
/// # Errors
///
/// If the writer fails.
#[inline]
pub fn write_answer(mut writer: impl Write, word: Option<&str>) -> io::Result<()> {
    Escaped(word.unwrap_or("404Error")).write_to(&mut writer)?;
    writer.write_all(b"\n")
}
