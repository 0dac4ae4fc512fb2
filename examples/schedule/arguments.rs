//! The command line of `schedule`. The doc comments of the arguments are its `--help`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use min_append_sequence::Method;
use nextup_io::DecimalMark;

use crate::cli::{self, from_one};

/// Tells whose turn it is, at any step, when the least served always goes next.
///
/// TABLE is a CSV or TSV file with a column of names, and any of `weight` (default 1), `count`
/// (default 0), `cap` (default none) and `standing` (default the count). Positions count new picks
/// from 1. Turns and counts include the starting count. A column `from` means a blend, and gives the
/// position at which a row's weight takes over.
#[derive(clap::Parser)]
#[command(
    name = "schedule",
    after_help = "Example:\n  schedule at examples/data/blend.csv 1 1000000000000"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// `even` for a blend, or a divisor method: sainte-lague (the default without a column `from`),
    /// dhondt, huntington-hill or adams. `mix` always blends
    #[arg(long, global = true, value_parser = parse_rule)]
    pub(crate) method: Option<Rule>,
    /// The column of names, if not `name`: a heading, or else a number from 1
    #[arg(long = "name", global = true, value_name = "COL")]
    pub(crate) name_column: Option<String>,
    /// The column of weights, if not `weight`; with `none` they are all 1
    #[arg(long = "weight", global = true, value_name = "COL")]
    pub(crate) weight_column: Option<String>,
    /// The decimal mark, `.` or `,`, where a column does not show it
    #[arg(long, global = true, value_name = "MARK")]
    pub(crate) decimal: Option<DecimalMark>,
    #[command(flatten)]
    pub(crate) text: cli::Text,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints the name and turn at each position
    #[command(after_help = "Example:\n  schedule at examples/data/blend.csv 1 1000000000000")]
    At {
        table: PathBuf,
        #[arg(required = true, value_parser = from_one, value_name = "POSITION")]
        positions: Vec<u64>,
    },
    /// Prints the position, name and turn of successive picks
    #[command(
        after_help = "Example:\n  schedule list examples/data/blend.csv --from 3 --step 8 --take 5"
    )]
    List {
        table: PathBuf,
        /// The first position
        #[arg(long, default_value = "1", value_parser = from_one, value_name = "P")]
        from: u64,
        /// How many picks to print
        #[arg(long, default_value = "20", value_name = "N")]
        take: usize,
        /// Print every S-th pick
        #[arg(long, default_value = "1", value_name = "S")]
        step: NonZeroUsize,
    },
    /// Prints each name and its count after N picks
    #[command(after_help = "Example:\n  schedule counts examples/data/blend.csv 1000000")]
    Counts {
        table: PathBuf,
        #[arg(value_name = "N")]
        picks: u64,
    },
    /// Prints the position at which a source takes a turn
    #[command(after_help = "Example:\n  schedule when examples/data/blend.csv books 1000")]
    When {
        table: PathBuf,
        name: String,
        #[arg(value_parser = from_one)]
        turn: u64,
    },
    /// Blends files of lines, which the table names
    #[command(after_help = "Example:\n  schedule mix examples/data/mix.csv --take 5 --seed 1")]
    Mix(Mix),
}

#[derive(clap::Args)]
pub(crate) struct Mix {
    /// Each name in it is a file, relative to the table
    pub(crate) table: PathBuf,
    /// The first position of the whole run
    #[arg(long, default_value = "1", value_parser = from_one, value_name = "P")]
    pub(crate) from: u64,
    /// How many positions the whole run has [default: until all caps are reached]
    #[arg(long, value_name = "N")]
    pub(crate) take: Option<u64>,
    /// Shuffle each epoch of each file
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<u64>,
    /// Print only the blocks of worker I, counted from 1, of W
    #[arg(long, default_value = "1/1", value_parser = parse_worker, value_name = "I/W")]
    pub(crate) worker: WorkerChoice,
    /// How many positions a block has
    #[arg(long, default_value = "256", value_name = "B")]
    pub(crate) block: NonZeroU64,
}

impl Command {
    /// Returns the path of the table, which every command has.
    pub(crate) fn table(&self) -> &Path {
        match self {
            Self::At { table, .. }
            | Self::List { table, .. }
            | Self::Counts { table, .. }
            | Self::When { table, .. }
            | Self::Mix(Mix { table, .. }) => table,
        }
    }
}

/// What `--method` chooses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rule {
    /// A schedule by this method.
    Divisor(Method),
    /// A blend.
    Even,
}

fn parse_rule(name: &str) -> Result<Rule, &'static str> {
    if name == "even" {
        return Ok(Rule::Even);
    }
    match name.parse() {
        Ok(method) => Ok(Rule::Divisor(method)),
        Err(_) => Err("expected even, sainte-lague, dhondt, huntington-hill or adams"),
    }
}

/// What `--worker` chooses.
#[derive(Clone, Copy)]
pub(crate) struct WorkerChoice {
    /// Counts from 0, and is below `workers`.
    pub(crate) index: u64,
    pub(crate) workers: u64,
}

fn parse_worker(text: &str) -> Result<WorkerChoice, &'static str> {
    if let Some((number, workers)) = text.split_once('/')
        && let Ok(index) = from_one(number)
        && let Ok(workers) = workers.parse()
        && index < workers
    {
        return Ok(WorkerChoice { index, workers });
    }
    Err("expected I/W with I from 1 to W, such as 3/8")
}
