//! Answers questions about a fair schedule, and blends files, with `min-append-sequence`.

mod arguments;
mod ask;
#[path = "../cli/mod.rs"]
mod cli;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use min_append_sequence::Worker;
use nextup_io::sources::{self, Options, Table};
use nextup_io::{Error, Mixer, Order, Warning};

use arguments::{Arguments, Command, Mix, Rule};
use ask::Questions;
use cli::Output;

fn main() -> std::process::ExitCode {
    cli::run(|arguments: Arguments, output| {
        let path = arguments.command.table();
        let table = cli::show_progress("reading", || read(&arguments))?;
        let questions = || -> Result<_> {
            let (order, note) = order(&table, arguments.method).with_context(|| cli::name(path))?;
            cli::note(path, note);
            Ok(Questions {
                sources: table.sources(),
                order,
            })
        };
        match &arguments.command {
            Command::At { positions, .. } => questions()?.at(positions, output),
            Command::List {
                from, take, step, ..
            } => questions()?.list(*from, *take, step.get(), output),
            Command::Counts { picks, .. } => questions()?.counts(*picks, output),
            Command::When { name, turn, .. } => questions()?.when(name, *turn, output),
            Command::Mix(options) => {
                if let Some(Rule::Divisor(method)) = arguments.method {
                    cli::tell(format_args!("note: mix always blends, and not by {method}"));
                }
                mix(&table, options, output)
            }
        }
    })
}

fn read(arguments: &Arguments) -> Result<Table> {
    let mut options = Options::new().decimal_mark(arguments.decimal);
    if arguments.method == Some(Rule::Even) || matches!(arguments.command, Command::Mix(_)) {
        options = options.for_blend();
    }
    if let Some(column) = &arguments.name_column {
        options = options.name_column(column);
    }
    if let Some(column) = &arguments.weight_column {
        options = options.weight_column(column);
    }
    let path = arguments.command.table();
    let table = arguments
        .text
        .read(path, |input| Ok(sources::read(input, &options)?))?;
    cli::note(path, table.warnings());
    Ok(table)
}

fn order(table: &Table, rule: Option<Rule>) -> Result<(Order, Option<Warning>), Error> {
    match rule {
        None => Order::of(table),
        Some(Rule::Divisor(method)) => Ok((Order::Schedule(table.schedule(method)?), None)),
        Some(Rule::Even) => table
            .blend()
            .map(|(blend, note)| (Order::Blend(blend), note)),
    }
}

fn mix(table: &Table, options: &Mix, output: &mut Output) -> Result<()> {
    let (index, workers) = options.worker;
    let worker =
        Worker::new(index, workers, options.block).context("expected I/W with I up to W")?;
    let folder = options.table.parent().unwrap_or(Path::new(""));
    let run = options.from
        ..options
            .from
            .saturating_add(options.take.unwrap_or(u64::MAX));
    let mut mixer =
        cli::show_progress("indexing", || Mixer::open(table, folder, run, options.seed))
            .with_context(|| cli::name(&options.table))?;
    cli::note(&options.table, mixer.warning());
    mixer.visit_lines(worker, |line| {
        output.write_all(line)?;
        Ok(output.write_all(b"\n")?)
    })
}
