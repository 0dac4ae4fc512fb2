//! The commands that ask a language model.

use std::fmt;
use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::{Ends, LanguageModel, Score, State, Term};
use nextup_io::Escaped;

use crate::arguments::{Predict, ScoreFiles};
use crate::cli::{self, NoAnswer, Output};
use crate::files::split_of;

pub(crate) fn score(
    model: &LanguageModel,
    arguments: &ScoreFiles,
    output: &mut Output,
) -> Result<()> {
    let ScoreFiles { files, words, max_perplexity, corpus, .. } = arguments;
    let (mut total, mut is_mid_line) = (Score::default(), false);
    corpus.answer(files, split_of(model.note()), output, |rows, output| {
        let sentences = rows.sentences();
        if *words {
            return sentences
                .iter()
                .try_for_each(|sentence| score_words(model, sentence, &mut total, output));
        }
        let scores = model.score_each(&sentences, Ends::Both);
        for (bytes, sentences) in rows.iter() {
            let score: Score = scores[sentences].iter().copied().sum();
            total += score;
            match max_perplexity {
                None => {
                    let (log10, perplexity) =
                        (FourDecimals(score.log10_probability()), FourDecimals(score.perplexity()));
                    writeln!(
                        output,
                        "{log10}\t{}\t{}\t{perplexity}",
                        score.tokens(),
                        score.unknown_words()
                    )?;
                }
                Some(most) if score.perplexity() <= *most => {
                    // A file's last line may lack its ending, and must not run into the next file.
                    let has_ending = bytes.ends_with(b"\n") || bytes.ends_with(b"\r");
                    if std::mem::replace(&mut is_mid_line, !has_ending) {
                        writeln!(output)?;
                    }
                    output.write_all(bytes)?;
                }
                Some(_) => {}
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

/// As `{:.4}`, which would take longer than the scoring.
struct FourDecimals(f64);

impl fmt::Display for FourDecimals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !(0.0..1e11).contains(&self.0.abs()) {
            return write!(f, "{:.4}", self.0);
        }
        let (sign, digits) =
            (if self.0 < 0.0 { "-" } else { "" }, (self.0.abs() * 1e4 + 0.5) as u64);
        write!(f, "{sign}{}.{:04}", digits / 10_000, digits % 10_000)
    }
}

fn score_words(
    model: &LanguageModel,
    words: &[&str],
    total: &mut Score,
    output: &mut Output,
) -> Result<()> {
    let tokens = words.iter().copied().chain([Term::End.as_str()]);
    for (token, score) in tokens.zip(model.score_words(words, Ends::Both)) {
        writeln!(output, "{}\t{:.6}\t{}", Escaped(token), score.log10_probability, score.matched)?;
        *total += score.into();
    }
    Ok(())
}

pub(crate) fn predict(
    model: &LanguageModel,
    arguments: &Predict,
    output: &mut Output,
) -> Result<()> {
    let (Predict { context, start, prefix, most, .. }, split) = (arguments, split_of(model.note()));
    let mut state = if *start { model.start() } else { State::default() };
    split.split(context).iter().for_each(|word| _ = model.advance(&mut state, word));
    let mut predictions = model.predict(&state, &split.split(prefix).concat()).peekable();
    if predictions.peek().is_none() {
        bail!(NoAnswer(format!("no word begins with `{prefix}`")));
    }
    for (word, log10_probability) in predictions.take(*most) {
        writeln!(output, "{}\t{log10_probability:.6}", Escaped(word))?;
    }
    Ok(())
}

pub(crate) fn info(model: &LanguageModel, output: &mut Output) -> Result<()> {
    writeln!(output, "order\t{}\nsplit\t{}", model.order(), split_of(model.note()))?;
    writeln!(output, "distinct words\t{}", model.words().len())?;
    for (count, len) in model.ngram_counts().zip(1..) {
        writeln!(output, "{len}-grams\t{count}")?;
    }
    Ok(model
        .fallback_orders()
        .try_for_each(|order| writeln!(output, "fallback discounts\t{order}"))?)
}
