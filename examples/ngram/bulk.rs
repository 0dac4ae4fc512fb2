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
    let batch = rows
        .fits_a_batch()
        .then(|| model.overlap_each(&rows.sentences()));
    let k = model.k();

    for row in rows.iter() {
        if row.is_bad() {
            writeln!(output)?;
            continue;
        }

        let mut tally = Tally::default();
        for sentence in row.sentences {
            if let Some(overlaps) = &batch {
                tally.add(&overlaps[sentence], k);
                continue;
            }
            for piece in rows.pieces(sentence, k) {
                tally.add(&model.overlap(piece), k);
            }
        }
        writeln!(
            output,
            "{}\t{}\t{}",
            tally.longest_phrase, tally.known_runs, tally.all_runs
        )?;
    }
    Ok(())
}

/// What `overlap` prints for a row.
#[derive(Default)]
struct Tally {
    longest_phrase: usize,
    known_runs: usize,
    all_runs: usize,
}

impl Tally {
    /// Takes in the lengths of the known phrases at each word of a sentence, or of a piece of one.
    fn add(&mut self, lengths: &[usize], k: usize) {
        // A run has k + 1 words, so one begins at each word but the last k.
        self.all_runs += lengths.len().saturating_sub(k);
        for &length in lengths {
            self.longest_phrase = self.longest_phrase.max(length);
            if length > k {
                self.known_runs += 1;
            }
        }
    }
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
    fn ask(self, model: &WordModel, phrases: &[Vec<&str>]) -> Result<Vec<u64>, Error> {
        match self {
            Self::Count => model.count_each(phrases),
            Self::Quality => {
                let qualities = model.quality_each(phrases)?;
                Ok(qualities.into_iter().map(|quality| quality.count).collect())
            }
        }
    }

    /// Answers each sentence that has a length that it may have. The others are left out, since one
    /// of them would make the model refuse a whole batch.
    fn ask_rows(self, model: &WordModel, rows: &Rows) -> Result<Vec<u64>, Error> {
        let lengths = 1..=self.most_words(model);
        let asked = rows
            .iter()
            .flat_map(|row| row.sentences)
            .filter(|&sentence| lengths.contains(&rows.words(sentence).len()));
        if rows.fits_a_batch() {
            let phrases: Vec<Vec<&str>> = asked
                .map(|sentence| rows.words(sentence).collect())
                .collect();
            return self.ask(model, &phrases);
        }

        // A sentence's rarest run is in one of its pieces. A phrase to count is a single piece.
        let mut answers = Vec::new();
        for sentence in asked {
            let mut least = u64::MAX;
            for piece in rows.pieces(sentence, model.k()) {
                least = least.min(self.ask(model, &[piece])?[0]);
            }
            answers.push(least);
        }
        Ok(answers)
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
    let most_words = question.most_words(model);
    let mut answers = question.ask_rows(model, rows)?.into_iter();

    for row in rows.iter() {
        if row.is_bad() {
            writeln!(output)?;
            continue;
        }
        let words = rows.words(row.sentences.start).len();
        if words == 0 {
            writeln!(output, "0")?;
            continue;
        }
        if words > most_words {
            let error = Error::PhraseLength {
                tokens: words,
                longest: most_words,
            };
            bail!("line {}: {error}", row.line);
        }

        let answer = answers.next().expect("every such row was asked about");
        writeln!(output, "{answer}")?;
    }
    Ok(())
}
