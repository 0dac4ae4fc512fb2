//! Guards against losing a file, and against taking one file for another.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf, absolute};

use pyo3::prelude::*;

use crate::errors::{OrRaise, value_error};

/// So many first bytes show what kind of file it is.
const START_LEN: u64 = 4096;

/// Fails unless `path` can be written, and is new or of the `kind` that would be written there. So a
/// slip cannot replace a corpus or a dictionary.
pub(crate) fn check_replaceable(
    path: &Path,
    kind: &str,
    is_of_kind: impl FnOnce(&[u8]) -> bool,
) -> PyResult<()> {
    nextup_io::check_writable(path).or_raise_in(path)?;
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    let file = File::open(path).or_raise_in(path)?;
    file.take(START_LEN)
        .read_to_end(&mut start)
        .or_raise_in(path)?;
    if start.is_empty() || is_of_kind(&start) {
        return Ok(());
    }
    let name = path.display();
    Err(value_error(format!(
        "{name}: expected a new file or {kind} to replace, found some other file"
    )))
}

/// Fails if plain text at `output` would replace one of its `inputs`, or belie its name.
pub(crate) fn check_text_output(output: &Path, inputs: &[PathBuf]) -> PyResult<()> {
    nextup_io::check_writable(output).or_raise_in(output)?;
    let name = output.display();
    if let Ok(existing) = output.canonicalize()
        && inputs
            .iter()
            .any(|input| input.canonicalize().is_ok_and(|input| input == existing))
    {
        return Err(value_error(format!(
            "{name}: expected an output that is none of the inputs"
        )));
    }
    if output
        .extension()
        .is_some_and(|extension| extension == "gz" || extension == "zst")
    {
        return Err(value_error(format!(
            "{name}: expected the name of a plain file, since the output is not compressed"
        )));
    }
    Ok(())
}

/// The file that something was opened from, by which it is pickled.
pub(crate) struct Origin {
    pub(crate) path: PathBuf,
    /// Unlike its time, this holds for a copy on another machine.
    pub(crate) size: u64,
}

impl Origin {
    pub(crate) fn of(path: &Path) -> PyResult<Self> {
        Ok(Self {
            path: absolute(path)?,
            size: path.metadata().or_raise_in(path)?.len(),
        })
    }
}

/// A worker that opened what has replaced a pickled model would silently disagree with its driver.
pub(crate) fn check_unchanged(path: &Path, pickled_size: u64, size: u64) -> PyResult<()> {
    if size == pickled_size {
        return Ok(());
    }
    let name = path.display();
    Err(value_error(format!(
        "{name}: expected what was pickled, found that it has changed since it was opened"
    )))
}
