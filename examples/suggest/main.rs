//! Completes from a dictionary, and learns what is picked, with `prefix-ranker`.

#[path = "../cli/mod.rs"]
mod cli;
mod completer;
mod screen;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use cli::{NoAnswer, Output};
use completer::Completer;
use nextup_io::dictionary::Format;
use nextup_io::{DecimalMark, Escaped};
use prefix_ranker::{Entry, Typos};

/// Completes what is typed from a dictionary, and learns what is picked.
///
/// DICT has one entry a line, with or without a weight; jieba's and Rime's files work too.
#[derive(clap::Parser)]
#[command(name = "suggest", after_help = "Example:\n  suggest list examples/data/places.tsv sao")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct Options {
    /// The file of uses, added entries and hidden texts; pick, add and hide need it and create it
    #[arg(long, global = true, value_name = "FILE")]
    learned: Option<PathBuf>,
    /// Match case and accents exactly
    #[arg(long, global = true)]
    exact: bool,
    /// DICT's form, if it is not worked out right: lines, tab, comma, semicolon, space, jieba or rime
    #[arg(long, global = true)]
    format: Option<Format>,
    /// The decimal mark, `.` or `,`, where the weights do not show it
    #[arg(long, global = true, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    #[command(flatten)]
    text: cli::Text,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Prints the text, weight and uses of the best completions
    #[command(after_help = "Example:\n  suggest list examples/data/places.tsv zurihc --typos 1")]
    List {
        dict: PathBuf,
        prefix: String,
        /// How many to print
        #[arg(short = 'n', default_value = "10", value_name = "N")]
        most: usize,
        /// How many to pass over first
        #[arg(long, default_value = "0", value_name = "S")]
        skip: usize,
        #[command(flatten)]
        tolerance: Tolerance,
    },
    /// Prints the number of completions
    #[command(after_help = "Example:\n  suggest count examples/data/places.tsv s")]
    Count { dict: PathBuf, prefix: String },
    /// Prints the text at RANK, counted from 1, or the last, and remembers the use
    #[command(
        after_help = "Example:\n  suggest pick examples/data/places.tsv s 3 --learned learned.txt"
    )]
    Pick {
        dict: PathBuf,
        prefix: String,
        #[arg(value_parser = rank)]
        rank: usize,
        #[command(flatten)]
        tolerance: Tolerance,
    },
    /// Adds an entry of your own, or brings a hidden text back
    #[command(
        after_help = "Example:\n  suggest add examples/data/places.tsv 北京 --key beijing --learned learned.txt"
    )]
    Add {
        dict: PathBuf,
        #[arg(value_parser = not_blank)]
        text: String,
        /// What to type for it, if not the text
        #[arg(long, value_parser = not_blank)]
        key: Option<String>,
    },
    /// Hides a text under every key
    #[command(
        after_help = "Example:\n  suggest hide examples/data/places.tsv Sydney --learned learned.txt"
    )]
    Hide { dict: PathBuf, text: String },
    /// Shows the completions as you type, and prints those that you picked
    #[command(
        after_help = "Example:\n  suggest type examples/data/places.tsv --learned learned.txt"
    )]
    Type {
        dict: PathBuf,
        #[command(flatten)]
        tolerance: Tolerance,
    },
}

#[derive(clap::Args)]
struct Tolerance {
    /// How many typos to allow: 0, 1 or 2
    #[arg(long, default_value = "0", value_name = "T", value_parser = typos)]
    typos: Typos,
}

fn typos(text: &str) -> Result<Typos, &'static str> {
    text.parse().ok().and_then(Typos::new).ok_or("expected 0, 1 or 2")
}

/// A rank too large to hold means the last.
fn rank(text: &str) -> Result<usize, &'static str> {
    match text.parse::<std::num::NonZeroUsize>() {
        Ok(rank) => Ok(rank.get() - 1),
        Err(_) if text.bytes().all(|byte| byte.is_ascii_digit()) && text.contains(|c| c != '0') => {
            Ok(usize::MAX)
        }
        Err(_) => Err("expected a whole number from 1"),
    }
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("expected some text") } else { Ok(text.to_owned()) }
}

fn main() -> std::process::ExitCode {
    cli::run(|Arguments { command, options }, output| {
        let learns =
            matches!(command, Command::Pick { .. } | Command::Add { .. } | Command::Hide { .. });
        if learns && options.learned.is_none() {
            bail!("expected --learned FILE, which is where this is remembered");
        }
        answer(
            command,
            |dict| cli::show_progress("reading", || Completer::open(&dict, &options)),
            output,
        )
    })
}

fn answer(
    command: Command,
    open: impl Fn(PathBuf) -> Result<Completer>,
    output: &mut Output,
) -> Result<()> {
    let none_for = |prefix: &str| NoAnswer(format!("no completion of `{prefix}`"));
    match command {
        Command::List { dict, prefix, most, skip, tolerance } => {
            let completer = open(dict)?;
            let completions = completer.completions(&prefix, tolerance.typos);
            match completions.len() {
                0 => bail!(none_for(&prefix)),
                len if len <= skip => {
                    bail!(NoAnswer(format!("`{prefix}` has only {len} completion(s)")))
                }
                _ => {}
            }
            for found in completions.skip(skip).take(most) {
                writeln!(
                    output,
                    "{}\t{}\t{}",
                    Escaped(found.text()),
                    found.weight(),
                    found.uses()
                )?;
            }
        }
        Command::Count { dict, prefix } => {
            writeln!(output, "{}", open(dict)?.completions(&prefix, Typos::Zero).len())?
        }
        Command::Pick { dict, prefix, rank, tolerance } => {
            let text = open(dict)?.learn(|completer| {
                let mut completions = completer.completions(&prefix, tolerance.typos);
                let last = completions.len().saturating_sub(1);
                let picked = completions.nth(rank.min(last)).ok_or_else(|| none_for(&prefix))?;
                let (id, text) = (picked.id(), picked.text().to_owned());
                completer.ranker.record_use(id);
                Ok(text)
            })?;
            writeln!(output, "{}", Escaped(&text))?;
        }
        Command::Add { dict, text, key } => open(dict)?.learn(|completer| {
            // Without --key, a text that has keys already gets no other. Hiding it counts them.
            completer.ranker.hide(&text);
            let has_keys = completer.ranker.unhide(&text) > 0 && key.is_none();
            let key = completer.as_key(key.as_ref().unwrap_or(&text));
            if !has_keys || completer.ranker.find(&key, &text).is_some() {
                completer.ranker.add(Entry::new(&text).with_key(key))?;
            }
            Ok(())
        })?,
        Command::Hide { dict, text } => open(dict)?.learn(|completer| {
            let was_hidden = completer.ranker.learned().hidden.contains(&text);
            if completer.ranker.hide(&text) == 0 && !was_hidden {
                bail!(NoAnswer(format!("no entry has exactly the text `{text}`")));
            }
            Ok(())
        })?,
        Command::Type { dict, tolerance } => {
            for text in screen::run(&mut open(dict)?, tolerance.typos)? {
                writeln!(output, "{}", Escaped(&text))?;
            }
        }
    }
    Ok(())
}
