//! The commands that make a model.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use kgram_model::{LanguageModel, WordModel, WordTrainer};
use nextup_io::corpus::Split;
use nextup_io::{arpa, counts};

use crate::arguments::{Estimate, Import, Train};
use crate::cli::{self, Output};
use crate::files::{Kind, Stored, check_replaceable, load_counts, save, split_of, start_of};

pub(crate) fn train(
    Train { k, split, lines, output: path, files, corpus }: &Train,
    output: &mut Output,
) -> Result<()> {
    check_replaceable(path, Kind::Counts)?;
    let model = cli::show_progress("training", || {
        let mut trainer = WordTrainer::new(*k)?;
        files.iter().try_for_each(|file| corpus.train(file, *split, *lines, &mut trainer))?;
        anyhow::Ok(trainer.finish()?.with_note(split.to_string()))
    })?;
    ensure!(
        model.total_tokens() > 0,
        "{}: expected words to train on, found none",
        cli::name(&files[0])
    );
    save(&Stored::Counts(model), path, output)
}

pub(crate) fn merge(models: &[PathBuf], path: &Path, output: &mut Output) -> Result<()> {
    check_replaceable(path, Kind::Counts)?;
    let add = |sum: WordModel, next: &PathBuf| {
        let (mut sum, mut model) = (sum, load_counts(next)?);
        match [sum.note(), model.note()].map(split_of) {
            [Split::Words, Split::Unified] => sum = unify(&sum)?,
            [Split::Unified, Split::Words] => model = unify(&model)?,
            _ => {}
        }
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
        models[1..].iter().try_fold(load_counts(&models[0])?, add)
    })?;
    save(&Stored::Counts(sum), path, output)
}

/// Respells a model of `words`. A word of nothing but invisible marks has to keep its place.
fn unify(model: &WordModel) -> Result<WordModel> {
    let respell = |word| {
        Some((word, Split::Unified.split(word).concat()))
            .filter(|(old, new)| !new.is_empty() && old != new)
    };
    let changed: HashMap<&str, String> = model.tokens().filter_map(respell).collect();
    let mut trainer = WordTrainer::new(model.k())?;
    for (run, count) in model.runs() {
        trainer.add_run(
            run.map(|word| word.map(|word| changed.get(word).map_or(word, |new| new))),
            count,
        )?;
    }
    Ok(trainer.finish()?.with_note(Split::Unified.to_string()))
}

pub(crate) fn estimate(
    Estimate { model, output: path, prune }: &Estimate,
    output: &mut Output,
) -> Result<()> {
    /// Few sentences have so many words.
    const LONG: u64 = 200;
    check_replaceable(path, Kind::Probabilities)?;
    let estimated = cli::show_progress("estimating", || {
        let counts = load_counts(model)?;
        let average = counts.total_tokens().checked_div(counts.total_documents());
        cli::warn(model, average.filter(|&words| words > LONG).map(|words| {
            format!("each document is one sentence, here of {words} words on average; train with --lines if a line is one")
        }));
        LanguageModel::estimate(&counts, *prune).with_context(|| cli::name(model))
    })?;
    let orders = Vec::from_iter(estimated.fallback_orders().map(|order| order.to_string()));
    cli::warn(
        model,
        (!orders.is_empty()).then(|| {
            format!(
                "too few counts to estimate the discounts of order {}: took 0.5, 1 and 1.5",
                orders.join(", ")
            )
        }),
    );
    save(&Stored::Probabilities(estimated), path, output)
}

pub(crate) fn import(import: &Import, output: &mut Output) -> Result<()> {
    let read = |input: &mut dyn Read| {
        let start = start_of(input)?;
        let is_arpa = arpa::is_arpa(&start)?;
        check_replaceable(
            &import.output,
            if is_arpa { Kind::Probabilities } else { Kind::Counts },
        )?;
        if !is_arpa {
            return import_counts(import, start.chain(input)).map(Stored::Counts);
        }
        let (model, warnings) = arpa::read(start.chain(input))?;
        cli::warn(&import.table, warnings);
        Ok(Stored::Probabilities(
            model.with_note(import.split.unwrap_or(Split::Whitespace).to_string()),
        ))
    };
    let model = cli::show_progress("importing", || import.text.read(&import.table, read))?;
    save(&model, &import.output, output)
}

fn import_counts(
    Import { split, decimal, table: file, .. }: &Import,
    input: impl Read,
) -> Result<WordModel> {
    let table = counts::read(input, &counts::Options::new().decimal_mark(*decimal))?;
    cli::warn(file, table.warnings());
    let mut trainer = WordTrainer::new(table.k())?;
    table.runs().try_for_each(|(run, count)| trainer.add_run(run, count))?;
    drop(table);
    let model = trainer.finish()?;

    // A table does not say how its text was split, but its words can rule splits out.
    let odd_word = |split: Split| model.tokens().find(|&word| split.split(word) != [word]);
    let fitting =
        || [Split::Unified, Split::Words].into_iter().find(|&split| odd_word(split).is_none());
    let chosen = split.or_else(fitting).unwrap_or(Split::Whitespace);
    if split.is_none() && chosen == Split::Whitespace {
        let word = odd_word(Split::Words).unwrap_or_default();
        cli::tell(format_args!(
            "prompts will be split at white space, which keeps words like `{word:.60}` whole"
        ));
    } else if chosen != Split::Whitespace
        && let Some(word) = split.and_then(odd_word)
    {
        cli::tell(format_args!(
            "warning: no prompt can match `{word:.60}` and words like it; --split whitespace may suit better"
        ));
    }
    Ok(model.with_note(chosen.to_string()))
}
