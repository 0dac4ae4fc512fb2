//! The commands that open the sources: `mix` and `plan`.

use std::io::Write;

use anyhow::{Context, Result};
use min_append_sequence::Worker;
use nextup_io::Escaped;
use nextup_io::mix::{Mixer, Plan};
use nextup_io::sources::Table;

use crate::arguments::{Mix, WorkerChoice};
use crate::cli::{self, Output};

/// Prints one worker's lines of the blend of the files that the table names.
pub(crate) fn print_lines(
    table: &Table,
    mix: &Mix,
    positions: Option<u64>,
    output: &mut Output,
) -> Result<()> {
    let WorkerChoice { index, workers } = mix.worker;
    let worker = Worker::new(index, workers, mix.block).context("expected I/W with I up to W")?;

    let run = mix.from..mix.from.saturating_add(positions.unwrap_or(u64::MAX));
    let open = || Mixer::open(table, mix.folder(), run, &mix.options());
    let mut mixer = cli::show_progress("counting", open).with_context(|| cli::name(&mix.table))?;
    cli::note(&mix.table, mixer.warning());

    mixer.visit_lines(worker, |line| {
        output.write_all(line)?;
        output.write_all(b"\n")?;
        Ok(())
    })
}

pub(crate) fn print_plan(
    table: &Table,
    mix: &Mix,
    positions: u64,
    output: &mut Output,
) -> Result<()> {
    let run = mix.from..mix.from.saturating_add(positions);
    let count = || Plan::new(table, mix.folder(), run, &mix.options());
    let plan = cli::show_progress("counting", count).with_context(|| cli::name(&mix.table))?;
    cli::note(&mix.table, &plan.warning);
    if plan.lines < positions {
        let note = format!(
            "every source is spent after {} of the {positions} positions",
            plan.lines
        );
        cli::note(&mix.table, [note]);
    }

    for (row, planned) in table.sources().iter().zip(&plan.sources) {
        let name = Escaped(&row.name);
        let percent = 100.0 * planned.share;
        writeln!(
            output,
            "{name}\t{}\t{percent:.2}%\t{:.4}",
            planned.lines, planned.epochs
        )?;
    }
    Ok(())
}
