//! Saves models, and checks what that would replace.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use nextup_io::models::{Kind, Model};
use nextup_io::{arpa, write_atomically};

use crate::cli::{self, Output};

/// Fails unless `path` is new, or a model of one of these kinds.
///
/// This guards against two slips. The shell turns `-o *.txt` into an order to replace the first
/// text, and `estimate counts -o counts` would lose the counts, which no estimate can give back.
pub(crate) fn check_replaceable(path: &Path, kinds: &[Kind]) -> Result<()> {
    let Some(start) = cli::check_output(path)? else {
        return Ok(());
    };

    let found = match Kind::of(&start) {
        Some(kind) if kinds.contains(&kind) => return Ok(()),
        Some(kind) => kind.to_string(),
        None => "some other file".to_owned(),
    };
    let expected = match kinds {
        [kind] => kind.to_string(),
        _ => "a model".to_owned(),
    };
    bail!(
        "{}: expected -o to name a new file or {expected} to replace, found {found}",
        path.display()
    )
}

/// Fails unless `path` is new, or an ARPA file.
pub(crate) fn check_arpa_replaceable(path: &Path) -> Result<()> {
    match cli::check_output(path)? {
        Some(start) if !arpa::is_arpa(&start) => bail!(
            "{}: expected -o to name a new file or an ARPA file to replace, found some other file",
            path.display()
        ),
        _ => Ok(()),
    }
}

pub(crate) fn save(model: &Model, path: &Path, output: &mut Output) -> Result<()> {
    save_with(path, output, |file| model.write_to(file))
}

/// Saves at `path` what `write` writes, or passes it to `output` if that is `-`.
pub(crate) fn save_with(
    path: &Path,
    output: &mut Output,
    write: impl FnOnce(&mut dyn Write) -> Result<(), nextup_io::Error>,
) -> Result<()> {
    if cli::is_standard_stream(path) {
        return Ok(write(output)?);
    }
    cli::show_progress("saving", || {
        write_atomically(path, write).with_context(|| cli::name(path))
    })
}
