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

use std::path::Path;

use arguments::Command;
use corpus::Corpus;
use files::Stored;

fn main() -> std::process::ExitCode {
    cli::run(|command, output| {
        let open = |path: &Path| cli::show_progress("loading", || files::load_counts(path));
        let open_probabilities =
            |path: &Path| cli::show_progress("loading", || files::load_probabilities(path));
        let open_either = |path: &Path| cli::show_progress("loading", || files::load(path));
        match command {
            Command::Train(train) => make::train(&train, output),
            Command::Merge { output: path, models } => make::merge(&models, &path, output),
            Command::Import(import) => make::import(&import, output),
            Command::Count { model, phrase, each } => match each.file {
                Some(file) => {
                    bulk::count_each(&open(&model)?, file, &Corpus::plain(each.text), output)
                }
                None => ask::count(&open(&model)?, &phrase.unwrap_or_default(), output),
            },
            Command::Next { model, phrase, most } => {
                ask::next(&open(&model)?, &phrase, most, output)
            }
            Command::Quality { model, sentence, each } => match each.file {
                Some(file) => {
                    bulk::quality_each(&open(&model)?, file, &Corpus::plain(each.text), output)
                }
                None => ask::quality(&open(&model)?, &sentence.unwrap_or_default(), output),
            },
            Command::Overlap { model, files, corpus } => {
                bulk::overlap(&open(&model)?, &files, &corpus, output)
            }
            Command::Top { model, length, most } => bulk::top(&open(&model)?, length, most, output),
            Command::Best(request) => ask::best(&open(&request.model)?, &request, output),
            Command::Sample(sample) => ask::sample(&open(&sample.request.model)?, &sample, output),
            Command::Estimate(estimate) => make::estimate(&estimate, output),
            Command::Score(score) => {
                probabilities::score(&open_probabilities(&score.model)?, &score, output)
            }
            Command::Predict(predict) => {
                probabilities::predict(&open_probabilities(&predict.model)?, &predict, output)
            }
            Command::Export { model } => match open_either(&model)? {
                Stored::Counts(model) => ask::export(&model, output),
                Stored::Probabilities(model) => Ok(nextup_io::arpa::write(output, &model)?),
            },
            Command::Info { model } => match open_either(&model)? {
                Stored::Counts(model) => ask::info(&model, output),
                Stored::Probabilities(model) => probabilities::info(&model, output),
            },
        }
    })
}
