//! Solves A += v with `min-append-sequence`.

mod cli;

use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use min_append_sequence::Sequence;
use nextup_io::contest::min_append::{read, write_answer};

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
    cli::run(|Arguments { file, text }, output| {
        let values = cli::show_progress("solving", || text.read(&file, solve))?;
        Ok(values
            .into_iter()
            .try_for_each(|value| write_answer(&mut *output, value))?)
    })
}

fn solve(input: &mut dyn Read) -> Result<Vec<u32>> {
    let input = read(input)?;
    Ok(Sequence::new(input.start, input.sources)?.get_many(&input.positions))
}
