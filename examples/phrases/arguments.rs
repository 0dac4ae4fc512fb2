//! The commands and their options. The doc comments on fields and commands are what `--help`
//! prints.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use nextup_io::corpus::Split;

use crate::cli::budget::Budget;
use crate::cli::corpus::Corpus;

/// Finds phrases of any length in a corpus of any size: how often, where, and what repeats.
///
/// INDEX is a folder. A phrase is split as the corpus was; for an index of token ids, it is ids
/// with spaces between them.
#[derive(clap::Parser)]
#[command(
    name = "phrases",
    after_help = "Example:\n  phrases index --lines -o harbour.phrases examples/data/harbour.txt"
)]
pub(crate) enum Command {
    /// Builds an index of text or of token ids
    #[command(
        after_help = "Example:\n  phrases index --lines -o harbour.phrases examples/data/harbour.txt"
    )]
    Index(Index),
    /// Makes one index of several, without sorting again
    #[command(
        after_help = "Example:\n  phrases join -o both.phrases harbour.phrases harbour.phrases"
    )]
    Join {
        /// The folder to write
        #[arg(short, value_name = "INDEX")]
        output: PathBuf,
        #[arg(required = true, value_name = "INDEX")]
        indexes: Vec<PathBuf>,
    },
    /// Prints how often a phrase occurs
    #[command(after_help = "Example:\n  phrases count harbour.phrases 'the ferry'")]
    Count(Count),
    /// Prints each token that follows the longest known ending of PHRASE, and its count
    #[command(after_help = "Example:\n  phrases next harbour.phrases 'we took the ferry'")]
    Next {
        index: PathBuf,
        phrase: String,
        /// How many to print
        #[arg(short = 'n', default_value = "10", value_name = "N")]
        most: NonZeroUsize,
    },
    /// Prints the first places of a phrase: document, position, and the tokens there
    #[command(after_help = "Example:\n  phrases find harbour.phrases 'the ferry' --around 2")]
    Find(Find),
    /// Prints for each row: its longest known phrase, its covered tokens, all its tokens, and a
    /// document that has that phrase
    #[command(
        after_help = "Example:\n  phrases match harbour.phrases examples/data/sayings.txt --min 3"
    )]
    Match(Match),
    /// Prints each stretch of repeated tokens: document, position and length
    #[command(after_help = "Example:\n  phrases repeats harbour.phrases --min 3")]
    Repeats(Repeats),
    /// Prints the files that were indexed, without their repeated tokens
    #[command(
        after_help = "Example:\n  phrases dedup harbour.phrases --min 3 examples/data/harbour.txt"
    )]
    Dedup {
        #[command(flatten)]
        repeats: Repeats,
        /// All of them, in their order
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Prints what an index holds
    #[command(after_help = "Example:\n  phrases info harbour.phrases --check")]
    Info {
        index: PathBuf,
        /// Read all of it, and fail if it is damaged
        #[arg(long)]
        check: bool,
    },
}

#[derive(clap::Args)]
pub(crate) struct Index {
    /// `words`, which drops the tokens that have no letter or digit, or `whitespace` [default: words]
    #[arg(long)]
    pub(crate) split: Option<Split>,
    /// Take each line for a document, and not each file or row
    #[arg(long)]
    pub(crate) lines: bool,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
    /// The field, or the number of the column, of each document's id [default: its number]
    #[arg(long, value_name = "NAME")]
    pub(crate) id: Option<String>,
    #[command(flatten)]
    pub(crate) budget: Budget,
    /// Add to the index, and do not replace it
    #[arg(long)]
    pub(crate) append: bool,
    /// The folder to write
    #[arg(short, value_name = "INDEX")]
    pub(crate) output: PathBuf,
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Count {
    pub(crate) index: PathBuf,
    #[arg(required_unless_present = "each", conflicts_with = "each")]
    pub(crate) phrase: Option<String>,
    /// Count each line or row of this file
    #[arg(long, value_name = "FILE")]
    pub(crate) each: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
}

#[derive(clap::Args)]
pub(crate) struct Find {
    pub(crate) index: PathBuf,
    pub(crate) phrase: String,
    /// How many to print
    #[arg(short = 'n', default_value = "10", value_name = "N")]
    pub(crate) most: NonZeroUsize,
    /// How many tokens to show on either side
    #[arg(long, default_value = "0", value_name = "W")]
    pub(crate) around: usize,
}

#[derive(clap::Args)]
pub(crate) struct Match {
    pub(crate) index: PathBuf,
    #[arg(default_value = "-", value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) corpus: Corpus,
    /// How many tokens a phrase needs to cover them
    #[arg(long = "min", default_value = "13", value_name = "L")]
    pub(crate) least_len: NonZeroUsize,
    /// Print instead the rows in which something is covered
    #[arg(long, conflicts_with = "drop")]
    pub(crate) keep: bool,
    /// Print instead the rows in which nothing is covered
    #[arg(long)]
    pub(crate) drop: bool,
}

#[derive(clap::Args)]
pub(crate) struct Repeats {
    pub(crate) index: PathBuf,
    /// How many tokens in a row have to have stood at an earlier place
    #[arg(long = "min", value_name = "L")]
    pub(crate) window_len: NonZeroUsize,
    #[command(flatten)]
    pub(crate) budget: Budget,
}
