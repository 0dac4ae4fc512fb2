//! The commands that make a model. Its note is the name of its split.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use kgram_model::{Error, WordModel, WordTrainer};
use nextup_io::corpus::{self, Split};
use nextup_io::{counts, write_atomically};

use crate::arguments::{Import, Train};
use crate::cli::{self, Output};

pub(crate) fn train(
    Train { k, split, lines, output: path, files, text }: &Train,
    output: &mut Output,
) -> Result<()> {
    check_replaceable(path)?;
    let model = cli::show_progress("training", || {
        let mut trainer = WordTrainer::new(*k)?;
        for file in files {
            let take = |word: Option<&str>| match word {
                Some(word) => trainer.push(word),
                None if *lines => trainer.end_document(),
                None => {}
            };
            let warning = text.read(file, |input| Ok(corpus::read(input, *split, take)?))?;
            cli::warn(
                file,
                warning
                    .map(|warning| format!("{warning}; if the file is not UTF-8, use --encoding")),
            );
            trainer.end_document();
        }
        anyhow::Ok(trainer.finish()?.with_note(split.to_string()))
    })?;
    ensure!(
        model.total_tokens() > 0,
        "{}: expected words to train on, found none",
        cli::name(&files[0])
    );
    save(&model, path, output)
}

pub(crate) fn merge(models: &[PathBuf], path: &Path, output: &mut Output) -> Result<()> {
    check_replaceable(path)?;
    let add = |sum: WordModel, next: &PathBuf| {
        let model = crate::load(next)?;
        if model.note() != sum.note() {
            bail!(
                "{}: expected a model with --split {}, found --split {}",
                cli::name(next),
                sum.note(),
                model.note()
            );
        }
        sum.merge(&model).with_context(|| cli::name(next))
    };
    let sum = cli::show_progress("merging", || {
        models[1..].iter().try_fold(crate::load(&models[0])?, add)
    })?;
    save(&sum, path, output)
}

pub(crate) fn import(
    Import { split, decimal, output: path, table: file, text }: &Import,
    output: &mut Output,
) -> Result<()> {
    check_replaceable(path)?;
    let read = |input: &mut dyn Read| {
        let table = counts::read(input, &counts::Options::new().decimal_mark(*decimal))?;
        cli::warn(file, table.warnings());
        let mut trainer = WordTrainer::new(table.k())?;
        table.runs().try_for_each(|(run, count)| trainer.add_run(run, count))?;
        Ok(trainer.finish()?)
    };
    let model = cli::show_progress("importing", || text.read(file, read))?;

    // A table does not say how its text was split, but its words can rule `words` out.
    let odd_word = model.tokens().find(|&word| Split::Words.split(word) != [word]);
    match (split, odd_word) {
        (None, Some(word)) => cli::tell(format_args!(
            "prompts will be split at white space, which keeps words like `{word:.60}` whole"
        )),
        (Some(Split::Words), Some(word)) => cli::tell(format_args!(
            "warning: no prompt can match `{word:.60}` and words like it; --split whitespace may suit better"
        )),
        _ => {}
    }
    let split = split.unwrap_or(if odd_word.is_some() { Split::Whitespace } else { Split::Words });
    save(&model.with_note(split.to_string()), path, output)
}

/// `-o *.txt` must not cost anyone their first text. A file's first bytes tell a model.
fn check_replaceable(path: &Path) -> Result<()> {
    if !cli::is_standard_stream(path)
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
    {
        let start = cli::read_bytes(path, |file| Ok(WordModel::read_from(file.take(8))))?;
        let is_foreign = matches!(start, Err(Error::NotAModel));
        ensure!(
            !is_foreign,
            "{}: expected -o to name a new file or a model to replace, found some other file",
            path.display()
        );
    }
    Ok(())
}

fn save(model: &WordModel, path: &Path, output: &mut Output) -> Result<()> {
    if cli::is_standard_stream(path) {
        return Ok(model.write_to(output)?);
    }
    cli::show_progress("saving", || write_atomically(path, |file| model.write_to(file)))
        .with_context(|| cli::name(path))
}
