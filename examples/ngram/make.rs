//! The commands that make a model.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nextup_io::models::{self, ImportOptions, Kind, Model, Trainer};

use crate::arguments::{Estimate, Import, Train};
use crate::cli::{self, Output};
use crate::files::{check_replaceable, load_counts, save};

pub(crate) fn train(train: &Train, output: &mut Output) -> Result<()> {
    check_replaceable(&train.output, &[Kind::Counts])?;
    let options = train.corpus.options(!train.lines);
    let counts = cli::show_progress("training", || {
        let mut trainer = Trainer::new(train.k, train.split)?;
        for file in &train.files {
            let skipped = train
                .corpus
                .text
                .read(file, |input| Ok(trainer.read(input, &options)?))?;
            cli::note(file, skipped);
        }
        trainer.finish().with_context(|| cli::name(&train.files[0]))
    })?;
    save(&Model::Counts(counts), &train.output, output)
}

pub(crate) fn merge(models: &[PathBuf], path: &Path, output: &mut Output) -> Result<()> {
    check_replaceable(path, &[Kind::Counts])?;
    let sum = cli::show_progress("merging", || {
        let mut sum = load_counts(&models[0])?;
        for next in &models[1..] {
            sum = sum
                .merge(load_counts(next)?)
                .with_context(|| cli::name(next))?;
        }
        anyhow::Ok(sum)
    })?;
    save(&Model::Counts(sum), path, output)
}

pub(crate) fn estimate(estimate: &Estimate, output: &mut Output) -> Result<()> {
    check_replaceable(&estimate.output, &[Kind::Probabilities])?;
    let estimated = cli::show_progress("estimating", || {
        let mut counts = load_counts(&estimate.model)?;
        if estimate.documents {
            counts = counts.with_documents_as_sentences();
        }
        counts
            .estimate(estimate.prune)
            .with_context(|| cli::name(&estimate.model))
    })?;
    let orders: Vec<String> = estimated
        .model()
        .fallback_orders()
        .map(|order| order.to_string())
        .collect();
    if !orders.is_empty() {
        let orders = orders.join(", ");
        let note = format!(
            "too few counts to estimate the discounts of order {orders}: took 0.5, 1 and 1.5"
        );
        cli::note(&estimate.model, [note]);
    }
    save(&Model::Probabilities(estimated), &estimate.output, output)
}

pub(crate) fn import(import: &Import, output: &mut Output) -> Result<()> {
    check_replaceable(&import.output, &[Kind::Counts, Kind::Probabilities])?;
    let options = ImportOptions::new()
        .split(import.split)
        .decimal_mark(import.decimal);
    let read = || {
        import
            .text
            .read(&import.table, |input| Ok(models::import(input, &options)?))
    };
    let (model, notes) = cli::show_progress("importing", read)?;
    cli::note(&import.table, notes);
    check_replaceable(&import.output, &[model.kind()])?;
    save(&model, &import.output, output)
}
