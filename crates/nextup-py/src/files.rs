//! Guards against losing a file, and against taking one file for another.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf, absolute};

use pyo3::prelude::*;

use crate::errors::{OrRaise, value_error};

/// So many bytes at either end of a file go into its fingerprint.
const END_LEN: u64 = 4096;

/// Fails unless `path` can be written, and is new or of the `kind` that would be written there. So a
/// slip cannot replace a corpus or a dictionary.
pub(crate) fn check_replaceable(
    path: &Path,
    kind: &str,
    is_of_kind: impl FnOnce(&[u8]) -> bool,
) -> PyResult<()> {
    let start = nextup_io::start_of_replaced(path).or_raise_in(path)?;
    if start.is_none_or(|start| is_of_kind(&start)) {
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

/// The file or folder that something was opened from, by which it is pickled, as a dictionary.
#[derive(Clone, FromPyObject, IntoPyObjectRef)]
#[pyo3(from_item_all)]
pub(crate) struct Origin {
    pub(crate) path: PathBuf,
    /// Unlike the time of a file, this holds for a copy on another machine.
    fingerprint: u64,
}

impl Origin {
    pub(crate) fn of(file: &Path) -> PyResult<Self> {
        Self::of_files(file, &[file])
    }

    /// `files` are those that hold what is at `path`.
    pub(crate) fn of_files(path: &Path, files: &[impl AsRef<Path>]) -> PyResult<Self> {
        let mut hasher = DefaultHasher::new();
        for file in files {
            hash_ends(file.as_ref(), &mut hasher).or_raise_in(file.as_ref())?;
        }
        Ok(Self {
            path: absolute(path)?,
            fingerprint: hasher.finish(),
        })
    }

    /// A worker that opened what has replaced a pickled model would silently disagree with its driver.
    pub(crate) fn check_unchanged(&self, now: &Self) -> PyResult<()> {
        if self.fingerprint == now.fingerprint {
            return Ok(());
        }
        let name = self.path.display();
        Err(value_error(format!(
            "{name}: expected what was pickled, found that it has changed since it was opened"
        )))
    }
}

/// Hashes a file's size and its two ends. Each of our stored forms has its checksum there.
fn hash_ends(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    // A pipe can be read only once.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Ok(());
    }
    metadata.len().hash(hasher);
    let mut file = File::open(path)?;
    for start in [0, metadata.len().saturating_sub(END_LEN)] {
        let mut end = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.by_ref().take(END_LEN).read_to_end(&mut end)?;
        end.hash(hasher);
    }
    Ok(())
}
