use std::io::{BufWriter, Write};

use kgram_model::{LanguageModel, Term};

use super::spelling::term;
use crate::error::{Error, quote};
use crate::text::chunks::is_space;

/// What toolkits write for the logarithm of 0. Some refuse `-inf` as a back-off weight.
const NEVER: f32 = -99.0;

/// Writes a model, sorted, and with every digit that it takes to read the same model back.
///
/// KenLM needs an order of 2, so a model of order 1 gets an empty section of bigrams.
///
/// # Errors
///
/// Before anything is written, if a word is empty, holds ASCII white space or a NUL, or is spelt
/// like a marker: the format has no escapes. Or if the writer fails.
pub fn write(writer: impl Write, model: &LanguageModel) -> Result<(), Error> {
    model.words().try_for_each(check)?;
    let (mut writer, order) = (BufWriter::with_capacity(1 << 16, writer), model.order().max(2));
    writeln!(writer, "\\data\\")?;
    for (len, count) in (1..=order).zip(model.ngram_counts().chain([0])) {
        writeln!(writer, "ngram {len}={count}")?;
    }
    let mut begun = 0;
    let mut begin_sections = |writer: &mut BufWriter<_>, up_to: usize| {
        (std::mem::replace(&mut begun, up_to) + 1..=up_to)
            .try_for_each(|len| writeln!(writer, "\n\\{len}-grams:"))
    };
    model.try_for_each_ngram(|terms, probability, backoff| {
        begin_sections(&mut writer, terms.len())?;
        // Backing off by a positive weight can pass a probability of 1, which no reader takes.
        write!(writer, "{}", probability.min(0.0))?;
        for (place, term) in terms.iter().enumerate() {
            writer.write_all(if place == 0 { b"\t" } else { b" " })?;
            writer.write_all(term.as_str().as_bytes())?;
        }
        match backoff {
            _ if terms.len() == order => writer.write_all(b"\n"),
            f32::NEG_INFINITY => writeln!(writer, "\t{NEVER}"),
            _ => writeln!(writer, "\t{backoff}"),
        }
    })?;
    begin_sections(&mut writer, order)?;
    writeln!(writer, "\n\\end\\")?;
    Ok(writer.flush()?)
}

fn check(word: &str) -> Result<(), Error> {
    let problem = match term(word) {
        Term::Word("") => "is empty",
        Term::Word(_) if word.bytes().any(is_space) => "holds white space",
        Term::Word(_) if word.contains('\0') => "holds a NUL",
        Term::Word(_) => return Ok(()),
        _ => "is spelt like a marker",
    };
    Err(Error::UnwritableWord {
        found: if word.is_empty() { "``".into() } else { quote(word) },
        problem,
    })
}
