//! Solves ChatNOI with `kgram-model`.
//!
//! The queries are answered in blocks. One thread reads the blocks and hands them to a helper, and
//! answers a block itself whenever the helper has enough to do.

mod cli;

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::{iter, thread};

use anyhow::Result;
use kgram_model::{Constraints, Prompt, WordModel, WordTrainer};
use nextup_io::contest::chatnoi::{Block, Reader, write_answer};

/// How many queries are answered together.
const QUERIES_IN_A_BLOCK: usize = 512;

/// How many blocks may wait for the helper. Once so many do, the reading thread answers the next.
const MOST_WAITING_BLOCKS: usize = 4;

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

/// A block of queries, and how many blocks came before it in the input.
struct Task {
    number: usize,
    block: Block,
}

/// The answers to the [`Task`] of this number, as they are printed.
struct Answers {
    number: usize,
    lines: Vec<u8>,
}

fn main() -> ExitCode {
    cli::run(|Arguments { file, text }, output| {
        let blocks = cli::show_progress("solving", || text.read(&file, solve))?;
        for answers in &blocks {
            output.write_all(&answers.lines)?;
        }
        Ok(())
    })
}

/// Returns the answers to every block, in order. None is printed sooner, because a later query may
/// be malformed.
fn solve(input: &mut dyn Read) -> Result<Vec<Answers>> {
    let mut reader = Reader::new(input)?;
    let mut trainer = WordTrainer::new(reader.k())?;
    while let Some(word) = reader.next_word()? {
        trainer.push(word);
    }
    let model = trainer.finish()?;

    let (sender, receiver) = sync_channel(MOST_WAITING_BLOCKS);
    thread::scope(|scope| {
        // If no thread can be started, the receiver is dropped, and every block is answered here.
        let helper = thread::Builder::new().spawn_scoped(scope, || help(&model, receiver));

        let mut blocks = read_and_share(&model, &mut reader, sender)?;
        if let Ok(helper) = helper {
            let helpers_blocks = helper.join().expect("the helper does not panic")?;
            blocks.extend(helpers_blocks);
        }
        blocks.sort_unstable_by_key(|answers| answers.number);
        Ok(blocks)
    })
}

/// Reads all the queries, and returns the answers to the blocks that the helper did not take.
/// Returning drops `helper`, which tells it that no more will come.
fn read_and_share(
    model: &WordModel,
    reader: &mut Reader<impl Read>,
    helper: SyncSender<Task>,
) -> Result<Vec<Answers>> {
    let mut blocks = Vec::new();
    for number in 0.. {
        let Some(block) = reader.next_block(QUERIES_IN_A_BLOCK)? else {
            break;
        };
        let task = Task { number, block };

        // The first block makes the model build its indexes on all cores, so it is answered before
        // the helper has anything to do.
        if number == 0 {
            blocks.push(answer(model, task)?);
            continue;
        }
        match helper.try_send(task) {
            Ok(()) => {}
            Err(TrySendError::Full(task) | TrySendError::Disconnected(task)) => {
                blocks.push(answer(model, task)?);
            }
        }
    }
    Ok(blocks)
}

/// Answers the tasks as they come, until the sender is dropped.
fn help(model: &WordModel, tasks: Receiver<Task>) -> Result<Vec<Answers>> {
    tasks.iter().map(|task| answer(model, task)).collect()
}

fn answer(model: &WordModel, task: Task) -> Result<Answers> {
    let Task { number, block } = task;
    let words: Vec<&str> = block.words().collect();
    let phrases: Vec<&[&str]> = words.chunks(model.k()).collect();

    let prompts = model.prompt_each(&phrases);
    let constraints = block.lengths().iter().copied().map(Constraints::length);
    let requests: Vec<_> = iter::zip(prompts, constraints).collect();
    let continuations = Prompt::best_each(&requests)?;

    // Where the document has no continuation, every answer has quality 0, so any word will do.
    let filler = model.tokens().next().unwrap_or(words[0]);
    let mut lines = Vec::new();
    for (continuation, &length) in iter::zip(&continuations, block.lengths()) {
        match continuation {
            Some(best) => write_answer(&mut lines, best.tokens())?,
            None => write_answer(&mut lines, iter::repeat_n(filler, length))?,
        }
    }
    Ok(Answers { number, lines })
}
