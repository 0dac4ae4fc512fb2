//! The commands that put many questions to a model of counts.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use kgram_model::{Error, WordModel};
use nextup_io::Escaped;
use nextup_io::models::Counts;

use crate::cli::{NoAnswer, Output};
use crate::corpus::Corpus;

pub(crate) fn overlap(
    counts: &Counts,
    files: &[PathBuf],
    corpus: &Corpus,
    by_lines: bool,
    output: &mut Output,
) -> Result<()> {
    let k = counts.model().k();
    corpus.answer(files, counts.split(), !by_lines, output, |rows, output| {
        let overlaps = counts.model().overlap_each(&rows.sentences());
        for row in rows.iter() {
            if row.is_bad() {
                writeln!(output)?;
                continue;
            }
            let sentences = &overlaps[row.sentences];
            let longest = sentences.iter().flatten().max().unwrap_or(&0);
            let seen = sentences.iter().flatten().filter(|&&len| len > k).count();
            let runs: usize = sentences
                .iter()
                .map(|lens| lens.len().saturating_sub(k))
                .sum();
            writeln!(output, "{longest}\t{seen}\t{runs}")?;
        }
        Ok(())
    })
}

pub(crate) fn count_each(
    counts: &Counts,
    file: PathBuf,
    corpus: &Corpus,
    output: &mut Output,
) -> Result<()> {
    let model = counts.model();
    each(counts, file, corpus, model.k() + 1, output, |phrases| {
        model.count_each(phrases)
    })
}

pub(crate) fn quality_each(
    counts: &Counts,
    file: PathBuf,
    corpus: &Corpus,
    output: &mut Output,
) -> Result<()> {
    each(counts, file, corpus, usize::MAX, output, |sentences| {
        let qualities = counts.model().quality_each(sentences)?;
        Ok(qualities.into_iter().map(|quality| quality.count).collect())
    })
}

/// Prints a number for each row of up to `longest` words. One without words gives 0.
fn each(
    counts: &Counts,
    file: PathBuf,
    corpus: &Corpus,
    longest: usize,
    output: &mut Output,
    answer: impl Fn(&[&Vec<&str>]) -> Result<Vec<u64>, Error>,
) -> Result<()> {
    corpus.answer(&[file], counts.split(), true, output, |rows, output| {
        let sentences = rows.sentences();
        let asked: Vec<_> = sentences
            .iter()
            .filter(|words| (1..=longest).contains(&words.len()))
            .collect();
        let mut answers = answer(&asked)?.into_iter();
        for row in rows.iter() {
            match sentences[row.sentences].first().map(Vec::len) {
                None => writeln!(output)?,
                Some(0) => writeln!(output, "0")?,
                Some(tokens) if tokens > longest => {
                    bail!(
                        "line {}: {}",
                        row.line,
                        Error::PhraseLength { tokens, longest }
                    );
                }
                Some(_) => writeln!(output, "{}", answers.next().unwrap_or(0))?,
            }
        }
        Ok(())
    })
}

pub(crate) fn top(
    model: &WordModel,
    length: Option<usize>,
    most: usize,
    output: &mut Output,
) -> Result<()> {
    let length = length.unwrap_or(model.k() + 1);
    let phrases = model.most_frequent(length, most)?;
    if phrases.is_empty() && most > 0 {
        bail!(NoAnswer(format!("no document has {length} words")));
    }
    for (words, count) in phrases {
        writeln!(output, "{}\t{count}", Escaped(&words.join(" ")))?;
    }
    Ok(())
}
