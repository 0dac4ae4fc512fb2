//! The commands about repeated tokens. Each checks the whole index first.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use nextup_io::Escaped;
use nextup_io::phrases::Index;

use crate::arguments::Repeats;
use crate::cli::{self, Output};
use crate::files::open_checked;

pub(crate) fn list(arguments: &Repeats, output: &mut Output) -> Result<()> {
    let index = open_checked(&arguments.index)?;
    let name = || cli::name(&arguments.index);
    let stretches = index.repeats(arguments.window_len.get(), arguments.budget.bytes());
    let mut stretches = stretches.with_context(name)?.peekable();
    cli::show_progress("finding repeats", || _ = stretches.peek());

    while_printing("finding repeats", || {
        for stretch in stretches {
            let stretch = stretch.with_context(name)?;
            let document = Escaped(&stretch.document);
            let position = stretch.positions.start + 1;
            writeln!(
                output,
                "{document}\t{position}\t{}",
                stretch.positions.len()
            )?;
        }
        Ok(())
    })
}

pub(crate) fn dedup(arguments: &Repeats, files: &[PathBuf], output: &mut Output) -> Result<()> {
    let index = open_checked(&arguments.index)?;
    // A pipe can be read only once, so it is compared while it is cut.
    let is_pipe =
        |path: &PathBuf| cli::is_standard_stream(path) || (path.exists() && !path.is_file());
    if !files.iter().any(is_pipe) {
        cli::show_progress("comparing", || compare(&index, files))?;
    }

    let deduplicator = cli::show_progress("finding repeats", || {
        index.deduplicator(arguments.window_len.get(), arguments.budget.bytes())
    });
    let mut deduplicator = deduplicator.with_context(|| cli::name(&arguments.index))?;
    while_printing("cutting", || {
        for path in files {
            let skipped = cli::read_bytes(path, |file| Ok(deduplicator.read(file, &mut *output)?))?;
            cli::note(path, skipped);
        }
        Ok(())
    })?;

    let totals = deduplicator.finish()?;
    output.flush()?;
    let percent = 100.0 * totals.cut_tokens as f64 / totals.tokens.max(1) as f64;
    cli::tell(format_args!(
        "cut {} of {} tokens ({percent:.1}%) and {} bytes; dropped {} document(s)",
        totals.cut_tokens, totals.tokens, totals.cut_bytes, totals.dropped_documents
    ));
    Ok(())
}

/// Fails unless these are the files that were indexed.
fn compare(index: &Index, files: &[PathBuf]) -> Result<()> {
    let mut comparer = index.comparer();
    for path in files {
        cli::read_bytes(path, |file| Ok(comparer.read(file, io::sink())?))?;
    }
    comparer.finish()?;
    Ok(())
}

/// Shows progress, unless the answers go to the terminal too.
fn while_printing(doing: &'static str, work: impl FnOnce() -> Result<()>) -> Result<()> {
    if io::stdout().is_terminal() {
        work()
    } else {
        cli::show_progress(doing, work)
    }
}
