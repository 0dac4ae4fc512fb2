//! Guards against losing a file, and against taking one file for another.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf, absolute};

use nextup_io::arpa;
use nextup_io::models::Kind;
use pyo3::prelude::*;

use crate::errors::{OrRaise, value_error};

/// Each of our stored forms ends in its checksum, which takes no more bytes than this.
const CHECKSUM_LEN: u64 = 8;
/// So many bytes of a file are hashed at a time.
const BLOCK_LEN: u64 = 1 << 20;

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

/// Fails if plain text at `output` would replace one of its `inputs` or a model, or belie its name.
pub(crate) fn check_text_output(output: &Path, inputs: &[PathBuf]) -> PyResult<()> {
    check_replaceable(output, "a text", |start| {
        !start.contains(&0) && !arpa::is_arpa(start)
    })?;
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
    fingerprint: u32,
}

impl Origin {
    /// For a path whose `files` are all stored forms of ours. It reads only their checksums.
    pub(crate) fn of_stored(path: &Path, files: &[impl AsRef<Path>]) -> PyResult<Self> {
        let mut hasher = crc32fast::Hasher::new();
        for file in files {
            hash_checksum(file.as_ref(), &mut hasher).or_raise_in(file.as_ref())?;
        }
        Self::new(path, hasher)
    }

    /// For a model of any kind. One of another toolkit's has no checksum, and is read whole.
    pub(crate) fn of_model(path: &Path) -> PyResult<Self> {
        let mut hasher = crc32fast::Hasher::new();
        hash_model(path, &mut hasher).or_raise_in(path)?;
        Self::new(path, hasher)
    }

    fn new(path: &Path, hasher: crc32fast::Hasher) -> PyResult<Self> {
        Ok(Self {
            path: absolute(path)?,
            fingerprint: hasher.finalize(),
        })
    }

    /// A worker that opened what has replaced a pickled model would silently disagree with its driver.
    pub(crate) fn check_unchanged(&self, reopened: Option<&Self>) -> PyResult<()> {
        if reopened.is_some_and(|reopened| reopened.fingerprint == self.fingerprint) {
            return Ok(());
        }
        let name = self.path.display();
        Err(value_error(format!(
            "{name}: expected what was pickled, found that it has changed since it was opened"
        )))
    }
}

fn hash_checksum(path: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    let mut file = File::open(path)?;
    let len = file.metadata()?.len();
    let mut checksum = Vec::new();
    file.seek(SeekFrom::Start(len.saturating_sub(CHECKSUM_LEN)))?;
    file.read_to_end(&mut checksum)?;
    hasher.update(&checksum);
    hasher.update(&len.to_le_bytes());
    Ok(())
}

fn hash_model(path: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    // A pipe can be read only once.
    if !path.is_file() {
        return Ok(());
    }
    let mut file = File::open(path)?;
    let mut block = Vec::new();
    file.by_ref().take(BLOCK_LEN).read_to_end(&mut block)?;
    if matches!(Kind::of(&block), Some(Kind::Counts | Kind::Probabilities)) {
        return hash_checksum(path, hasher);
    }
    while !block.is_empty() {
        hasher.update(&block);
        block.clear();
        file.by_ref().take(BLOCK_LEN).read_to_end(&mut block)?;
    }
    Ok(())
}
