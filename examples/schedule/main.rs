//! Answers questions about a fair schedule with `min-append-sequence`.

#[path = "../cli/mod.rs"]
mod cli;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use cli::{NoAnswer, Output, from_one};
use min_append_sequence::{Method, Schedule, Source};
use nextup_io::{DecimalMark, Escaped, sources};

/// Tells whose turn it is, at any step, when the least served always goes next.
///
/// TABLE is a CSV or TSV file with a header: `name`, and any of `weight` (default 1), `count`
/// (default 0) and `cap` (default none). Positions count new picks from 1. Turns and counts include
/// the starting count.
#[derive(clap::Parser)]
#[command(
    name = "schedule",
    after_help = "Example:\n  schedule at examples/data/blend.csv 1 1000000000000"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The divisor method: sainte-lague, dhondt, huntington-hill or adams
    #[arg(long, global = true, default_value_t)]
    method: Method,
    /// The column of names, if not `name`
    #[arg(long = "name", global = true, value_name = "COLUMN")]
    name_column: Option<String>,
    /// The column of weights, if not `weight`
    #[arg(long = "weight", global = true, value_name = "COLUMN")]
    weight_column: Option<String>,
    /// The decimal mark, `.` or `,`, where a column does not show it
    #[arg(long, global = true, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    #[command(flatten)]
    text: cli::Text,
}

#[derive(clap::Subcommand)]
enum Command {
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
}

fn main() -> std::process::ExitCode {
    cli::run(|arguments: Arguments, output| {
        let table = cli::show_progress("reading", || Table::read(&arguments))?;
        match arguments.command {
            Command::At { positions, .. } => table.at(&positions, output),
            Command::List { from, take, step, .. } => table.list(from, take, step.get(), output),
            Command::Counts { picks, .. } => table.counts(picks, output),
            Command::When { name, turn, .. } => table.when(&name, turn, output),
        }
    })
}

struct Table {
    names: Vec<String>,
    schedule: Schedule,
}

impl Table {
    fn read(arguments: &Arguments) -> Result<Self> {
        let (Command::At { table: path, .. }
        | Command::List { table: path, .. }
        | Command::Counts { table: path, .. }
        | Command::When { table: path, .. }) = &arguments.command;
        let mut options = sources::Options::new().decimal_mark(arguments.decimal);
        options = arguments.name_column.iter().fold(options, sources::Options::name_column);
        options = arguments.weight_column.iter().fold(options, sources::Options::weight_column);
        arguments.text.read(path, |input| {
            let table = sources::read(input, &options)?;
            cli::warn(path, table.warnings());
            let sources = table
                .sources()
                .iter()
                .map(|row| Source::new(row.weight).with_count(row.count).with_cap(row.cap));
            let schedule = Schedule::new(sources, arguments.method)?;
            Ok(Self {
                names: table.sources().iter().map(|row| row.name.clone()).collect(),
                schedule,
            })
        })
    }

    fn name(&self, source: usize) -> Escaped<'_> {
        Escaped(&self.names[source])
    }

    fn past_the_end(&self) -> NoAnswer {
        NoAnswer(format!(
            "the schedule ends after {} picks",
            self.schedule.total_picks().unwrap_or_default()
        ))
    }

    fn at(&self, positions: &[u64], output: &mut Output) -> Result<()> {
        let picks: Option<Vec<_>> = self.schedule.get_many(positions)?.into_iter().collect();
        for pick in picks.ok_or_else(|| self.past_the_end())? {
            writeln!(output, "{}\t{}", self.name(pick.source), pick.turn + 1)?;
        }
        Ok(())
    }

    fn list(&self, from: u64, take: usize, step: usize, output: &mut Output) -> Result<()> {
        // An overflow has to be reported before anything is printed.
        let wanted = u128::from(from) + take.saturating_sub(1) as u128 * step as u128;
        let last =
            self.schedule.total_picks().map_or(wanted, |total| wanted.min(total.saturating_sub(1)));
        self.schedule.get(last.min((u64::MAX - 1).into()) as u64)?;
        for pick in self
            .schedule
            .picks(from)
            .step_by(step)
            .take(take)
            .take_while(|pick| pick.position < u64::MAX)
        {
            writeln!(
                output,
                "{}\t{}\t{}",
                pick.position + 1,
                self.name(pick.source),
                pick.turn + 1
            )?;
        }
        Ok(())
    }

    fn counts(&self, picks: u64, output: &mut Output) -> Result<()> {
        let counts = self.schedule.counts_after(picks)?.ok_or_else(|| self.past_the_end())?;
        if let Some(tie) = self.schedule.tie_after(picks)? {
            let (winners, losers) = (self.some_names(&tie.winners), self.some_names(&tie.losers));
            cli::tell(format_args!(
                "warning: a tie was decided by the table's order: {winners} got a turn, and {losers} went without"
            ));
        }
        for (source, count) in counts.into_iter().enumerate() {
            writeln!(output, "{}\t{count}", self.name(source))?;
        }
        Ok(())
    }

    fn some_names(&self, sources: &[usize]) -> String {
        let (shown, others) = sources.split_at(sources.len().min(10));
        let shown: Vec<&str> = shown.iter().map(|&source| self.names[source].as_str()).collect();
        shown.join(", ")
            + &if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) }
    }

    fn when(&self, name: &str, turn: u64, output: &mut Output) -> Result<()> {
        let Some(source) = self.names.iter().position(|known| known == name) else {
            let known: Vec<usize> = (0..self.names.len()).collect();
            bail!("expected a name from the table ({}), found `{name}`", self.some_names(&known));
        };
        let never = || {
            NoAnswer(format!(
                "turn {} of `{name}` is never picked: it is within its count, past its cap, or its weight is 0",
                turn + 1
            ))
        };
        let position = self.schedule.position_of(source, turn)?.ok_or_else(never)?;
        Ok(writeln!(
            output,
            "{}",
            position.checked_add(1).context("the position of that turn overflows 64 bits")?
        )?)
    }
}
