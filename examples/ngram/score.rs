//! Scores the rows of a corpus, and filters them by their perplexity.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use kgram_model::{Ends, LanguageModel, Score, Term};
use nextup_io::Escaped;
use nextup_io::corpus::{Row, Rows};
use nextup_io::models::Probabilities;

use crate::arguments::ScoreFiles;
use crate::cli::{self, Output};

pub(crate) fn score(
    probabilities: &Probabilities,
    arguments: &ScoreFiles,
    output: &mut Output,
) -> Result<()> {
    let mut filter = Filter::new(arguments)?;
    let mut total = Score::default();
    let split = probabilities.split();
    arguments
        .corpus
        .answer(&arguments.files, split, false, output, |rows, output| {
            if arguments.words {
                return print_words(probabilities.model(), rows, &mut total, output);
            }
            for (row, score) in rows.iter().zip(probabilities.score_rows(rows)?) {
                total += score.unwrap_or_default();
                match (&mut filter, score) {
                    (Some(filter), Some(score)) => filter.pass(&row, score.perplexity(), output)?,
                    (Some(_), None) => {}
                    (None, Some(score)) => print_score(score, output)?,
                    (None, None) => writeln!(output)?,
                }
            }
            Ok(())
        })?;
    cli::tell(format_args!(
        "log10 probability {:.4}, tokens {}, unknown words {}, perplexity {:.4}, without unknown words {:.4}",
        total.log10_probability(),
        total.tokens(),
        total.unknown_words(),
        total.perplexity(),
        total.perplexity_of_known()
    ));
    Ok(())
}

/// Prints rows in place of their scores.
struct Filter<'a> {
    least: f64,
    most: f64,
    added_field: Option<&'a str>,
    /// Whether the latest row that was printed had no ending, as a file's last may not.
    is_mid_line: bool,
}

impl<'a> Filter<'a> {
    fn new(arguments: &'a ScoreFiles) -> Result<Option<Self>> {
        let added_field = arguments.add_field.as_deref();
        let has_bound = arguments.min_perplexity.is_some() || arguments.max_perplexity.is_some();
        if !has_bound && added_field.is_none() {
            return Ok(None);
        }
        let least = arguments.min_perplexity.unwrap_or(0.0);
        let most = arguments.max_perplexity.unwrap_or(f64::INFINITY);
        ensure!(
            least <= most,
            "expected --min-perplexity up to --max-perplexity, found it above"
        );
        let text_field = arguments.corpus.field.as_deref().unwrap_or("text");
        let holds_text =
            |name: &str| name == text_field || text_field.starts_with(&format!("{name}."));
        ensure!(
            !added_field.is_some_and(holds_text),
            "expected --add-field to name another field than the one that holds the text"
        );
        Ok(Some(Self {
            least,
            most,
            added_field,
            is_mid_line: false,
        }))
    }

    fn pass(&mut self, row: &Row, perplexity: f64, output: &mut Output) -> Result<()> {
        if perplexity < self.least || perplexity > self.most {
            return Ok(());
        }
        if self.is_mid_line {
            writeln!(output)?;
        }
        match self.added_field {
            Some(name) => output.write_all(row.with_number(name, perplexity)?.as_bytes())?,
            None => output.write_all(row.bytes)?,
        }
        self.is_mid_line = !row.bytes.ends_with(b"\n") && !row.bytes.ends_with(b"\r");
        Ok(())
    }
}

/// It goes round the formatter, which would take longer than the scoring.
fn print_score(score: Score, output: &mut Output) -> io::Result<()> {
    print_four_decimals(score.log10_probability(), output)?;
    for count in [score.tokens(), score.unknown_words()] {
        output.write_all(b"\t")?;
        output.write_all(itoa::Buffer::new().format(count).as_bytes())?;
    }
    output.write_all(b"\t")?;
    print_four_decimals(score.perplexity(), output)?;
    output.write_all(b"\n")
}

/// Prints what `{:.4}` does.
fn print_four_decimals(number: f64, output: &mut Output) -> io::Result<()> {
    if !(0.0..1e11).contains(&number.abs()) {
        return write!(output, "{number:.4}");
    }
    if number < 0.0 {
        output.write_all(b"-")?;
    }
    let digits = (number.abs() * 1e4 + 0.5) as u64;
    output.write_all(itoa::Buffer::new().format(digits / 10_000).as_bytes())?;
    output.write_all(b".")?;
    let decimals = [1000, 100, 10, 1].map(|place| b'0' + (digits / place % 10) as u8);
    output.write_all(&decimals)
}

fn print_words(
    model: &LanguageModel,
    rows: &Rows,
    total: &mut Score,
    output: &mut Output,
) -> Result<()> {
    for row in rows.iter() {
        if row.is_bad() {
            writeln!(output)?;
        }
        for sentence in row.sentences {
            let tokens = rows.words(sentence).chain([Term::End.as_str()]);
            for (token, score) in tokens.zip(model.score_words(rows.words(sentence), Ends::Both)) {
                let log10 = score.log10_probability;
                writeln!(output, "{}\t{log10:.6}\t{}", Escaped(token), score.matched)?;
                *total += score.into();
            }
        }
    }
    Ok(())
}
