//! Answers questions about a fair schedule, and blends files, with `min-append-sequence`.

mod arguments;
mod ask;
#[path = "../cli/mod.rs"]
mod cli;
mod mix;
mod order;

use anyhow::{Context, Result};
use nextup_io::sources::{self, Options, Table};

use arguments::{Arguments, Command, Rule};
use ask::Questions;
use order::Order;

fn main() -> std::process::ExitCode {
    cli::run(|arguments: Arguments, output| {
        let (path, rule) = (arguments.command.table(), rule(&arguments));
        let table = cli::show_progress("reading", || read(&arguments, rule))?;
        let questions = || -> Result<_> {
            let order = Order::new(&table, rule).with_context(|| cli::name(path))?;
            Ok(Questions { sources: table.sources(), order })
        };
        match &arguments.command {
            Command::At { positions, .. } => questions()?.at(positions, output),
            Command::List { from, take, step, .. } => {
                questions()?.list(*from, *take, step.get(), output)
            }
            Command::Counts { picks, .. } => questions()?.counts(*picks, output),
            Command::When { name, turn, .. } => questions()?.when(name, *turn, output),
            Command::Mix(options) => mix::mix(&table, options, output),
        }
    })
}

fn rule(arguments: &Arguments) -> Rule {
    if !matches!(arguments.command, Command::Mix(_)) {
        return arguments.method.unwrap_or(Rule::Divisor(Default::default()));
    }
    if let Some(Rule::Divisor(method)) = arguments.method {
        cli::tell(format_args!("warning: mix always blends, so --method {method} plays no part"));
    }
    Rule::Even
}

fn read(arguments: &Arguments, rule: Rule) -> Result<Table> {
    let mut options = Options::new().decimal_mark(arguments.decimal);
    options = if rule == Rule::Even { options.for_blend() } else { options };
    options = arguments.name_column.iter().fold(options, Options::name_column);
    options = arguments.weight_column.iter().fold(options, Options::weight_column);
    let path = arguments.command.table();
    let table = arguments.text.read(path, |input| Ok(sources::read(input, &options)?))?;
    cli::warn_of_table(path, table.warnings());
    Ok(table)
}
