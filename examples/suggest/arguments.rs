//! The commands and their options. The doc comments on fields and commands are what `--help`
//! prints.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use nextup_io::Completer;
use prefix_ranker::{Query, Typos};

use crate::cli::dictionary::{Reading, typos};

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// Completes what is typed from a dictionary, and learns what is picked.
///
/// DICT has one entry a line, with or without a weight; tables, jieba's and Rime's files work too,
/// and so does an index. COL is a heading, or else a number from 1.
#[derive(clap::Parser)]
#[command(
    name = "suggest",
    after_help = "Example:\n  suggest list examples/data/places.tsv sao"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) reading: Reading,
    #[command(flatten)]
    pub(crate) learning: Learning,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Learning")]
pub(crate) struct Learning {
    /// The file of uses, added entries, hidden texts and pins; the commands that change those need
    /// it and create it
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) learned: Option<PathBuf>,
    /// Let a use lose half its worth in so many days
    #[arg(long, global = true, value_name = "DAYS", value_parser = days_as_seconds)]
    pub(crate) half_life: Option<NonZeroU64>,
    /// The time of a use or a question, in seconds since 1970 [default: the clock's]
    #[arg(long, global = true, value_name = "SECONDS")]
    pub(crate) now: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Asking")]
pub(crate) struct Asking {
    /// Only entries with this tag; if repeated, with all of them
    #[arg(long)]
    pub(crate) tag: Vec<String>,
    /// Only entries with at least one of the tags that are given so
    #[arg(long, value_name = "TAG")]
    any_tag: Vec<String>,
    /// Only entries without this tag; may be repeated
    #[arg(long, value_name = "TAG")]
    not_tag: Vec<String>,
    /// How many typos to allow: 0, 1, 2, or auto for more as more is typed
    #[arg(long, default_value = "0", value_name = "T", value_parser = typos)]
    typos: Typos,
    /// Put keys that were typed to their end first
    #[arg(long)]
    whole_first: bool,
    /// Count typos against whole keys, as for "did you mean"
    #[arg(long)]
    whole: bool,
    /// Give each text once
    #[arg(long)]
    distinct: bool,
}

impl Asking {
    /// Returns the query for `key` under these options, at a time in seconds. The key is what
    /// [`Completer::as_key`] made of what was typed.
    pub(crate) fn query<'q>(&'q self, completer: &Completer, key: &'q str, now: u64) -> Query<'q> {
        let mut query = completer.query(key).typos(self.typos).at(now);
        for tag in &self.tag {
            query = query.tag(tag);
        }
        for tag in &self.any_tag {
            query = query.any_tag(tag);
        }
        for tag in &self.not_tag {
            query = query.not_tag(tag);
        }
        if self.whole_first {
            query = query.whole_first();
        }
        if self.whole {
            query = query.whole_only();
        }
        if self.distinct {
            query = query.distinct();
        }
        query
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints the text, weight and uses of the best completions
    #[command(after_help = "Example:\n  suggest list examples/data/places.tsv zurihc --typos 1")]
    List(List),
    /// Prints the number of completions
    #[command(after_help = "Example:\n  suggest count examples/data/places.tsv s")]
    Count(Count),
    /// Prints each tag among the completions and how many have it, most first
    #[command(
        after_help = "Example:\n  suggest facets examples/data/towns.tsv p --weight size --tags country"
    )]
    Facets(Count),
    /// Prints the text at RANK, counted from 1, or the last, and remembers the use
    #[command(after_help = "Example:\n  suggest pick examples/data/places.tsv s 3 \
                      --learned learned.txt")]
    Pick(Pick),
    /// Remembers a use of exactly this text, and adds it if it is new
    #[command(after_help = "Example:\n  suggest use /dev/null ~/src --learned learned.txt")]
    Use {
        dict: PathBuf,
        #[command(flatten)]
        entry: Named,
    },
    /// Adds an entry of your own, or brings a hidden text back
    #[command(
        after_help = "Example:\n  suggest add examples/data/places.tsv 北京 --key beijing \
                      --learned learned.txt"
    )]
    Add(Add),
    /// Puts an entry first whenever exactly TYPED is typed
    #[command(
        after_help = "Example:\n  suggest pin examples/data/places.tsv s Sydney --learned learned.txt"
    )]
    Pin {
        dict: PathBuf,
        typed: String,
        #[command(flatten)]
        entry: Named,
    },
    /// Takes back the pin of TYPED
    #[command(
        after_help = "Example:\n  suggest unpin examples/data/places.tsv s --learned learned.txt"
    )]
    Unpin {
        dict: PathBuf,
        typed: String,
        /// Take it back only if an entry with this text is pinned
        text: Option<String>,
        /// Take it back only if the entry with this id is pinned
        #[arg(long = "entry", value_name = "ID")]
        external_id: Option<String>,
    },
    /// Hides a text under every key
    #[command(
        after_help = "Example:\n  suggest hide examples/data/places.tsv Sydney --learned learned.txt"
    )]
    Hide { dict: PathBuf, text: String },
    /// Writes an index, which every command takes in place of DICT, and opens at once
    #[command(after_help = "Example:\n  suggest index examples/data/places.tsv -o places.index")]
    Index {
        dict: PathBuf,
        /// Where to save it; `-` is standard output
        #[arg(short, value_name = "INDEX")]
        output: PathBuf,
    },
    /// Shows the completions as you type, and prints those that you picked
    #[command(
        after_help = "Example:\n  suggest type examples/data/places.tsv --learned learned.txt"
    )]
    Type {
        dict: PathBuf,
        #[command(flatten)]
        asking: Asking,
    },
}

impl Command {
    /// Returns whether all that it does is to change what was learned, so that it needs
    /// `--learned`.
    pub(crate) fn needs_learned_file(&self) -> bool {
        matches!(
            self,
            Self::Pick(_)
                | Self::Use { .. }
                | Self::Add(_)
                | Self::Pin { .. }
                | Self::Unpin { .. }
                | Self::Hide { .. }
        )
    }
}

#[derive(clap::Args)]
pub(crate) struct List {
    pub(crate) dict: PathBuf,
    pub(crate) prefix: String,
    /// How many to print
    #[arg(short = 'n', default_value = "10", value_name = "N")]
    pub(crate) most: usize,
    /// How many to pass over first
    #[arg(long, default_value = "0", value_name = "S")]
    pub(crate) skip: usize,
    #[command(flatten)]
    pub(crate) asking: Asking,
}

#[derive(clap::Args)]
pub(crate) struct Count {
    pub(crate) dict: PathBuf,
    pub(crate) prefix: String,
    #[command(flatten)]
    pub(crate) asking: Asking,
}

#[derive(clap::Args)]
pub(crate) struct Pick {
    pub(crate) dict: PathBuf,
    pub(crate) prefix: String,
    #[arg(value_parser = rank)]
    pub(crate) rank: usize,
    #[command(flatten)]
    pub(crate) asking: Asking,
}

#[derive(clap::Args)]
pub(crate) struct Add {
    pub(crate) dict: PathBuf,
    #[arg(value_parser = not_blank)]
    pub(crate) text: String,
    /// What to type for it, if not the text
    #[arg(long, value_parser = not_blank)]
    pub(crate) key: Option<String>,
    /// Another key for it; may be repeated
    #[arg(long, value_name = "KEY", value_parser = not_blank)]
    pub(crate) alias: Vec<String>,
    /// A tag for it; may be repeated
    #[arg(long, value_parser = not_blank)]
    pub(crate) tag: Vec<String>,
}

#[derive(clap::Args)]
pub(crate) struct Named {
    #[arg(value_parser = not_blank)]
    pub(crate) text: String,
    /// The id of the entry, where several have the text [default: the heaviest of them]
    #[arg(long = "entry", value_name = "ID")]
    pub(crate) external_id: Option<String>,
}

fn days_as_seconds(text: &str) -> Result<NonZeroU64, &'static str> {
    const EXPECTED: &str = "expected a number of days that is at least a second";
    let days: f64 = text.parse().map_err(|_| EXPECTED)?;

    // The cast makes 0 of a negative number and of NaN, so those are refused too.
    let seconds = (days * SECONDS_IN_A_DAY).round() as u64;
    NonZeroU64::new(seconds).ok_or(EXPECTED)
}

/// Parses a rank that counts from 1, to one that counts from 0.
fn rank(text: &str) -> Result<usize, &'static str> {
    if let Ok(rank) = text.parse::<NonZeroUsize>() {
        return Ok(rank.get() - 1);
    }

    // Any rank past the end means the last completion, even one that is too large to hold.
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    let is_above_zero = text.bytes().any(|byte| byte != b'0');
    if is_number && is_above_zero {
        return Ok(usize::MAX);
    }
    Err("expected a whole number from 1")
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() {
        Err("expected some text")
    } else {
        Ok(text.to_owned())
    }
}
