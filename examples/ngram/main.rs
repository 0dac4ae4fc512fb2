//! Counts n-grams and writes text with `kgram-model`.

mod arguments;
mod ask;
#[path = "../cli/mod.rs"]
mod cli;
mod make;

use std::path::Path;

use anyhow::Result;
use arguments::Command;
use kgram_model::WordModel;

fn main() -> std::process::ExitCode {
    cli::run(|command, output| {
        let open = |path: &Path| cli::show_progress("loading", || load(path));
        match command {
            Command::Train(train) => make::train(&train, output),
            Command::Merge { output: path, models } => make::merge(&models, &path, output),
            Command::Import(import) => make::import(&import, output),
            Command::Count { model, phrase } => ask::count(&open(&model)?, &phrase, output),
            Command::Next { model, phrase, most } => {
                ask::next(&open(&model)?, &phrase, most, output)
            }
            Command::Quality { model, sentence } => ask::quality(&open(&model)?, &sentence, output),
            Command::Best(request) => ask::best(&open(&request.model)?, &request, output),
            Command::Sample(sample) => ask::sample(&open(&sample.request.model)?, &sample, output),
            Command::Export { model } => ask::export(&open(&model)?, output),
            Command::Info { model } => ask::info(&open(&model)?, output),
        }
    })
}

fn load(path: &Path) -> Result<WordModel> {
    cli::read_bytes(path, |input| Ok(WordModel::read_from(input)?))
}
