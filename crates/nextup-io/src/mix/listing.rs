//! Finds the shards of a source: one file, the files under a folder, or those that fit a pattern.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, quote};
use crate::watch::Stamp;

/// A data set's folder often has these beside its shards, and their lines are no rows.
const NO_SHARDS: [&str; 3] = ["README", "LICENSE", "LICENCE"];

#[derive(Clone, Debug)]
pub(super) struct Shard {
    pub(super) path: PathBuf,
    /// Its path from the table's folder, with `/` on any system.
    pub(super) name: Vec<u8>,
    /// How the file was when it was found.
    pub(super) stamp: Stamp,
}

/// Returns the shards of the source `name`, in the order of their names' bytes. There is at least
/// one. The file `index` is never one of several.
pub(super) fn list(folder: &Path, name: &str, index: Option<&Path>) -> Result<Vec<Shard>, Error> {
    let path = folder.join(name);
    let in_source = |error| Error::in_file(&path, error);
    let mut files = Vec::new();
    if !path.exists() && name.contains(['*', '?', '[']) {
        for found in matches_of(folder, name).map_err(in_source)? {
            add_files(&found, &mut files)?;
        }
    } else if path.is_dir() {
        add_files(&path, &mut files)?;
        refuse_notes(&files).map_err(in_source)?;
    } else {
        return Ok(vec![shard_at(path, folder)?]);
    }

    files.retain(|file| index.is_none_or(|index| !are_same_file(file, index)));
    let shards = files.into_iter().map(|file| shard_at(file, folder));
    let mut shards = shards.collect::<Result<Vec<_>, _>>()?;
    shards.sort_by(|one, other| one.name.cmp(&other.name));
    // With `**`, a file may match by itself and through its folder.
    shards.dedup_by(|one, other| one.name == other.name);
    if shards.is_empty() {
        let expected = "a file there whose name begins with neither `.` nor `_`";
        return Err(in_source(Error::unsuitable(expected, "none")));
    }
    Ok(shards)
}

/// Spark leaves such files beside its parts, and writes unfinished parts into such a folder.
fn is_passed_over(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes().first(), Some(b'.' | b'_'))
}

fn matches_of(folder: &Path, name: &str) -> Result<Vec<PathBuf>, Error> {
    let Some(folder_text) = folder.to_str() else {
        return Err(Error::unsuitable(
            "a pattern in a folder whose name is text",
            "another",
        ));
    };
    let pattern = Path::new(&glob::Pattern::escape(folder_text)).join(name);
    let found = glob::glob(&pattern.to_string_lossy()).map_err(|fault| {
        Error::unsuitable(
            "a file, a folder or a pattern",
            format_args!("a fault: {}", fault.msg),
        )
    })?;

    // A name that the table spells out is meant, whatever it begins with.
    let spelt_out = folder.join(name);
    let is_unwanted =
        |part: &OsStr| is_passed_over(part) && !spelt_out.iter().any(|own| own == part);
    let mut paths = Vec::new();
    for path in found {
        let path = path.map_err(io::Error::other)?;
        if !path.iter().any(is_unwanted) {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// Appends a file, or all that are under a folder.
fn add_files(root: &Path, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry.file_name()))
    {
        let entry = entry.map_err(|error| Error::in_file(root, io::Error::other(error)))?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(())
}

fn refuse_notes(files: &[PathBuf]) -> Result<(), Error> {
    for file in files {
        let stem = file.file_stem().unwrap_or_default();
        if NO_SHARDS.iter().any(|name| stem.eq_ignore_ascii_case(name)) {
            let name = quote(&file.file_name().unwrap_or_default().to_string_lossy());
            let found = format!("{name}; name the shards by a pattern, such as `FOLDER/*.jsonl`");
            return Err(Error::unsuitable("only shards in the folder", found));
        }
    }
    Ok(())
}

fn are_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name() && one.canonicalize().ok() == other.canonicalize().ok()
}

fn shard_at(path: PathBuf, folder: &Path) -> Result<Shard, Error> {
    let metadata = fs::metadata(&path).map_err(|error| Error::in_file(&path, error))?;
    if !metadata.is_file() {
        let error = Error::unsuitable("a file, which can be read again", "a pipe or a device");
        return Err(Error::in_file(&path, error));
    }
    let relative = path.strip_prefix(folder).unwrap_or(&path);
    let parts = relative
        .iter()
        .filter(|&part| part != ".")
        .map(OsStr::as_encoded_bytes);
    Ok(Shard {
        name: parts.collect::<Vec<_>>().join(&b'/'),
        stamp: Stamp::from(&metadata),
        path,
    })
}
