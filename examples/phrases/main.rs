//! Indexes a corpus, and finds its phrases and its repeats, with `kgram-model`.

mod arguments;
mod ask;
#[path = "../cli/mod.rs"]
mod cli;
mod files;
mod make;
mod repeats;
mod rows;

use std::process::ExitCode;

use anyhow::Result;

use arguments::Command;
use cli::Output;
use files::open;

fn main() -> ExitCode {
    cli::run(answer)
}

fn answer(command: Command, output: &mut Output) -> Result<()> {
    match command {
        Command::Index(arguments) => make::index(&arguments),
        Command::Join { output, indexes } => make::join(&output, &indexes),
        Command::Count(arguments) => {
            let index = open(&arguments.index)?;
            match (&arguments.phrase, &arguments.each) {
                (Some(phrase), _) => ask::count(&index, phrase, output),
                (None, Some(path)) => rows::count_each(&index, path, &arguments.corpus, output),
                (None, None) => unreachable!("clap requires one of them"),
            }
        }
        Command::Next {
            index,
            phrase,
            most,
        } => ask::next(&open(&index)?, &phrase, most.get(), output),
        Command::Find(arguments) => ask::find(&open(&arguments.index)?, &arguments, output),
        Command::Match(arguments) => rows::match_each(&open(&arguments.index)?, &arguments, output),
        Command::Repeats(arguments) => repeats::list(&arguments, output),
        Command::Dedup { repeats, files } => repeats::dedup(&repeats, &files, output),
        Command::Info { index, check: true } => ask::info(&files::open_checked(&index)?, output),
        Command::Info { index, .. } => ask::info(&open(&index)?, output),
    }
}
