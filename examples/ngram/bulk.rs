//! The commands that put a question to a model of counts for each row of a corpus.
//!
//! Every row gets one line, so that the answers can be laid beside the rows. The line is blank for
//! a bad row that was skipped.

use std::io::Write;

use anyhow::{Result, bail};
use kgram_model::{Error, WordModel};
use nextup_io::corpus::Rows;
use nextup_io::models::Counts;

use crate::arguments::{Each, Overlap};
use crate::cli::Output;

pub(crate) fn overlap(counts: &Counts, arguments: &Overlap, output: &mut Output) -> Result<()> {
    let corpus = &arguments.corpus;
    let options = corpus.options().join_lines(!arguments.lines);
    for path in &arguments.files {
        let file = corpus.open(path, counts.split(), &options)?;
        file.answer(output, |rows, output| {
            print_overlaps(counts.model(), rows, output)
        })?;
    }
    Ok(())
}

fn print_overlaps(model: &WordModel, rows: &Rows, output: &mut Output) -> Result<()> {
    // Each word of each sentence gets the length of the longest known phrase that begins there.
    let overlaps = model.overlap_each(&rows.sentences());
    let k = model.k();

    for row in rows.iter() {
        if row.is_bad() {
            writeln!(output)?;
            continue;
        }

        let mut longest_phrase = 0;
        let mut known_runs = 0;
        let mut all_runs = 0;
        for lengths in &overlaps[row.sentences] {
            // A run has k + 1 words, so one begins at each word but the last k.
            all_runs += lengths.len().saturating_sub(k);
            for &length in lengths {
                longest_phrase = longest_phrase.max(length);
                if length > k {
                    known_runs += 1;
                }
            }
        }
        writeln!(output, "{longest_phrase}\t{known_runs}\t{all_runs}")?;
    }
    Ok(())
}

pub(crate) fn count_each(counts: &Counts, each: &Each, output: &mut Output) -> Result<()> {
    ask_each(Question::Count, counts, each, output)
}

pub(crate) fn quality_each(counts: &Counts, each: &Each, output: &mut Output) -> Result<()> {
    ask_each(Question::Quality, counts, each, output)
}

/// What `--each` asks about the words of a row. Either answer is one number.
#[derive(Clone, Copy)]
enum Question {
    Count,
    Quality,
}

impl Question {
    /// Returns how many words a row may have.
    fn most_words(self, model: &WordModel) -> usize {
        match self {
            Self::Count => model.k() + 1,
            Self::Quality => usize::MAX,
        }
    }

    /// Answers all the phrases at once. Fails if one is empty, or has too many words.
    fn ask(self, model: &WordModel, phrases: &[&Vec<&str>]) -> Result<Vec<u64>, Error> {
        match self {
            Self::Count => model.count_each(phrases),
            Self::Quality => {
                let qualities = model.quality_each(phrases)?;
                Ok(qualities.into_iter().map(|quality| quality.count).collect())
            }
        }
    }
}

fn ask_each(question: Question, counts: &Counts, each: &Each, output: &mut Output) -> Result<()> {
    let path = each
        .file
        .as_ref()
        .expect("without a phrase, clap requires it");
    let options = each.corpus.options().join_lines(true);
    let file = each.corpus.open(path, counts.split(), &options)?;
    file.answer(output, |rows, output| {
        print_answers(question, counts.model(), rows, output)
    })
}

/// Prints a number for each row, which is 0 if it has no words. A row's lines have been joined, so
/// it has one sentence unless it is bad.
fn print_answers(
    question: Question,
    model: &WordModel,
    rows: &Rows,
    output: &mut Output,
) -> Result<()> {
    // One phrase of the wrong length would make the model refuse them all, so those are left out.
    let most_words = question.most_words(model);
    let sentences = rows.sentences();
    let asked: Vec<_> = sentences
        .iter()
        .filter(|words| (1..=most_words).contains(&words.len()))
        .collect();
    let mut answers = question.ask(model, &asked)?.into_iter();

    for row in rows.iter() {
        let Some(words) = sentences[row.sentences].first() else {
            writeln!(output)?;
            continue;
        };
        if words.is_empty() {
            writeln!(output, "0")?;
            continue;
        }
        if words.len() > most_words {
            let error = Error::PhraseLength {
                tokens: words.len(),
                longest: most_words,
            };
            bail!("line {}: {error}", row.line);
        }

        let answer = answers.next().expect("every such row was asked about");
        writeln!(output, "{answer}")?;
    }
    Ok(())
}
