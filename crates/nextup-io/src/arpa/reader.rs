use std::fs::File;
use std::io::Read;
use std::path::Path;

use kgram_model::{LanguageModel, LanguageModelBuilder, MAX_ORDER, Term};

use super::spelling::{is_separator, term};
use crate::error::{Error, Warning, quote};
use crate::text::lines::Lines;

/// Returns whether the first bytes of an unpacked file are those of an ARPA file.
///
/// # Errors
///
/// If they are those of KenLM's binary file.
pub fn is_arpa(start: &[u8]) -> Result<bool, Error> {
    if start.starts_with(b"mmap lm ") {
        let advice = "get the ARPA file that it was built from";
        return Err(Error::OtherKind {
            expected: "an ARPA file",
            found: "KenLM's binary file",
            advice,
        });
    }
    let is_mark = |line: &str| line.trim_start_matches('\u{FEFF}').trim_ascii() == DATA;
    Ok(String::from_utf8_lossy(start).split(['\n', '\r']).any(is_mark))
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
/// It holds the n-grams and not the text. It warns of a marker that is missing, which then has a
/// log10 probability of −100, and of a probability above 1, which becomes 1.
///
/// # Errors
///
/// If the file is cut off or malformed, a section does not have as many n-grams as the header
/// says, an n-gram is repeated, or a word is no unigram.
pub fn read(mut reader: impl Read) -> Result<(LanguageModel, Vec<Warning>), Error> {
    let mut start = Vec::new();
    reader.by_ref().take(8).read_to_end(&mut start)?;
    is_arpa(&start)?;
    let (mut lines, mut parser) = (Lines::new(start.chain(reader)), Parser::default());
    while lines.read_some(|line| parser.take(line.number, line.text))? {}
    parser.warnings.extend(lines.finish()?);
    parser.finish()
}

const DATA: &str = "\\data\\";
const END: &str = "\\end\\";

#[derive(Default)]
enum Part {
    #[default]
    Preamble,
    Header,
    Ngrams(Box<LanguageModelBuilder>),
    End(Box<LanguageModelBuilder>),
}

#[derive(Default)]
struct Parser {
    part: Part,
    line: u64,
    /// The header's number of n-grams of each length.
    declared: Vec<u64>,
    /// Those begun so far.
    sections: Vec<Section>,
    /// The markers among the unigrams.
    markers: Vec<String>,
    has_probability_above_one: bool,
    warnings: Vec<Warning>,
}

#[derive(Default)]
struct Section {
    ngrams: u64,
    /// The index and line of each n-gram that is not on the line after the one before.
    jumps: Vec<(u64, u64)>,
}

impl Section {
    fn line_of(&self, index: u64) -> Option<u64> {
        self.jumps.iter().rfind(|jump| jump.0 <= index).map(|&(first, line)| line + index - first)
    }
}

impl Parser {
    #[inline]
    fn take(&mut self, line: u64, text: &str) -> Result<(), Error> {
        let text = text.trim_matches(|c: char| c.is_ascii() && is_separator(c as u8));
        self.line = line;
        match &self.part {
            _ if text.is_empty() => {}
            Part::Ngrams(_) if !text.starts_with('\\') => self.take_ngram(text)?,
            Part::Preamble if text == DATA => self.part = Part::Header,
            Part::Preamble if ["iARPA", "qARPA"].contains(&text) => {
                let advice = "convert it with IRSTLM's `compile-lm --text=yes`";
                return Err(Error::OtherKind {
                    expected: "an ARPA file",
                    found: "IRSTLM's own format",
                    advice,
                });
            }
            Part::Preamble => {}
            Part::Header if self.declared.is_empty() || !text.starts_with('\\') => {
                self.take_count(text)?
            }
            Part::Header | Part::Ngrams(_) => self.take_heading(text)?,
            Part::End(_) => {
                return Err(Error::unexpected(line, format_args!("nothing after {END}"), text));
            }
        }
        Ok(())
    }

    fn take_count(&mut self, text: &str) -> Result<(), Error> {
        let len = self.declared.len() + 1;
        let parts = text.strip_prefix("ngram").and_then(|rest| rest.split_once('='));
        let count = parts
            .filter(|parts| parts.0.trim().parse() == Ok(len))
            .and_then(|parts| parts.1.trim().parse().ok());
        if len > MAX_ORDER {
            return Err(Error::unexpected(
                self.line,
                format_args!("an order of at most {MAX_ORDER}"),
                text,
            ));
        }
        self.declared.push(count.ok_or_else(|| {
            Error::unexpected(self.line, format_args!("`ngram {len}=COUNT`"), text)
        })?);
        Ok(())
    }

    /// What has to come next.
    fn expected(&self) -> String {
        let len = self.sections.len();
        match self.sections.last() {
            _ if matches!(self.part, Part::Preamble) => DATA.into(),
            Some(section) if section.ngrams < self.declared[len - 1] => {
                format!(
                    "{len}-gram {} of the {} that the header counts",
                    section.ngrams + 1,
                    self.declared[len - 1]
                )
            }
            Some(_) if len == self.declared.len() => END.into(),
            _ => format!("\\{}-grams:", len + 1),
        }
    }

    fn take_heading(&mut self, text: &str) -> Result<(), Error> {
        if text != self.expected() {
            return Err(Error::unexpected(self.line, self.expected(), text));
        }
        let builder = match std::mem::take(&mut self.part) {
            Part::Ngrams(builder) => builder,
            _ => Box::new(
                LanguageModelBuilder::new(self.declared.len())
                    .map_err(|error| self.locate(error))?,
            ),
        };
        self.sections.extend((text != END).then(Section::default));
        self.part = if text == END { Part::End(builder) } else { Part::Ngrams(builder) };
        Ok(())
    }

    #[inline]
    fn take_ngram(&mut self, text: &str) -> Result<(), Error> {
        let (line, len) = (self.line, self.sections.len());
        let (Part::Ngrams(builder), Some(section)) = (&mut self.part, self.sections.last_mut())
        else {
            return Ok(());
        };
        if section.ngrams == self.declared[len - 1] {
            let expected = format!(
                "{} after the {} {len}-grams that the header counts",
                self.expected(),
                self.declared[len - 1]
            );
            return Err(Error::unexpected(line, expected, text));
        }
        let mut terms = [Term::Unknown; MAX_ORDER];
        let Some((probability, backoff)) = parse_ngram(text, &mut terms[..len]) else {
            let expected =
                format!("a log10 probability, {len} word(s) and perhaps a back-off weight");
            return Err(Error::unexpected(line, expected, text));
        };
        if probability > 0.0 && !std::mem::replace(&mut self.has_probability_above_one, true) {
            let message = "took each log10 probability above 0, of which this is the first, as 0";
            self.warnings.push(Warning::new(line, message));
        }
        if len == 1 && !matches!(terms[0], Term::Word(_)) {
            self.markers.push(terms[0].to_string());
        }
        if section.line_of(section.ngrams) != Some(line) {
            section.jumps.push((section.ngrams, line));
        }
        section.ngrams += 1;
        builder
            .add(&terms[..len], probability.min(0.0), backoff)
            .map_err(|error| self.locate(error))
    }

    fn finish(mut self) -> Result<(LanguageModel, Vec<Warning>), Error> {
        let cut_off = Error::cut_off(self.line.max(1), self.expected());
        let Part::End(builder) = std::mem::take(&mut self.part) else { return Err(cut_off) };
        let model = builder.finish().map_err(|error| self.locate(error))?;
        for marker in [Term::Unknown, Term::End].map(|marker| marker.to_string()) {
            if !self.markers.contains(&marker) {
                let message =
                    format!("no unigram is {marker}, so that has a log10 probability of -100");
                self.warnings
                    .push(Warning::new(self.sections[0].line_of(0).unwrap_or(self.line), message));
            }
        }
        Ok((model, self.warnings))
    }

    /// Gives an error of the builder its line.
    fn locate(&self, error: kgram_model::Error) -> Error {
        let line = |length: usize, index: usize| self.sections[length - 1].line_of(index as u64);
        let (line, expected, found) = match error {
            kgram_model::Error::RepeatedNgram { length, index } => {
                (line(length, index), "each n-gram once", "a repeated one".into())
            }
            kgram_model::Error::NoUnigram { term, length, index } => {
                (line(length, index), "words that are among the unigrams", quote(&term))
            }
            other => (None, "a model within the limits", format!("otherwise: {other}")),
        };
        Error::Unexpected { line: line.unwrap_or(self.line), expected: expected.into(), found }
    }
}

/// Fills in the terms, and returns the probability and the back-off weight.
#[inline]
fn parse_ngram<'a>(mut text: &'a str, terms: &mut [Term<'a>]) -> Option<(f32, f32)> {
    let mut field = || {
        let start = text.bytes().position(|byte| !is_separator(byte))?;
        let len = text[start..].bytes().position(is_separator).unwrap_or(text.len() - start);
        let (field, rest) = text[start..].split_at(len);
        text = rest;
        Some(field)
    };
    let logarithm = |field: &str| field.parse().ok().filter(|&value: &f32| value < f32::INFINITY);
    let probability = logarithm(field()?)?;
    for place in terms {
        *place = term(field()?);
    }
    let backoff = field().map_or(Some(0.0), logarithm)?;
    field().is_none().then_some((probability, backoff))
}
