//! The command that blends files of lines.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use min_append_sequence::Worker;
use nextup_io::Mixer;
use nextup_io::sources::Table;

use crate::arguments::{Mix, WorkerChoice};
use crate::cli::{self, Output};

/// Prints one worker's lines of the blend of the files that the table names.
pub(crate) fn print_lines(table: &Table, options: &Mix, output: &mut Output) -> Result<()> {
    let WorkerChoice { index, workers } = options.worker;
    let worker =
        Worker::new(index, workers, options.block).context("expected I/W with I up to W")?;

    let run_end = match options.take {
        Some(positions) => options.from.saturating_add(positions),
        None => u64::MAX,
    };
    let run = options.from..run_end;

    let folder = options.table.parent().unwrap_or(Path::new(""));
    let mut mixer =
        cli::show_progress("indexing", || Mixer::open(table, folder, run, options.seed))
            .with_context(|| cli::name(&options.table))?;
    cli::note(&options.table, mixer.warning());

    mixer.visit_lines(worker, |line| {
        output.write_all(line)?;
        output.write_all(b"\n")?;
        Ok(())
    })
}
