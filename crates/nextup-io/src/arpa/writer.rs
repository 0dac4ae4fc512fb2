use std::io::{self, BufWriter, Write};

use kgram_model::{LanguageModel, Term};

use super::spelling::term;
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
    for word in model.words() {
        check(word)?;
    }
    let mut writer = BufWriter::with_capacity(1 << 16, writer);
    let order = model.order().max(2);
    Label::new(Label::from_note(model.note()).split).write_comments(&mut writer)?;
    writeln!(writer, "\\data\\")?;
    for (len, count) in (1..=order).zip(model.ngram_counts().chain([0])) {
        writeln!(writer, "ngram {len}={count}")?;
    }
    let mut sections = 0;
    model.visit_ngrams(|terms, probability, backoff| -> Result<(), Error> {
        begin_sections(&mut writer, &mut sections, terms.len())?;
        write_ngram(
            &mut writer,
            terms,
            probability,
            (terms.len() < order).then_some(backoff),
        )?;
        Ok(())
    })?;
    begin_sections(&mut writer, &mut sections, order)?;
    writeln!(writer, "\n\\end\\")?;
    Ok(writer.flush()?)
}

/// Writes headings until `wanted` sections have begun.
fn begin_sections(writer: &mut impl Write, begun: &mut usize, wanted: usize) -> io::Result<()> {
    while *begun < wanted {
        *begun += 1;
        writeln!(writer, "\n\\{begun}-grams:")?;
    }
    Ok(())
}

fn write_ngram(
    writer: &mut impl Write,
    terms: &[Term],
    probability: f32,
    backoff: Option<f32>,
) -> io::Result<()> {
    // Backing off by a positive weight can pass a probability of 1, which no reader takes.
    write!(writer, "{}", probability.min(0.0))?;
    for (place, term) in terms.iter().enumerate() {
        writer.write_all(if place == 0 { b"\t" } else { b" " })?;
        writer.write_all(term.as_str().as_bytes())?;
    }
    match backoff {
        None => writer.write_all(b"\n"),
        Some(f32::NEG_INFINITY) => writeln!(writer, "\t{NEVER}"),
        Some(backoff) => writeln!(writer, "\t{backoff}"),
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
