//! The commands and their options. The doc comments on fields and commands are what `--help`
//! prints.

use std::path::PathBuf;

use nextup_compose::Options;
use nextup_io::Encoding;
use prefix_ranker::Typos;

use crate::cli::dictionary::{Reading, typos};

/// Reads typed keys as whole sentences, with a dictionary and a language model.
///
/// DICT is whatever `suggest` reads, and LM is a language model of `ngram`. White space separates
/// words or syllables, and for a Rime dictionary an apostrophe does too.
#[derive(clap::Parser)]
#[command(name = "sentences", after_help = EXAMPLE)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

const EXAMPLE: &str = "Example:
  ngram build --split whitespace -o zh.lm examples/data/chinese.txt
  echo woxiangqubeijing | sentences convert examples/data/pinyin.dict.yaml zh.lm";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints the best readings of each line, with tabs between readings and spaces between words
    #[command(after_help = EXAMPLE)]
    Convert(Convert),
    /// Is an input method in the terminal, and prints the sentences at the end
    #[command(after_help = "Example:\n  sentences type examples/data/pinyin.dict.yaml zh.lm")]
    Type(Composing),
}

#[derive(clap::Args)]
pub(crate) struct Convert {
    #[command(flatten)]
    pub(crate) composing: Composing,
    /// The lines to convert
    #[arg(default_value = "-", value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// How many readings to print, up to 100
    #[arg(short = 'n', default_value = "1", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    pub(crate) count: u8,
    /// The encoding of each FILE that has no byte-order mark and is not UTF-8
    #[arg(long, value_name = "ENCODING")]
    pub(crate) input_encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub(crate) struct Composing {
    pub(crate) dict: PathBuf,
    pub(crate) lm: PathBuf,
    /// How many typos to allow in each word: 0, 1, 2, or auto for more in longer words
    #[arg(long, default_value = "0", value_name = "T", value_parser = typos)]
    typos: Typos,
    /// Let words end only at spaces, as in English
    #[arg(long)]
    pub(crate) spaced: bool,
    /// Let the last word be unfinished
    #[arg(long)]
    unfinished: bool,
    /// The file of what was learned; `type` adds each sentence to it
    #[arg(long, value_name = "FILE")]
    pub(crate) learned: Option<PathBuf>,
}

impl Composing {
    pub(crate) fn options(&self) -> Options {
        let options = Options::new().typos(self.typos);
        options.spaced(self.spaced).unfinished(self.unfinished)
    }
}
