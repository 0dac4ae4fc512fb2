//! Reads a file as documents of tokens, for building an index and for cutting its repeats alike.
//!
//! Where documents are lines or rows, every line is one: a blank line or a bad row is an empty
//! document. So a document's number is that of its line, counted through all the files.

use std::io::Read;
use std::ops::Range;

use super::options::{Reading, Tokenizer};
use crate::corpus::row_texts::{
    Form, ReadFor, Stop, Text, TextReader, place_in, without_end_marker, without_start_marker,
};
use crate::{Error, Warning, decode};

/// Places are those in the text of a row, or of a piece of a long line.
pub(super) trait Visitor {
    /// Comes before all else about a row or a piece.
    fn begin_text(&mut self, _text: &Text) -> Result<(), Error> {
        Ok(())
    }

    fn token(&mut self, token: &str, place: Range<usize>) -> Result<(), Error>;

    /// Ends a line within a row, if no phrase may cross it. The place has the line's ending too.
    fn end_line(&mut self, place: Range<usize>, is_last: bool) -> Result<(), Error>;

    fn end_text(&mut self, _text: &Text) -> Result<(), Error> {
        Ok(())
    }

    fn end_document(&mut self, id: Option<&str>) -> Result<(), Error>;
}

/// Reads a file, which may be packed. Tells of the bad rows that were passed over.
pub(super) fn scan(
    reader: impl Read,
    reading: &Reading,
    visitor: &mut impl Visitor,
) -> Result<Option<Warning>, Error> {
    let input = decode(reader, reading.encoding)?;
    let mut texts = TextReader::new(input, reading.corpus.clone(), ReadFor::Documents);
    let mut scanner = Scanner {
        visitor,
        tokenizer: reading.tokenizer,
        by_lines: !reading.corpus.joins_lines,
        buffer: String::new(),
        is_in_line: false,
        // An empty file is a document too, or the files after it would get other numbers.
        begun_documents: u64::from(!reading.expects_rows()),
        ended_documents: 0,
    };
    while texts.read_block(|text| scanner.take(&text))? {}
    scanner.end_documents(scanner.begun_documents)?;
    texts.finish()
}

struct Scanner<'v, V> {
    visitor: &'v mut V,
    tokenizer: Tokenizer,
    by_lines: bool,
    buffer: String,
    /// Whether the latest piece left its line unfinished.
    is_in_line: bool,
    begun_documents: u64,
    ended_documents: u64,
}

impl<V: Visitor> Scanner<'_, V> {
    #[inline]
    fn take(&mut self, text: &Text) -> Result<(), Stop> {
        let is_whole_file = text.is_plain && !self.by_lines;
        self.begun_documents = if is_whole_file { 1 } else { text.line.number };
        // Blank lines pass for plain text until a row shows that the file has rows.
        self.end_documents(self.begun_documents - 1)?;

        self.visitor.begin_text(text)?;
        self.take_lines(text)?;
        self.visitor.end_text(text)?;
        self.is_in_line = text.is_cut;

        if !is_whole_file && !text.is_cut {
            let id = text.field.and_then(|field| field.id.as_deref());
            self.visitor.end_document(id)?;
            self.ended_documents += 1;
        }
        Ok(())
    }

    #[inline]
    fn take_lines(&mut self, text: &Text) -> Result<(), Stop> {
        let Some(field) = text.field else {
            return Ok(());
        };
        let all = &*field.text;
        if field.form == Form::Ids {
            return self.take_tokens(Tokenizer::OF_IDS, all, all);
        }
        if !self.by_lines {
            return self.take_tokens(self.tokenizer, all, all);
        }
        for line in text.lines() {
            let mut words = line;
            if !self.is_in_line {
                words = without_start_marker(words);
            }
            if !text.is_cut {
                words = without_end_marker(words);
            }
            self.take_tokens(self.tokenizer, all, words)?;

            if !text.is_plain {
                let Range { start, end } = place_in(all, line);
                let ending_len = match &all.as_bytes()[end..] {
                    [b'\r', b'\n', ..] => 2,
                    rest => rest.len().min(1),
                };
                self.visitor
                    .end_line(start..end + ending_len, ending_len == 0)?;
            }
        }
        Ok(())
    }

    /// Takes the tokens of a slice of a text.
    #[inline]
    fn take_tokens(&mut self, tokenizer: Tokenizer, all: &str, slice: &str) -> Result<(), Stop> {
        let split = tokenizer.split;
        split.visit_as_written(slice, &mut self.buffer, |token, written| {
            if tokenizer.keeps(token) {
                self.visitor.token(token, place_in(all, written))?;
            }
            Ok(())
        })
    }

    /// Ends documents until the file has had so many.
    fn end_documents(&mut self, count: u64) -> Result<(), Error> {
        while self.ended_documents < count {
            self.visitor.end_document(None)?;
            self.ended_documents += 1;
        }
        Ok(())
    }
}
