//! Solves ChatNOI with `kgram-model`.

mod cli;

use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{TrySendError, sync_channel};
use std::thread;

use anyhow::Result;
use kgram_model::{Constraints, Prompt, WordModel, WordTrainer};
use nextup_io::contest::chatnoi::{Block, Reader, write_answer};

/// How many queries are answered together.
const BLOCK: usize = 512;

/// Continues each prompt with the words whose rarest run is as frequent as can be.
///
/// The input is `n k`, a document of n words, `q`, and q times `m` and a prompt of k words.
#[derive(clap::Parser)]
#[command(
    name = "chatnoi",
    after_help = "Example:\n  chatnoi examples/data/chatnoi.txt"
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
        let answers = cli::show_progress("solving", || text.read(&file, solve))?;
        Ok(answers
            .iter()
            .try_for_each(|(_, lines)| output.write_all(lines))?)
    })
}

/// Returns each block's number and answers. They are held back, because a later query may be malformed.
fn solve(input: &mut dyn Read) -> Result<Vec<(usize, Vec<u8>)>> {
    let mut reader = Reader::new(input)?;
    let mut trainer = WordTrainer::new(reader.k())?;
    while let Some(word) = reader.next_word()? {
        trainer.push(word);
    }
    let model = trainer.finish()?;

    let answer = |(number, block)| anyhow::Ok((number, answer(&model, &block)?));
    let (sender, receiver) = sync_channel(4);
    let mut answers = thread::scope(|scope| {
        let help = || receiver.into_iter().map(answer).collect::<Result<Vec<_>>>();
        let (helper, mut answers) = (thread::Builder::new().spawn_scoped(scope, help), Vec::new());
        for number in 0.. {
            let Some(block) = reader.next_block(BLOCK)? else {
                break;
            };
            // The first block builds the indexes, on all cores. The others go to the helper,
            // unless it is busy or could not be started.
            let sent = if number == 0 {
                Err(TrySendError::Full((number, block)))
            } else {
                sender.try_send((number, block))
            };
            if let Err(TrySendError::Full(task) | TrySendError::Disconnected(task)) = sent {
                answers.push(answer(task)?);
            }
        }
        drop(sender);
        if let Ok(helper) = helper {
            answers.extend(helper.join().expect("it does not panic")?);
        }
        anyhow::Ok(answers)
    })?;
    answers.sort_unstable_by_key(|&(number, _)| number);
    Ok(answers)
}

fn answer(model: &WordModel, block: &Block) -> Result<Vec<u8>> {
    let words = Vec::from_iter(block.words());
    let prompts = model.prompt_each(&Vec::from_iter(words.chunks(model.k())));
    let wanted = block
        .lengths()
        .iter()
        .map(|&length| Constraints::length(length));
    let answers = Prompt::best_each(&Vec::from_iter(prompts.into_iter().zip(wanted)))?;

    // Where nothing is possible, every answer has quality 0, so any word will do.
    let (filler, mut lines) = (model.tokens().next().unwrap_or(words[0]), Vec::new());
    for (answer, &length) in answers.iter().zip(block.lengths()) {
        match answer {
            Some(best) => write_answer(&mut lines, best.tokens())?,
            None => write_answer(&mut lines, std::iter::repeat_n(filler, length))?,
        }
    }
    Ok(lines)
}
