//! Reads typed keys as whole sentences, with `nextup-compose`.

mod arguments;
#[path = "../cli/mod.rs"]
mod cli;
mod convert;
mod screen;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use nextup_compose::Composer;
use nextup_io::{Escaped, learned, sentences};
use prefix_ranker::Ranker;

use arguments::{Arguments, Command, Composing};
use cli::Output;
use cli::dictionary::{self, Reading, in_learned_file};

fn main() -> ExitCode {
    cli::run(answer)
}

fn answer(arguments: Arguments, output: &mut Output) -> Result<()> {
    let open = |composing| cli::show_progress("reading", || open(composing, &arguments.reading));
    match &arguments.command {
        Command::Convert(convert) => {
            convert::check_standard_input(convert)?;
            convert::print_readings(&open(&convert.composing)?, convert, output)
        }
        Command::Type(composing) => {
            let mut sentences = Vec::new();
            let outcome = screen::run(&mut open(composing)?, composing, &mut sentences);
            // What was typed must not be lost with an error, such as a full disk under the learned file.
            for text in sentences {
                writeln!(output, "{}", Escaped(&text))?;
            }
            output.flush()?;
            outcome
        }
    }
}

fn open(composing: &Composing, reading: &Reading) -> Result<Composer> {
    // The dictionary comes first, since reading one that is not mapped ends every watch of a file.
    let dictionary = dictionary::open(&composing.dict, reading, Ranker::builder())?;
    let model = cli::model::load_probabilities(&composing.lm)?;
    let mut composer = sentences::composer(dictionary, &model, composing.options())
        .with_context(|| cli::name(&composing.dict))?;

    if let Some(file) = &composing.learned {
        ensure!(
            !cli::is_standard_stream(file),
            "expected --learned to name a file, found `-`"
        );
        learned::restore(file, composer.ranker_mut())
            .map_err(|error| in_learned_file(file, error))?;
    }
    Ok(composer)
}
