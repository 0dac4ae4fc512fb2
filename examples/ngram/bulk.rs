//! The commands that put many questions to a model of counts.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use kgram_model::{Error, WordModel};
use nextup_io::Escaped;

use crate::cli::{NoAnswer, Output};
use crate::corpus::Corpus;
use crate::files::split_of;

pub(crate) fn overlap(
    model: &WordModel,
    files: &[PathBuf],
    corpus: &Corpus,
    output: &mut Output,
) -> Result<()> {
    corpus.answer(files, split_of(model.note()), output, |rows, output| {
        let overlaps = model.overlap_each(&rows.sentences());
        for (_, sentences) in rows.iter() {
            let lens = overlaps[sentences.clone()].iter().flatten();
            let (longest, seen) =
                (lens.clone().max().unwrap_or(&0), lens.filter(|&&len| len > model.k()).count());
            let runs = overlaps[sentences].iter().map(|lens| lens.len().saturating_sub(model.k()));
            writeln!(output, "{longest}\t{seen}\t{}", runs.sum::<usize>())?;
        }
        Ok(())
    })
}

pub(crate) fn count_each(
    model: &WordModel,
    file: PathBuf,
    corpus: &Corpus,
    output: &mut Output,
) -> Result<()> {
    each(model, file, corpus, model.k() + 1, output, |phrases| model.count_each(phrases))
}

pub(crate) fn quality_each(
    model: &WordModel,
    file: PathBuf,
    corpus: &Corpus,
    output: &mut Output,
) -> Result<()> {
    each(model, file, corpus, usize::MAX, output, |sentences| {
        Ok(model.quality_each(sentences)?.into_iter().map(|quality| quality.count).collect())
    })
}

/// Prints a number for each line of up to `longest` words. A blank one gives 0.
fn each(
    model: &WordModel,
    file: PathBuf,
    corpus: &Corpus,
    longest: usize,
    output: &mut Output,
    answer: impl Fn(&[&Vec<&str>]) -> Result<Vec<u64>, Error>,
) -> Result<()> {
    let mut line = 0;
    corpus.answer(&[file], split_of(model.note()), output, |rows, output| {
        let sentences = rows.sentences();
        let asked = sentences.iter().filter(|words| (1..=longest).contains(&words.len()));
        let mut answers = answer(&Vec::from_iter(asked))?.into_iter();
        for words in &sentences {
            line += 1;
            if words.len() > longest {
                output.flush()?;
                bail!("line {line}: {}", Error::PhraseLength { tokens: words.len(), longest });
            }
            writeln!(output, "{}", words.first().and_then(|_| answers.next()).unwrap_or(0))?;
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
