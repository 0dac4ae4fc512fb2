//! Solves ChatNOI with `kgram-model`.

mod cli;

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::Result;
use kgram_model::{Constraints, Prompt, WordTrainer};
use nextup_io::contest::chatnoi::{Reader, write_answer};

/// How many queries are answered together.
const BLOCK: usize = 4096;

/// Continues each prompt with the words whose rarest run is as frequent as can be.
///
/// The input is `n k`, a document of n words, `q`, and q times `m` and a prompt of k words.
#[derive(clap::Parser)]
#[command(name = "chatnoi", after_help = "Example:\n  chatnoi examples/data/chatnoi.txt")]
struct Arguments {
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    text: cli::Text,
}

fn main() -> std::process::ExitCode {
    cli::run(|Arguments { file, text }, output| {
        let answers = cli::show_progress("solving", || text.read(&file, solve))?;
        Ok(output.write_all(&answers)?)
    })
}

/// The answers are held back, because a later query may be malformed.
fn solve(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut reader = Reader::new(input)?;
    let mut trainer = WordTrainer::new(reader.k())?;
    while let Some(word) = reader.next_word()? {
        trainer.push(word);
    }
    let model = trainer.finish()?;

    let mut answers = Vec::new();
    while let Some((lengths, words)) = reader.next_queries(BLOCK)? {
        let prompts = model.prompt_each(&Vec::from_iter(words.chunks(model.k())));
        let wanted = lengths.iter().map(|&length| Constraints::length(length));
        let requests = Vec::from_iter(prompts.into_iter().zip(wanted));
        // Where nothing is possible, every answer has quality 0, so any word will do.
        let filler = model.tokens().next().unwrap_or(words[0]);
        for (best, length) in Prompt::best_each(&requests)?.iter().zip(lengths) {
            match best {
                Some(best) => write_answer(&mut answers, best.tokens())?,
                None => write_answer(&mut answers, std::iter::repeat_n(filler, length))?,
            }
        }
    }
    Ok(answers)
}
