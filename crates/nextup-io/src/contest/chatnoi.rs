//! ChatNOI: `n k`, then n words, then `q`, then q times `m` and k words.

use std::io::{self, Read, Write};
use std::ops::Range;

use super::scanner::Scanner;
use crate::{Error, Escaped};

const MAX_K: u64 = 255;
/// The most words that all queries together may ask for.
const MAX_WORDS: u64 = 100_000_000;

/// Reads the document word by word, and then the queries.
#[derive(Debug)]
pub struct Reader<R> {
    scanner: Scanner<R>,
    k: usize,
    words_left: u64,
    /// `None` until the document has been read.
    queries_left: Option<u64>,
    words_asked: u64,
    /// Of the words of the latest prompts.
    places: Vec<Range<usize>>,
}

impl<R: Read> Reader<R> {
    /// Reads the first line.
    ///
    /// # Errors
    ///
    /// If it is malformed, or k is not from 1 to 255.
    pub fn new(reader: R) -> Result<Self, Error> {
        let mut scanner = Scanner::new(reader);
        let words_left = scanner.number("n, the number of words", 0..=u64::MAX)?;
        let k = scanner.number("k, the length of a context", 1..=MAX_K)? as usize;
        Ok(Self {
            scanner,
            k,
            words_left,
            queries_left: None,
            words_asked: 0,
            places: Vec::new(),
        })
    }

    /// Returns the length of a context.
    pub fn k(&self) -> usize {
        self.k
    }

    /// Returns the document's next word, or `None` after the last.
    ///
    /// # Errors
    ///
    /// If the input is cut off.
    #[inline(always)]
    pub fn next_word(&mut self) -> Result<Option<&str>, Error> {
        let Some(left) = self.words_left.checked_sub(1) else {
            return Ok(None);
        };
        self.words_left = left;
        self.scanner.word("a word of the document").map(Some)
    }

    /// Returns how many words the next query asks for, and its prompt. Returns `None` after the
    /// last, and only if the input ends there. Passes over what is left of the document.
    ///
    /// # Errors
    ///
    /// If the input is malformed, or the queries together ask for over 100 million words.
    #[inline]
    pub fn next_query(
        &mut self,
    ) -> Result<Option<(usize, impl ExactSizeIterator<Item = &str> + Clone)>, Error> {
        let Some(length) = self.read_query(0)? else {
            return Ok(None);
        };
        Ok(Some((
            length,
            self.places
                .iter()
                .map(|token| self.scanner.text(token.clone())),
        )))
    }

    /// Reads up to `most` queries together, and at least one. Returns `None` after the last.
    ///
    /// # Errors
    ///
    /// As [`Self::next_query`].
    pub fn next_block(&mut self, most: usize) -> Result<Option<Block>, Error> {
        let Some(first) = self.read_query(0)? else {
            return Ok(None);
        };
        let mut lengths = vec![first];
        while lengths.len() < most && self.queries_left != Some(0) {
            lengths.extend(self.read_query(lengths.len())?);
        }
        let start = self.places[0].start;
        let end = self.places[self.places.len() - 1].end;
        let places = self
            .places
            .iter()
            .map(|place| place.start - start..place.end - start)
            .collect();
        Ok(Some(Block {
            lengths,
            text: self.scanner.text(start..end).into(),
            places,
        }))
    }

    /// Notes the places of a prompt after those of so many others, whose text is kept.
    #[inline]
    fn read_query(&mut self, others: usize) -> Result<Option<usize>, Error> {
        while self.next_word()?.is_some() {}
        let left = self.queries_left.map_or_else(
            || {
                self.scanner
                    .number("q, the number of queries", 0..=u64::MAX)
            },
            Ok,
        )?;
        self.queries_left = Some(left.saturating_sub(1));
        if left == 0 {
            return self.scanner.finish().map(|()| None);
        }
        if others == 0 {
            self.scanner.compact();
            self.places.clear();
        }
        let allowed = 0..=MAX_WORDS - self.words_asked;
        let length =
            self.scanner
                .number_or("m, the number of words to add", allowed, None, true)?;
        self.words_asked += length;
        for _ in 0..self.k {
            self.places
                .push(self.scanner.token("a word of the prompt", true)?);
        }
        Ok(Some(length as usize))
    }
}

/// Some queries, which another thread can answer while the next are read.
#[derive(Clone, Debug)]
pub struct Block {
    lengths: Vec<usize>,
    text: String,
    places: Vec<Range<usize>>,
}

impl Block {
    /// Returns how many words each query asks for.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// Returns the k words of each prompt in turn.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.places.iter().map(|place| &self.text[place.clone()])
    }
}

/// Writes the words of one answer as a line.
///
/// # Errors
///
/// If the writer fails.
#[inline]
pub fn write_answer<'a>(
    mut writer: impl Write,
    words: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    for (index, word) in words.into_iter().enumerate() {
        if index > 0 {
            writer.write_all(b" ")?;
        }
        Escaped(word).write_to(&mut writer)?;
    }
    writer.write_all(b"\n")
}
