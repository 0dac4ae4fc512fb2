//! The commands that make a model of counts, or import one of any kind. Each checks where it will save before it reads anything.

use std::path::PathBuf;

use anyhow::{Context, Result};
use nextup_io::models::{self, Counts, ImportOptions, Kind, Model, Trainer};

use crate::arguments::{Import, Merge, Train};
use crate::cli::model::load_counts;
use crate::cli::{self, Output};
use crate::files::{check_replaceable, save};

pub(crate) fn train(arguments: &Train, output: &mut Output) -> Result<()> {
    check_replaceable(&arguments.output, &[Kind::Counts])?;
    let counts = cli::show_progress("training", || count_runs(arguments))?;
    save(&Model::Counts(counts), &arguments.output, output)
}

fn count_runs(arguments: &Train) -> Result<Counts> {
    let options = arguments.corpus.options().join_lines(!arguments.lines);
    let text = &arguments.corpus.text;

    let mut trainer = Trainer::new(arguments.k, arguments.split)?;
    for path in &arguments.files {
        let skipped = text.read(path, |input| Ok(trainer.read(input, &options)?))?;
        cli::note(path, skipped);
    }

    let first_file = &arguments.files[0];
    trainer.finish().with_context(|| cli::name(first_file))
}

pub(crate) fn merge(arguments: &Merge, output: &mut Output) -> Result<()> {
    check_replaceable(&arguments.output, &[Kind::Counts])?;
    let sum = cli::show_progress("merging", || add_up(&arguments.models))?;
    save(&Model::Counts(sum), &arguments.output, output)
}

/// Adds up the models at these paths, of which there is at least one.
fn add_up(paths: &[PathBuf]) -> Result<Counts> {
    let mut sum = load_counts(&paths[0])?;
    for path in &paths[1..] {
        let counts = load_counts(path)?;
        sum = sum.merge(counts).with_context(|| cli::name(path))?;
    }
    Ok(sum)
}

pub(crate) fn import(arguments: &Import, output: &mut Output) -> Result<()> {
    // Only the input can tell which kind of model it makes, so the output is checked again then.
    check_replaceable(&arguments.output, &[Kind::Counts, Kind::Probabilities])?;

    let options = ImportOptions::new()
        .split(arguments.split)
        .decimal_mark(arguments.decimal);
    let path = &arguments.table;
    let (mut model, notes) = cli::show_progress("importing", || {
        let text = &arguments.text;
        text.read(path, |input| Ok(models::import(input, &options)?))
    })?;
    cli::note(path, notes);
    if arguments.compact {
        let probabilities = model
            .into_probabilities()
            .with_context(|| cli::name(path))?;
        model = Model::Probabilities(cli::show_progress("compacting", || {
            probabilities.to_compact()
        })?);
    }

    check_replaceable(&arguments.output, &[model.kind()])?;
    save(&model, &arguments.output, output)
}
