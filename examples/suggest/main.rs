//! Completes from a dictionary, and learns what is picked, with `prefix-ranker`.

mod answers;
mod arguments;
mod changes;
#[path = "../cli/mod.rs"]
mod cli;
mod index;
mod layout;
mod learner;
mod screen;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use nextup_io::Escaped;

use arguments::{Arguments, Command, Learning};
use cli::Output;
use cli::dictionary::Reading;
use learner::Learner;

fn main() -> ExitCode {
    cli::run(|arguments: Arguments, output| {
        let learning = check_learning(&arguments.command, arguments.learning)?;
        answer(arguments.command, &arguments.reading, &learning, output)
    })
}

/// Checks that the options for learning suit the command, and returns those that apply to it.
fn check_learning(command: &Command, mut learning: Learning) -> Result<Learning> {
    if command.needs_learned_file() && learning.learned.is_none() {
        bail!("expected --learned FILE, which is where this is remembered");
    }

    // An index holds nothing that was learned, so the file is not even read.
    if matches!(command, Command::Index { .. }) {
        learning.learned = None;
    }
    if let Some(file) = &learning.learned {
        ensure!(
            !cli::is_standard_stream(file),
            "expected --learned to name a file, found `-`"
        );
    }
    Ok(learning)
}

fn answer(
    command: Command,
    reading: &Reading,
    learning: &Learning,
    output: &mut Output,
) -> Result<()> {
    let open =
        |dict: &Path| cli::show_progress("reading", || Learner::open(dict, reading, learning));
    let restore = |dict: &Path| {
        let restored = || Learner::open(dict, reading, learning)?.restored();
        cli::show_progress("reading", restored)
    };
    match command {
        Command::List(arguments) => answers::list(&restore(&arguments.dict)?, &arguments, output)?,
        Command::Count(arguments) => {
            answers::count(&restore(&arguments.dict)?, &arguments, output)?;
        }
        Command::Facets(arguments) => {
            answers::facets(&restore(&arguments.dict)?, &arguments, output)?;
        }
        Command::Pick(arguments) => {
            let mut learner = open(&arguments.dict)?;
            let clock = learner.clock();
            let text = learner.learn(|completer| changes::pick(completer, &arguments, clock))?;
            writeln!(output, "{}", Escaped(&text))?;
        }
        Command::Use { dict, entry } => {
            let mut learner = open(&dict)?;
            let now = learner.clock().now;
            learner.learn(|completer| changes::record_use(completer, &entry, now))?;
        }
        Command::Add(arguments) => {
            open(&arguments.dict)?.learn(|completer| changes::add(completer, &arguments))?;
        }
        Command::Pin { dict, typed, entry } => {
            open(&dict)?.learn(|completer| changes::pin(completer, &typed, &entry))?;
        }
        Command::Unpin {
            dict,
            typed,
            text,
            external_id,
        } => {
            let text = text.as_deref();
            let external_id = external_id.as_deref();
            open(&dict)?.learn(|completer| changes::unpin(completer, &typed, text, external_id))?;
        }
        Command::Hide { dict, text } => {
            open(&dict)?.learn(|completer| changes::hide(completer, &text))?;
        }
        Command::Index { dict, output: path } => {
            index::check_replaceable(&path)?;
            let learner = open(&dict)?;
            index::save_index(&learner.completer, &path, output)?;
        }
        Command::Type { dict, asking } => {
            for text in screen::run(&mut restore(&dict)?, &asking)? {
                writeln!(output, "{}", Escaped(&text))?;
            }
        }
    }
    Ok(())
}
