//! Opens an index.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nextup_io::phrases::Index;

use crate::cli;

/// Opens an index, and stops the command if a shard is changed while it runs.
pub(crate) fn open(path: &Path) -> Result<Index> {
    check_is_folder(path)?;
    // SAFETY: Our commands never write over a shard, and the manual asks the same of users.
    #[allow(unsafe_code)]
    let opened = unsafe { Index::open(path) };
    let index = opened.with_context(|| cli::name(path))?;
    for shard in index.shard_paths() {
        cli::in_use::watch(shard)?;
    }
    Ok(index)
}

pub(crate) fn open_checked(path: &Path) -> Result<Index> {
    let index = open(path)?;
    cli::show_progress("checking", || index.check()).with_context(|| cli::name(path))?;
    Ok(index)
}

pub(crate) fn check_is_folder(path: &Path) -> Result<()> {
    ensure!(
        !cli::is_standard_stream(path),
        "expected the name of a folder for an index, found `-`"
    );
    Ok(())
}
