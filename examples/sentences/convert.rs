//! `sentences convert`: a line of readings for each line of keys.

use std::io::Write;

use anyhow::{Result, anyhow, ensure};
use nextup_compose::{Composer, Reading};
use nextup_io::{Error, Escaped, Setting, sentences};

use crate::arguments::Convert;
use crate::cli::{self, Output};

/// Fails if standard input would have to be read twice.
pub(crate) fn check_standard_input(arguments: &Convert) -> Result<()> {
    let sources = [&arguments.composing.dict, &arguments.composing.lm];
    let paths = sources.into_iter().chain(&arguments.files);
    ensure!(
        paths.filter(|path| cli::is_standard_stream(path)).count() <= 1,
        "expected only one of DICT, LM and FILE to be standard input, which FILE is by default"
    );
    Ok(())
}

pub(crate) fn print_readings(
    composer: &Composer,
    arguments: &Convert,
    output: &mut Output,
) -> Result<()> {
    for path in &arguments.files {
        let outcome = cli::read_bytes(path, |bytes| {
            let text = nextup_io::decode(bytes, arguments.input_encoding)?;
            sentences::read_lines(text, arguments.count.into(), |line| match line {
                Some(line) => print_line(composer, line, arguments, output),
                None => Ok(output.flush()?),
            })
        });
        // The lines before a fault have their answers.
        output.flush()?;
        outcome.map_err(with_own_hint)?;
    }
    Ok(())
}

fn print_line(
    composer: &Composer,
    line: &str,
    arguments: &Convert,
    output: &mut Output,
) -> Result<()> {
    let mut readings = composer.convert(line, arguments.count.into());
    // For a line without keys, the composer predicts a word.
    readings.retain(|reading| reading.words().iter().all(|word| !word.typed.is_empty()));
    for (rank, reading) in readings.iter().enumerate() {
        if rank > 0 {
            write!(output, "\t")?;
        }
        write!(
            output,
            "{}",
            Escaped(&with_spaces(reading, arguments.composing.spaced))
        )?;
    }
    Ok(writeln!(output)?)
}

fn with_spaces(reading: &Reading, is_spaced: bool) -> String {
    if is_spaced {
        return reading.text().to_owned();
    }
    let words: Vec<&str> = reading
        .words()
        .iter()
        .map(|word| word.text.as_str())
        .collect();
    words.join(" ")
}

/// The usual hint names `--encoding`, which here is that of the dictionary.
fn with_own_hint(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<Error>() {
        Some(cause) if cause.settings().contains(&Setting::Encoding) => {
            anyhow!(
                "{error:#}; name its encoding with --input-encoding (latin1, gbk, utf-16le, ...)"
            )
        }
        _ => error,
    }
}
