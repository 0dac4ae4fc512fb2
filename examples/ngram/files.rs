//! Opens and saves the two kinds of stored model.

use std::path::Path;

use anyhow::{Context, Result, bail};
use nextup_io::models::{Counts, Kind, Model, Probabilities};
use nextup_io::write_atomically;

use crate::cli::{self, Output};

pub(crate) fn load(path: &Path) -> Result<Model> {
    if cli::is_standard_stream(path) {
        return cli::read_bytes(path, |input| Ok(Model::read(input)?));
    }
    // SAFETY: Our commands replace a model by renaming, and the manual asks the same of users.
    #[allow(unsafe_code)]
    let opened = unsafe { Model::open(path) };
    opened.with_context(|| cli::name(path))
}

pub(crate) fn load_counts(path: &Path) -> Result<Counts> {
    load(path)?.into_counts().with_context(|| cli::name(path))
}

pub(crate) fn load_probabilities(path: &Path) -> Result<Probabilities> {
    load(path)?
        .into_probabilities()
        .with_context(|| cli::name(path))
}

/// Fails unless `path` is new, or a model of one of these kinds. `-o *.txt` must not cost anyone
/// their first text, nor an estimate the counts that it came from.
pub(crate) fn check_replaceable(path: &Path, kinds: &[Kind]) -> Result<()> {
    if !cli::check_output(path)? {
        return Ok(());
    }
    let found = match Kind::of(&cli::start_of(path)?) {
        Some(kind) if kinds.contains(&kind) => return Ok(()),
        Some(kind) => kind.to_string(),
        None => "some other file".to_owned(),
    };
    let expected = if let [kind] = kinds {
        kind.to_string()
    } else {
        "a model".to_owned()
    };
    bail!(
        "{}: expected -o to name a new file or {expected} to replace, found {found}",
        path.display()
    )
}

pub(crate) fn save(model: &Model, path: &Path, output: &mut Output) -> Result<()> {
    if cli::is_standard_stream(path) {
        return Ok(model.write_to(output)?);
    }
    let write = || write_atomically(path, |file| model.write_to(file));
    cli::show_progress("saving", write).with_context(|| cli::name(path))
}
