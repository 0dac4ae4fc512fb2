//! Reads the sections of an ARPA file into a model.

use kgram_model::{LanguageModel, LanguageModelBuilder, MAX_ORDER, Term};

use super::spelling::{is_separator, term};
use crate::error::{Error, Warning, quote};
use crate::text::whole::no_memory_for;

const END: &str = "\\end\\";
/// The CMU toolkit spells the unknown word so. Beside `<unk>`, it is a word like any other.
const CAPITAL_UNKNOWN: Term = Term::Word("<UNK>");
/// The log10 probability of a marker that has no unigram, as in KenLM.
const MISSING: f32 = -100.0;

pub(super) struct Ngrams {
    builder: LanguageModelBuilder,
    /// The header's number of n-grams of each length.
    declared: Vec<u64>,
    /// Those begun so far.
    sections: Vec<Section>,
    has_ended: bool,
    has_end_marker: bool,
    has_unknown: bool,
    /// The unigram `<UNK>`, which waits until all unigrams have shown what it stands for.
    capital_unknown: Option<Values>,
    has_probability_above_one: bool,
    warnings: Vec<Warning>,
}

#[derive(Clone, Copy)]
struct Values {
    line: u64,
    probability: f32,
    backoff: f32,
}

#[derive(Default)]
struct Section {
    /// How many n-grams the file has had.
    read: u64,
    /// How many the builder has got.
    added: u64,
    /// The index and line of each added n-gram that is not on the line after the one before.
    jumps: Vec<(u64, u64)>,
}

impl Section {
    fn line_of(&self, index: u64) -> Option<u64> {
        let (first_index, first_line) = self.jumps.iter().rfind(|(first, _)| *first <= index)?;
        Some(first_line + index - first_index)
    }
}

impl Ngrams {
    pub(super) fn new(declared: Vec<u64>) -> Result<Self, Error> {
        Ok(Self {
            builder: LanguageModelBuilder::new(declared.len())?,
            declared,
            sections: Vec::new(),
            has_ended: false,
            has_end_marker: false,
            has_unknown: false,
            capital_unknown: None,
            has_probability_above_one: false,
            warnings: Vec::new(),
        })
    }

    /// Takes a trimmed line that is not blank. The first is a heading.
    #[inline]
    pub(super) fn take(&mut self, line: u64, text: &str) -> Result<(), Error> {
        if self.has_ended {
            Err(Error::unexpected(
                line,
                format_args!("nothing after {END}"),
                text,
            ))
        } else if text.starts_with('\\') {
            self.take_heading(line, text)
        } else {
            self.take_ngram(line, text)
        }
    }

    /// Returns what has to come next.
    fn expected(&self) -> String {
        let len = self.sections.len();
        match self.sections.last() {
            Some(section) if section.read < self.declared[len - 1] => {
                let declared = self.declared[len - 1];
                format!(
                    "{len}-gram {} of the {declared} that the header counts",
                    section.read + 1
                )
            }
            Some(_) if len == self.declared.len() => END.into(),
            _ => format!("\\{}-grams:", len + 1),
        }
    }

    fn take_heading(&mut self, line: u64, text: &str) -> Result<(), Error> {
        if text != self.expected() {
            return Err(Error::unexpected(line, self.expected(), text));
        }
        if self.sections.len() == 1 {
            self.finish_unigrams(line)?;
        }
        if text == END {
            self.has_ended = true;
        } else {
            self.sections.push(Section::default());
        }
        Ok(())
    }

    #[inline]
    fn take_ngram(&mut self, line: u64, text: &str) -> Result<(), Error> {
        let len = self.sections.len();
        let declared = self.declared[len - 1];
        if self.sections[len - 1].read == declared {
            let next = self.expected();
            let expected =
                format!("{next} after the {declared} {len}-grams that the header counts");
            return Err(Error::unexpected(line, expected, text));
        }
        self.sections[len - 1].read += 1;

        let mut terms = [Term::Unknown; MAX_ORDER];
        let terms = &mut terms[..len];
        let Some(values) = parse_ngram(line, text, terms) else {
            let expected =
                format!("a log10 probability, {len} word(s) and perhaps a back-off weight");
            return Err(Error::unexpected(line, expected, text));
        };
        if len == 1 {
            return self.take_unigram(terms[0], values);
        }
        let is_capital_the_unknown = self.capital_unknown.is_some() && !self.has_unknown;
        if is_capital_the_unknown {
            for term in terms.iter_mut().filter(|term| **term == CAPITAL_UNKNOWN) {
                *term = Term::Unknown;
            }
        }
        self.add(terms, values)
    }

    fn take_unigram(&mut self, term: Term, values: Values) -> Result<(), Error> {
        match term {
            // Some toolkits list the end twice, and KenLM then takes the first.
            Term::End if self.has_end_marker => return Ok(()),
            Term::End => self.has_end_marker = true,
            Term::Unknown => self.has_unknown = true,
            CAPITAL_UNKNOWN if self.capital_unknown.is_some() => return Err(repeated(values.line)),
            CAPITAL_UNKNOWN => {
                self.capital_unknown = Some(values);
                return Ok(());
            }
            _ => {}
        }
        self.add(&[term], values)
    }

    /// Settles the markers, which longer n-grams may hold.
    fn finish_unigrams(&mut self, heading_line: u64) -> Result<(), Error> {
        let line = self.sections[0].line_of(0).unwrap_or(heading_line);
        let missing = |marker: Term| {
            let message =
                format!("no unigram is {marker}, so that has a log10 probability of -100");
            Warning::new(line, message)
        };
        if !self.has_end_marker {
            self.warnings.push(missing(Term::End));
        }
        match self.capital_unknown {
            Some(values) if self.has_unknown => self.add(&[CAPITAL_UNKNOWN], values),
            Some(values) => self.add(&[Term::Unknown], values),
            None if self.has_unknown => Ok(()),
            None => {
                self.warnings.push(missing(Term::Unknown));
                self.add(
                    &[Term::Unknown],
                    Values {
                        line,
                        probability: MISSING,
                        backoff: 0.0,
                    },
                )
            }
        }
    }

    #[inline]
    fn add(&mut self, terms: &[Term], values: Values) -> Result<(), Error> {
        if values.probability > 0.0 && !self.has_probability_above_one {
            self.has_probability_above_one = true;
            let message = "took each log10 probability above 0, of which this is the first, as 0";
            self.warnings.push(Warning::new(values.line, message));
        }
        let section = &mut self.sections[terms.len() - 1];
        if section.line_of(section.added) != Some(values.line) {
            if section.jumps.try_reserve(1).is_err() {
                let what = format_args!("the places of the n-grams up to line {}", values.line);
                return Err(no_memory_for(what).into());
            }
            section.jumps.push((section.added, values.line));
        }
        section.added += 1;
        Ok(self
            .builder
            .add(terms, values.probability.min(0.0), values.backoff)?)
    }

    pub(super) fn finish(self, last_line: u64) -> Result<(LanguageModel, Vec<Warning>), Error> {
        if !self.has_ended {
            return Err(Error::cut_off(last_line, self.expected()));
        }
        let line_of = |length: usize, index: usize| {
            self.sections[length - 1]
                .line_of(index as u64)
                .unwrap_or(last_line)
        };
        match self.builder.finish() {
            Ok(model) => Ok((model, self.warnings)),
            Err(kgram_model::Error::RepeatedNgram { length, index }) => {
                Err(repeated(line_of(length, index)))
            }
            Err(kgram_model::Error::NoUnigram {
                term,
                length,
                index,
            }) => {
                let expected = "words that are among the unigrams";
                Err(Error::described(
                    line_of(length, index),
                    expected,
                    quote(&term),
                ))
            }
            Err(other) => Err(other.into()),
        }
    }
}

fn repeated(line: u64) -> Error {
    Error::described(line, "each n-gram once", "a repeated one")
}

/// Fills in the terms, and returns the numbers on either side of them.
#[inline]
fn parse_ngram<'a>(line: u64, mut text: &'a str, terms: &mut [Term<'a>]) -> Option<Values> {
    let probability = logarithm(take_field(&mut text)?)?;
    for place in terms {
        *place = term(take_field(&mut text)?);
    }
    let backoff = match take_field(&mut text) {
        Some(field) => logarithm(field)?,
        None => 0.0,
    };
    text.is_empty().then_some(Values {
        line,
        probability,
        backoff,
    })
}

#[inline]
fn take_field<'a>(text: &mut &'a str) -> Option<&'a str> {
    let start = text.bytes().position(|byte| !is_separator(byte))?;
    let rest = &text[start..];
    let (field, after) = rest.split_at(rest.bytes().position(is_separator).unwrap_or(rest.len()));
    *text = after;
    Some(field)
}

#[inline]
fn logarithm(field: &str) -> Option<f32> {
    field.parse().ok().filter(|&value| value < f32::INFINITY)
}
