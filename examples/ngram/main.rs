//! Counts n-grams, scores text and writes it with `kgram-model`.

mod arguments;
mod ask;
mod bulk;
#[path = "../cli/mod.rs"]
mod cli;
mod corpus;
mod files;
mod make;
mod probabilities;
mod score;

use std::path::Path;

use anyhow::Result;
use nextup_io::models::Model;

use arguments::Command;
use cli::Output;

fn main() -> std::process::ExitCode {
    cli::run(answer)
}

fn answer(command: Command, output: &mut Output) -> Result<()> {
    let open = |path: &Path| cli::show_progress("loading", || files::load(path));
    let counts = |path: &Path| cli::show_progress("loading", || files::load_counts(path));
    let probabilities =
        |path: &Path| cli::show_progress("loading", || files::load_probabilities(path));
    match command {
        Command::Train(train) => make::train(&train, output),
        Command::Merge {
            output: path,
            models,
        } => make::merge(&models, &path, output),
        Command::Import(import) => make::import(&import, output),
        Command::Count {
            model,
            phrase,
            each,
        } => match each.file {
            Some(file) => bulk::count_each(&counts(&model)?, file, &each.corpus, output),
            None => ask::count(&counts(&model)?, &phrase.unwrap_or_default(), output),
        },
        Command::Next {
            model,
            phrase,
            most,
        } => ask::next(&counts(&model)?, &phrase, most, output),
        Command::Quality {
            model,
            sentence,
            each,
        } => match each.file {
            Some(file) => bulk::quality_each(&counts(&model)?, file, &each.corpus, output),
            None => ask::quality(&counts(&model)?, &sentence.unwrap_or_default(), output),
        },
        Command::Overlap {
            model,
            files,
            lines,
            corpus,
        } => bulk::overlap(&counts(&model)?, &files, &corpus, lines, output),
        Command::Top {
            model,
            length,
            most,
        } => bulk::top(counts(&model)?.model(), length, most, output),
        Command::Best(request) => ask::best(&counts(&request.model)?, &request, output),
        Command::Sample(sample) => ask::sample(&counts(&sample.request.model)?, &sample, output),
        Command::Estimate(estimate) => make::estimate(&estimate, output),
        Command::Score(arguments) => {
            score::score(&probabilities(&arguments.model)?, &arguments, output)
        }
        Command::Predict(predict) => {
            probabilities::predict(&probabilities(&predict.model)?, &predict, output)
        }
        Command::Export { model } => Ok(open(&model)?.export(output)?),
        Command::Info { model } => match open(&model)? {
            Model::Counts(model) => ask::info(&model, output),
            Model::Probabilities(model) => probabilities::info(&model, output),
        },
    }
}
