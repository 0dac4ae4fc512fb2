//! Solves the simplified input method with `prefix-ranker`.

mod cli;

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use nextup_io::contest::input_method::{read, write_answer};
use prefix_ranker::Ranker;

/// Picks the x-th most used word that starts with each prefix, and counts that as a use.
///
/// The input is `n`, n words, `q`, and q times a prefix and a rank x.
#[derive(clap::Parser)]
#[command(
    name = "input_method",
    after_help = "Example:\n  input_method examples/data/input_method.txt"
)]
struct Arguments {
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    text: cli::Text,
}

fn main() -> ExitCode {
    cli::run(|Arguments { file, text }, output| {
        let answers = cli::show_progress("solving", || text.read(&file, solve))?;
        output.write_all(&answers)?;
        Ok(())
    })
}

/// Returns the lines that answer the queries. None is printed sooner, because a later query may be
/// malformed.
fn solve(input: &mut dyn Read) -> Result<Vec<u8>> {
    let (words, mut queries) = read(input)?;
    let mut ranker = Ranker::new(words.iter())?;
    // The ranker has its own copy, so this memory is free for the queries.
    drop(words);

    let mut answers = Vec::new();
    while let Some((prefix, rank)) = queries.next_query()? {
        let picked = ranker.pick(prefix, rank);
        write_answer(&mut answers, picked.map(|entry| entry.text()))?;
    }
    Ok(answers)
}
