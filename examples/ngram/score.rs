//! Scores the rows of a corpus, and filters them by their perplexity.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use kgram_model::{Score, Term};
use nextup_io::Escaped;
use nextup_io::corpus::{Row, Rows};
use nextup_io::models::Scorer;

use crate::arguments::ScoreFiles;
use crate::cli::corpus::RowCopier;
use crate::cli::{self, Output};

pub(crate) fn score(scorer: &Scorer, arguments: &ScoreFiles, output: &mut Output) -> Result<()> {
    let mut filter = Filter::new(arguments)?;
    let corpus = &arguments.corpus;

    let mut total = Score::default();
    for path in &arguments.files {
        let file = corpus.open(path, scorer.split(), &corpus.options())?;
        file.answer(output, |rows, output| {
            if arguments.words {
                print_word_scores(scorer, rows, &mut total, output)
            } else if let Some(filter) = &mut filter {
                print_passing_rows(scorer, rows, filter, &mut total, output)
            } else {
                print_row_scores(scorer, rows, &mut total, output)
            }
        })?;
    }

    cli::tell(format_args!(
        "log10 probability {:.4}, tokens {}, unknown words {}, \
         perplexity {:.4}, without unknown words {:.4}",
        total.log10_probability(),
        total.tokens(),
        total.unknown_words(),
        total.perplexity(),
        total.perplexity_of_known()
    ));
    Ok(())
}

/// Prints a line for each token, or a blank one for a bad row, and adds the scores to `total`.
fn print_word_scores(
    scorer: &Scorer,
    rows: &Rows,
    total: &mut Score,
    output: &mut Output,
) -> Result<()> {
    for row in rows.iter() {
        if row.is_bad() {
            writeln!(output)?;
        }
        for sentence in row.sentences {
            // The end of the sentence is scored too, as one more token.
            let tokens = rows.words(sentence).chain([Term::End.as_str()]);
            let scores = scorer.score_words(rows.words(sentence));
            for (token, score) in tokens.zip(scores) {
                let log10 = score.log10_probability;
                writeln!(output, "{}\t{log10:.6}\t{}", Escaped(token), score.matched)?;
                *total += score.into();
            }
        }
    }
    Ok(())
}

/// Prints a line for each row, which is blank if the row is bad, and adds the scores to `total`.
fn print_row_scores(
    scorer: &Scorer,
    rows: &Rows,
    total: &mut Score,
    output: &mut Output,
) -> Result<()> {
    for score in scorer.score_rows(rows)? {
        let Some(score) = score else {
            writeln!(output)?;
            continue;
        };
        *total += score;
        print_score(score, output)?;
    }
    Ok(())
}

/// Prints the good rows that pass the filter. The scores of all the good rows are added to `total`.
fn print_passing_rows(
    scorer: &Scorer,
    rows: &Rows,
    filter: &mut Filter,
    total: &mut Score,
    output: &mut Output,
) -> Result<()> {
    let scores = scorer.score_rows(rows)?;
    for (row, score) in rows.iter().zip(scores) {
        if let Some(score) = score {
            *total += score;
            filter.print_if_passing(&row, score.perplexity(), output)?;
        }
    }
    Ok(())
}

/// Prints the rows themselves in place of their scores, if their perplexity is within bounds.
struct Filter<'a> {
    least_perplexity: f64,
    most_perplexity: f64,
    /// The field in which a row of JSON is given its perplexity.
    added_field: Option<&'a str>,
    copier: RowCopier,
}

impl<'a> Filter<'a> {
    /// Returns `None` if the arguments ask for scores, and not for rows.
    fn new(arguments: &'a ScoreFiles) -> Result<Option<Self>> {
        let added_field = arguments.add_field.as_deref();
        let has_bound = arguments.min_perplexity.is_some() || arguments.max_perplexity.is_some();
        if !has_bound && added_field.is_none() {
            return Ok(None);
        }

        let least_perplexity = arguments.min_perplexity.unwrap_or(0.0);
        let most_perplexity = arguments.max_perplexity.unwrap_or(f64::INFINITY);
        ensure!(
            least_perplexity <= most_perplexity,
            "expected --min-perplexity up to --max-perplexity, found it above"
        );

        if let Some(name) = added_field {
            // A text in `meta.text` would be overwritten by a field named `meta` as well.
            let text_field = arguments.corpus.field.as_deref().unwrap_or("text");
            let holds_text = name == text_field || text_field.starts_with(&format!("{name}."));
            ensure!(
                !holds_text,
                "expected --add-field to name another field than the one that holds the text"
            );
        }

        Ok(Some(Self {
            least_perplexity,
            most_perplexity,
            added_field,
            copier: RowCopier::default(),
        }))
    }

    fn print_if_passing(&mut self, row: &Row, perplexity: f64, output: &mut Output) -> Result<()> {
        if perplexity < self.least_perplexity || perplexity > self.most_perplexity {
            return Ok(());
        }

        match self.added_field {
            Some(name) => {
                let changed = row.with_number(name, perplexity)?;
                self.copier.write(changed.as_bytes(), output)?;
            }
            None => self.copier.write(row.bytes, output)?,
        }
        Ok(())
    }
}

/// Prints the four numbers of a score as a line. It does without `write!`, whose formatting would
/// take longer than the scoring does.
fn print_score(score: Score, output: &mut Output) -> io::Result<()> {
    print_four_decimals(score.log10_probability(), output)?;
    output.write_all(b"\t")?;
    print_whole(score.tokens(), output)?;
    output.write_all(b"\t")?;
    print_whole(score.unknown_words(), output)?;
    output.write_all(b"\t")?;
    print_four_decimals(score.perplexity(), output)?;
    output.write_all(b"\n")
}

fn print_whole(number: u64, output: &mut Output) -> io::Result<()> {
    let mut buffer = itoa::Buffer::new();
    output.write_all(buffer.format(number).as_bytes())
}

/// Prints a number with four decimals, by rounding it to a whole number of ten-thousandths. That is
/// much faster than `{:.4}`, and gives the same digits unless the number lies halfway between two.
fn print_four_decimals(number: f64, output: &mut Output) -> io::Result<()> {
    // Below this, a float has digits to spare after the fourth decimal.
    const LIMIT: f64 = 1e11;
    let magnitude = number.abs();
    if magnitude.is_nan() || magnitude >= LIMIT {
        return write!(output, "{number:.4}");
    }

    if number < 0.0 {
        output.write_all(b"-")?;
    }
    let ten_thousandths = (magnitude * 1e4 + 0.5) as u64;
    print_whole(ten_thousandths / 10_000, output)?;
    output.write_all(b".")?;
    let decimals = [1000, 100, 10, 1].map(|unit| b'0' + (ten_thousandths / unit % 10) as u8);
    output.write_all(&decimals)
}
