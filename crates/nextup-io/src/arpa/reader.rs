//! Reads the parts of an ARPA file in their order.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kgram_model::{LanguageModel, MAX_ORDER};

use super::ngrams::Ngrams;
use crate::corpus::Split;
use crate::error::{Error, Warning};
use crate::label::{self, Label};
use crate::text::comment::Comment;
use crate::text::lines::{Lines, Whole};

const DATA: &str = "\\data\\";
/// No toolkit writes more before the line `\data\`.
const LONGEST_PREAMBLE: u64 = 1 << 16;

/// Reads enough of an input for [`is_arpa`].
pub(crate) fn read_start(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(LONGEST_PREAMBLE).read_to_end(&mut start)?;
    Ok(start)
}

/// Returns whether the first bytes of a file have the line that begins an ARPA file.
pub fn is_arpa(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    start
        .split(['\n', '\r', '\u{FEFF}'])
        .any(|line| line.trim_ascii() == DATA)
}

/// Reads a file, which may be packed. See [`read`].
///
/// # Errors
///
/// As [`read`], or if the file cannot be opened.
pub fn read_file(path: impl AsRef<Path>) -> Result<(LanguageModel, Vec<Warning>), Error> {
    read(crate::decode(File::open(path)?, None)?)
}

/// Reads a model in one pass, as KenLM, SRILM, IRSTLM and the CMU toolkit write it.
///
/// It holds the n-grams and not the text. It tells of a marker that is missing, which then has a
/// log10 probability of −100, and of a probability above 1, which becomes 1. The model's note
/// records the split that a line `# split: NAME` names, or else `whitespace`.
///
/// # Errors
///
/// If the file is cut off or malformed, a section does not have as many n-grams as the header
/// says, an n-gram is repeated, or a word is no unigram.
pub fn read(reader: impl Read) -> Result<(LanguageModel, Vec<Warning>), Error> {
    read_with_split(reader, None)
}

pub(crate) fn read_with_split(
    reader: impl Read,
    given: Option<Split>,
) -> Result<(LanguageModel, Vec<Warning>), Error> {
    let mut lines = Lines::new(reader);
    let mut parser = Parser::default();
    while let Some(block) = lines.next_block(Whole::Lines)? {
        for line in block.lines() {
            parser.take(line.number, line.text()?)?;
        }
    }
    let ngrams = match parser.part {
        Part::Preamble => return Err(Error::cut_off(lines.last_line(), DATA)),
        Part::Header(_) => return Err(Error::cut_off(lines.last_line(), "\\1-grams:")),
        Part::Ngrams(ngrams) => ngrams,
    };
    let named = label::named_split(given, &parser.comments)?;
    let (model, warnings) = ngrams.finish(lines.last_line())?;
    if let Some(split) = named {
        label::check_fit(split, model.words())?;
    }
    let label = Label::new(named.unwrap_or(Split::Whitespace));
    Ok((model.with_note(label.note()), warnings))
}

#[derive(Default)]
struct Parser {
    part: Part,
    comments: Vec<Comment>,
}

#[derive(Default)]
enum Part {
    #[default]
    Preamble,
    /// It holds the number of n-grams of each length so far.
    Header(Vec<u64>),
    Ngrams(Box<Ngrams>),
}

impl Parser {
    #[inline]
    fn take(&mut self, line: u64, text: &str) -> Result<(), Error> {
        let text = text.trim_matches([' ', '\t', '\r']);
        if text.is_empty() {
            return Ok(());
        }
        match &mut self.part {
            Part::Ngrams(ngrams) => ngrams.take(line, text)?,
            Part::Preamble if text == DATA => self.part = Part::Header(Vec::new()),
            Part::Preamble if ["iARPA", "qARPA"].contains(&text) => {
                let found = "IRSTLM's own format; convert it with its `compile-lm --text=yes`";
                return Err(Error::unsuitable("an ARPA file", found));
            }
            Part::Preamble => {
                if let Some(comment) = Comment::parse(text, line) {
                    comment.add_to(&mut self.comments)?;
                }
            }
            Part::Header(declared) if declared.is_empty() || !text.starts_with('\\') => {
                let count = read_count(line, text, declared.len() + 1)?;
                declared.push(count);
            }
            Part::Header(declared) => {
                let mut ngrams = Ngrams::new(declared.clone())?;
                ngrams.take(line, text)?;
                self.part = Part::Ngrams(Box::new(ngrams));
            }
        }
        Ok(())
    }
}

/// Reads the line `ngram LEN=COUNT`.
fn read_count(line: u64, text: &str, len: usize) -> Result<u64, Error> {
    if len > MAX_ORDER {
        return Err(Error::unexpected(
            line,
            format_args!("an order of at most {MAX_ORDER}"),
            text,
        ));
    }
    if let Some((found_len, count)) = text
        .strip_prefix("ngram")
        .and_then(|rest| rest.split_once('='))
        && found_len.trim().parse() == Ok(len)
        && let Ok(count) = count.trim().parse()
    {
        return Ok(count);
    }
    Err(Error::unexpected(
        line,
        format_args!("`ngram {len}=COUNT`"),
        text,
    ))
}
