//! Solves A += v with `min-append-sequence`.

mod cli;

use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use min_append_sequence::Sequence;
use nextup_io::contest::min_append::{read, write_answer};

use cli::Output;

/// Gives the value at each position, when the least frequent value is appended without end.
///
/// The input is `N M`, N starting values from 1 to M, `Q`, and Q positions counted from 1.
#[derive(clap::Parser)]
#[command(
    name = "min_append",
    after_help = "Example:\n  min_append examples/data/min_append.txt"
)]
struct Arguments {
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    text: cli::Text,
}

fn main() -> std::process::ExitCode {
    cli::run(answer)
}

fn answer(arguments: Arguments, output: &mut Output) -> Result<()> {
    let Arguments { file, text } = arguments;
    let values = cli::show_progress("solving", || text.read(&file, solve))?;
    for value in values {
        write_answer(&mut *output, value)?;
    }
    Ok(())
}

/// Reads the problem, and returns the value at each position that it asks about.
fn solve(input: &mut dyn Read) -> Result<Vec<u32>> {
    let problem = read(input)?;
    let sequence = Sequence::new(problem.start, problem.sources)?;
    Ok(sequence.get_many(&problem.positions))
}
