//! The command line of `schedule`. The doc comments of the arguments are its `--help`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use min_append_sequence::Method;
use nextup_io::DecimalMark;
use nextup_io::mix::{Options, Size};

use crate::cli::{self, from_one};

/// Tells whose turn it is, at any step, when the least served always goes next.
///
/// TABLE is a CSV or TSV file with a column of names, and any of `weight` (default 1), `count`
/// (default 0), `cap` (default none) and `standing` (default the count). Positions count new picks
/// from 1. Turns and counts include the starting count. A column `from` means a blend, and gives the
/// position at which a row's weight takes over. For `mix` and `plan`, a column `epochs` caps a source
/// at so many passes, and sets the weights if there are none.
#[derive(clap::Parser)]
#[command(
    name = "schedule",
    after_help = "Example:\n  schedule at examples/data/blend.csv 1 1000000000000"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// `even` for a blend, or a divisor method: sainte-lague (the default without a column `from`),
    /// dhondt, huntington-hill or adams. `mix` and `plan` always blend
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
    /// Blends the rows of the files that the table names, or sequences packed from them
    #[command(after_help = "Example:\n  schedule mix examples/data/mix.csv --take 5 --seed 1")]
    Mix {
        #[command(flatten)]
        mix: Mix,
        /// How many positions to go through from --from on, over all workers [default: until all caps are reached]
        #[arg(long, value_name = "N")]
        take: Option<u64>,
    },
    /// Prints what a mix of N positions would take from each source: its name, its rows or sequences,
    /// its share of the size, and its epochs
    #[command(after_help = "Example:\n  schedule plan examples/data/mix.csv 1000 --by bytes")]
    Plan {
        #[command(flatten)]
        mix: Mix,
        /// How many rows or sequences the run has
        #[arg(value_name = "N")]
        positions: u64,
    },
}

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Mix {
    /// Each name in it is a file, a folder or a pattern, relative to the table. Files may be under gzip
    /// or zstd
    pub(crate) table: PathBuf,
    /// The first position of the whole run
    #[arg(long, default_value = "1", value_parser = from_one, value_name = "P")]
    pub(crate) from: u64,
    /// Shuffle each epoch of each source
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print only the blocks of worker I, counted from 1, of W. A plan is for all of them together
    #[arg(long, default_value = "1/1", value_parser = parse_worker, value_name = "I/W")]
    pub(crate) worker: WorkerChoice,
    /// How many positions a block has
    #[arg(long, default_value = "256", value_name = "B")]
    pub(crate) block: NonZeroU64,
    /// Take the weights as shares of `bytes`, or of a field of JSON that has a number or an array
    #[arg(long, value_name = "bytes|FIELD", conflicts_with = "pack")]
    by: Option<String>,
    /// Where the table has no weights, weigh each source by its size to the power 1/T
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    temperature: Option<f64>,
    /// Print sequences of exactly L token ids. Weights are then shares of tokens
    #[arg(long, value_name = "L", requires = "field")]
    pack: Option<u32>,
    /// The field of JSON that has the token ids to pack
    #[arg(long, value_name = "NAME", requires = "pack")]
    field: Option<String>,
    /// The token that follows each document that is packed
    #[arg(long, value_name = "ID", requires = "pack")]
    end_token: Option<u32>,
    /// Keep what was counted in this file, so that the next run opens only the shards that it prints from
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
}

impl Mix {
    pub(crate) fn options(&self) -> Options {
        let size = match (self.by.as_deref(), self.pack.zip(self.field.clone())) {
            (_, Some((len, field))) => Size::Packed {
                len,
                field,
                end_token: self.end_token,
            },
            (Some("bytes"), None) => Size::Bytes,
            (Some(field), None) => Size::Field(field.to_owned()),
            (None, None) => Size::Rows,
        };
        let options = Options::new().seed(self.seed).size(size);
        options
            .temperature(self.temperature)
            .index(self.index.clone())
    }

    /// Returns the folder that the table's names are relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.table.parent().unwrap_or(Path::new(""))
    }
}

impl Command {
    /// Returns the path of the table, which every command has.
    pub(crate) fn table(&self) -> &Path {
        match self {
            Self::At { table, .. }
            | Self::List { table, .. }
            | Self::Counts { table, .. }
            | Self::When { table, .. } => table,
            Self::Mix { mix, .. } | Self::Plan { mix, .. } => &mix.table,
        }
    }

    /// Returns whether it opens the sources. Those commands always blend.
    pub(crate) fn opens_sources(&self) -> bool {
        matches!(self, Self::Mix { .. } | Self::Plan { .. })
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
