use std::io::{self, BufWriter, Write};

use kgram_model::lm::Estimate;
use kgram_model::{LanguageModel, Term};

use super::spelling::term;
use crate::corpus::Split;
use crate::error::{Error, quote};
use crate::label::Label;
use crate::text::lines::is_space;

/// What toolkits write for the logarithm of 0. Some refuse `-inf` as a back-off weight.
const NEVER: f32 = -99.0;

/// Writes a model, sorted, and with every digit that it takes to read the same model back.
///
/// The first line is the comment `# split: NAME`. KenLM needs an order of 2, so a model of order 1
/// gets an empty section of bigrams.
///
/// # Errors
///
/// Before anything is written, if a word is empty, holds ASCII white space or a NUL, or is spelt
/// like a marker: the format has no escapes. Or if the writer fails or memory runs out, and then
/// the last line, `\end\`, is missing.
pub fn write(writer: impl Write, model: &LanguageModel) -> Result<(), Error> {
    model.words().try_for_each(check)?;
    let split = Label::from_note(model.note()).split;
    let counts: Vec<u64> = model.ngram_counts().map(|count| count as u64).collect();
    let mut file = Sections::begin(writer, split, &counts)?;
    model.visit_ngrams(|terms, probability, backoff| file.add(terms, probability, backoff))?;
    file.end()
}

/// As [`write`], for a model that was never whole in memory.
pub(crate) fn write_estimate(
    writer: impl Write,
    estimate: Estimate,
    split: Split,
) -> Result<(), Error> {
    estimate.words().try_for_each(check)?;
    let mut file = Sections::begin(writer, split, &estimate.ngram_counts())?;
    estimate.visit_ngrams(|terms, probability, backoff| file.add(terms, probability, backoff))?;
    file.end()
}

/// A file whose header is written, and that takes the n-grams in their order.
struct Sections<W: Write> {
    writer: BufWriter<W>,
    order: usize,
    /// How many sections have their headings.
    begun: usize,
}

impl<W: Write> Sections<W> {
    fn begin(writer: W, split: Split, ngram_counts: &[u64]) -> io::Result<Self> {
        let mut writer = BufWriter::with_capacity(1 << 16, writer);
        let order = ngram_counts.len().max(2);
        Label::new(split).write_comments(&mut writer)?;
        writeln!(writer, "\\data\\")?;
        for (len, count) in (1..=order).zip(ngram_counts.iter().chain(&[0])) {
            writeln!(writer, "ngram {len}={count}")?;
        }
        Ok(Self {
            writer,
            order,
            begun: 0,
        })
    }

    #[inline]
    fn add(&mut self, terms: &[Term], probability: f32, backoff: f32) -> Result<(), Error> {
        self.begin_sections(terms.len())?;
        // Backing off by a positive weight can pass a probability of 1, which no reader takes.
        self.write_number(probability.min(0.0))?;
        for (place, term) in terms.iter().enumerate() {
            self.writer
                .write_all(if place == 0 { b"\t" } else { b" " })?;
            self.writer.write_all(term.as_str().as_bytes())?;
        }
        if terms.len() < self.order {
            self.writer.write_all(b"\t")?;
            let is_never = backoff == f32::NEG_INFINITY;
            self.write_number(if is_never { NEVER } else { backoff })?;
        }
        Ok(self.writer.write_all(b"\n")?)
    }

    fn end(mut self) -> Result<(), Error> {
        self.begin_sections(self.order)?;
        writeln!(self.writer, "\n\\end\\")?;
        Ok(self.writer.flush()?)
    }

    /// Writes headings until `wanted` sections have begun.
    fn begin_sections(&mut self, wanted: usize) -> io::Result<()> {
        while self.begun < wanted {
            self.begun += 1;
            writeln!(self.writer, "\n\\{}-grams:", self.begun)?;
        }
        Ok(())
    }

    /// Writes the fewest digits that give the number back.
    #[inline]
    fn write_number(&mut self, number: f32) -> io::Result<()> {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format(number);
        // The slower formatter never writes an exponent, which not every reader takes.
        if digits.contains('e') {
            return write!(self.writer, "{number}");
        }
        self.writer
            .write_all(digits.strip_suffix(".0").unwrap_or(digits).as_bytes())
    }
}

fn check(word: &str) -> Result<(), Error> {
    let found = match term(word) {
        Term::Word("") => "one that is empty".to_owned(),
        Term::Word(_) if word.bytes().any(is_space) => {
            format!("{}, which holds white space", quote(word))
        }
        Term::Word(_) if word.contains('\0') => format!("{}, which holds a NUL", quote(word)),
        Term::Word(_) => return Ok(()),
        _ => format!("{}, which is spelt like a marker", quote(word)),
    };
    Err(Error::unsuitable("words that an ARPA file can hold", found))
}
