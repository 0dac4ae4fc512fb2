//! Saves an index.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use nextup_io::{Completer, write_atomically};

use crate::cli::{self, Output};

/// Fails unless `path` is new or an index, so that a mistyped `-o` cannot replace a dictionary.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let Some(start) = cli::check_output(path)? else {
        return Ok(());
    };
    ensure!(
        Completer::is_index(&start),
        "{}: expected -o to name a new file or an index to replace, found some other file",
        path.display()
    );
    Ok(())
}

/// Saves the index at `path`, or writes it to `output` if that is `-`. Then tells what is in it.
pub(crate) fn save_index(completer: &Completer, path: &Path, output: &mut Output) -> Result<()> {
    let ranker = completer.ranker();
    if cli::is_standard_stream(path) {
        ranker.write_to(&mut *output)?;
        output.flush()?;
    } else {
        cli::show_progress("saving", || {
            let saved = write_atomically(path, |file| {
                ranker.write_to(file)?;
                // What was copied from an index that has changed must not get a good checksum.
                cli::in_use::check()
            });
            saved.with_context(|| cli::name(path))
        })?;
    }
    cli::tell(completer.summary());
    Ok(())
}
