//! Opens stored models.

use std::path::Path;

use anyhow::{Context, Result};
use nextup_io::models::{Counts, Kind, Model, Probabilities};

use crate::cli;

/// Opens a model of any kind. A file may be mapped into memory, and standard input is read.
pub(crate) fn load(path: &Path) -> Result<Model> {
    if cli::is_standard_stream(path) {
        return cli::read_bytes(path, |input| Ok(Model::read(input)?));
    }
    cli::in_use::watch(path)?;
    // SAFETY: Our commands replace a model by renaming, and the manual asks the same of users.
    #[allow(unsafe_code)]
    let opened = unsafe { Model::open(path) };
    let model = opened.with_context(|| cli::name(path))?;
    // Counts are read into memory.
    if model.kind() == Kind::Counts {
        cli::in_use::release()?;
    }
    Ok(model)
}

pub(crate) fn load_counts(path: &Path) -> Result<Counts> {
    let model = load(path)?;
    model.into_counts().with_context(|| cli::name(path))
}

pub(crate) fn load_probabilities(path: &Path) -> Result<Probabilities> {
    let model = load(path)?;
    model.into_probabilities().with_context(|| cli::name(path))
}
