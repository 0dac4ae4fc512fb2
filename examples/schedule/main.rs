//! Answers questions about a fair schedule, and blends files, with `min-append-sequence`.

mod arguments;
mod ask;
#[path = "../cli/mod.rs"]
mod cli;
mod mix;

use anyhow::Result;
use nextup_io::sources::{self, Options, Table};

use arguments::{Arguments, Command, Rule};
use ask::Questions;
use cli::Output;

fn main() -> std::process::ExitCode {
    cli::run(answer)
}

fn answer(arguments: Arguments, output: &mut Output) -> Result<()> {
    let table = cli::show_progress("reading", || read_table(&arguments))?;
    if arguments.command.opens_sources()
        && let Some(Rule::Divisor(method)) = arguments.method
    {
        cli::tell(format_args!("note: mix always blends, and not by {method}"));
    }
    // `mix` and `plan` build a blend of their own, so only the other commands call this.
    let questions = || Questions::new(&table, arguments.command.table(), arguments.method);

    match &arguments.command {
        Command::At { positions, .. } => questions()?.at(positions, output),
        Command::List {
            from, take, step, ..
        } => questions()?.list(*from, *take, step.get(), output),
        Command::Counts { picks, .. } => questions()?.counts(*picks, output),
        Command::When { name, turn, .. } => questions()?.when(name, *turn, output),
        Command::Mix { mix, take } => mix::print_lines(&table, mix, *take, output),
        Command::Plan { mix, positions } => mix::print_plan(&table, mix, *positions, output),
    }
}

/// Reads the table of sources, and passes on the reader's notes.
fn read_table(arguments: &Arguments) -> Result<Table> {
    let mut options = Options::new().decimal_mark(arguments.decimal);
    let is_blend = arguments.method == Some(Rule::Even) || arguments.command.opens_sources();
    if is_blend {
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
