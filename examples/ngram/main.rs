//! Counts n-grams, scores text and writes it with `kgram-model`.

mod arguments;
mod ask;
mod bulk;
#[path = "../cli/mod.rs"]
mod cli;
mod estimate;
mod files;
mod generate;
mod make;
mod probabilities;
mod prompt;
mod score;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use nextup_io::corpus::Split;
use nextup_io::models::{Counts, Model, Probabilities, Scorer};

use arguments::Command;
use cli::Output;

fn main() -> ExitCode {
    cli::run(answer)
}

/// Opens the model that a command asks, and hands the command to its module.
fn answer(command: Command, output: &mut Output) -> Result<()> {
    match command {
        Command::Train(arguments) => make::train(&arguments, output),
        Command::Merge(arguments) => make::merge(&arguments, output),
        Command::Import(arguments) => make::import(&arguments, output),
        Command::Estimate(arguments) => estimate::estimate(&arguments, output),
        Command::Build(arguments) => estimate::build(&arguments, output),
        Command::Compact(arguments) => estimate::compact(&arguments, output),
        Command::Count(arguments) => {
            let counts = open_counts(&arguments.model)?;
            match &arguments.phrase {
                Some(phrase) => ask::count(&counts, phrase, output),
                None => bulk::count_each(&counts, &arguments.each, output),
            }
        }
        Command::Quality(arguments) => {
            let counts = open_counts(&arguments.model)?;
            match &arguments.sentence {
                Some(sentence) => ask::quality(&counts, sentence, output),
                None => bulk::quality_each(&counts, &arguments.each, output),
            }
        }
        Command::Next(arguments) => {
            let counts = open_counts(&arguments.model)?;
            ask::next(&counts, &arguments, output)
        }
        Command::Top(arguments) => {
            let counts = open_counts(&arguments.model)?;
            ask::top(&counts, &arguments, output)
        }
        Command::Overlap(arguments) => {
            let counts = open_counts(&arguments.model)?;
            bulk::overlap(&counts, &arguments, output)
        }
        Command::Best(request) => {
            let counts = open_counts(&request.model)?;
            generate::best(&counts, &request, output)
        }
        Command::Sample(arguments) => {
            let counts = open_counts(&arguments.request.model)?;
            generate::sample(&counts, &arguments, output)
        }
        Command::Score(arguments) => {
            let path = &arguments.model;
            let scorer = open_any(path)?
                .into_scorer(arguments.split)
                .with_context(|| cli::name(path))?;
            score::score(&scorer, &arguments, output)
        }
        Command::Predict(arguments) => {
            let probabilities = open_probabilities(&arguments.model)?;
            probabilities::predict(&probabilities, &arguments, output)
        }
        Command::Export { model } => {
            open_any(&model)?.export(output)?;
            Ok(())
        }
        Command::Info { model, split } => info(&model, split, output),
    }
}

fn info(path: &Path, split: Option<Split>, output: &mut Output) -> Result<()> {
    let model = open_any(path)?;
    model.check_split(split).with_context(|| cli::name(path))?;
    match model {
        Model::Counts(counts) => ask::info(&counts, output),
        Model::Probabilities(probabilities) => probabilities::info(&probabilities, output),
        Model::Kenlm(model) => {
            let scorer = Scorer::of_kenlm(model.clone(), split).with_context(|| cli::name(path))?;
            probabilities::kenlm_info(&model, scorer.split(), output)
        }
    }
}

fn open_any(path: &Path) -> Result<Model> {
    cli::show_progress("loading", || cli::model::load(path))
}

fn open_counts(path: &Path) -> Result<Counts> {
    cli::show_progress("loading", || cli::model::load_counts(path))
}

fn open_probabilities(path: &Path) -> Result<Probabilities> {
    cli::show_progress("loading", || cli::model::load_probabilities(path))
}
