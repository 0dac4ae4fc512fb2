//! Finds the shards of a source: one file, the files under a folder, or those that fit a pattern.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, quote};
use crate::watch::Stamp;

/// A data set's folder often has these beside its shards, and their lines are no rows.
const NO_SHARDS: [&str; 5] = ["README", "LICENSE", "LICENCE", "MD5SUMS", "SHA256SUMS"];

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
    // A shard has the same name however the table's own path was spelt.
    let base = if Path::new(name).is_absolute() {
        Path::new("")
    } else {
        folder
    };
    let is_pattern = !path.exists() && name.contains(['*', '?', '[']);
    let mut files = Vec::new();
    if is_pattern {
        for found in matches_of(folder, name).map_err(in_source)? {
            add_files(&found, &mut files)?;
        }
    } else if path.is_dir() {
        add_files(&path, &mut files)?;
    } else {
        return Ok(vec![shard_at(path, base)?]);
    }

    files.retain(|file| index.is_none_or(|index| !are_same_file(file, index)));
    let takes_any_name = !is_pattern || path.ends_with("*") || path.ends_with("**");
    if takes_any_name {
        refuse_side_files(&files).map_err(in_source)?;
    }
    refuse_twins(&files).map_err(in_source)?;

    let shards = files.into_iter().map(|file| shard_at(file, base));
    let mut shards = shards.collect::<Result<Vec<_>, _>>()?;
    shards.sort_by(|one, other| one.name.cmp(&other.name));
    // With `**`, a file may match by itself and through its folder.
    shards.dedup_by(|one, other| one.name == other.name);
    if shards.is_empty() {
        let expected = if is_pattern {
            "a file that fits the pattern"
        } else {
            "a file in the folder"
        };
        let found = "none; names that begin with `.` or `_` are passed over";
        return Err(in_source(Error::unsuitable(expected, found)));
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

/// Refuses what is known to be no shard, and files of two kinds, such as `.jsonl` and `.json`.
fn refuse_side_files(files: &[PathBuf]) -> Result<(), Error> {
    let refusal = |what: String| {
        let found = format!("{what}; name the shards by a pattern, such as `FOLDER/*.jsonl`");
        Err(Error::unsuitable("only shards in the folder", found))
    };
    for file in files {
        let stem = file.file_stem().unwrap_or_default();
        if NO_SHARDS.iter().any(|name| stem.eq_ignore_ascii_case(name)) {
            return refusal(quoted_name(file));
        }
    }
    for (one, other) in files.iter().zip(files.iter().skip(1)) {
        if kind_of(one) != kind_of(other) {
            let one = quoted_name(one);
            let other = quoted_name(other);
            return refusal(format!("files of two kinds, {one} and {other}"));
        }
    }
    Ok(())
}

/// `zstd` leaves a file beside its packed copy, and the rows of both would come twice in an epoch.
fn refuse_twins(files: &[PathBuf]) -> Result<(), Error> {
    let mut seen = BTreeMap::new();
    for file in files {
        if let Some(twin) = seen.insert(unpacked_path(file), file)
            && twin != file
        {
            let found = format!("{} beside {}", quoted_name(file), quoted_name(twin));
            return Err(Error::unsuitable("each shard once", found));
        }
    }
    Ok(())
}

fn unpacked_path(file: &Path) -> PathBuf {
    match file.extension().and_then(OsStr::to_str) {
        Some("gz" | "zst" | "zstd") => file.with_extension(""),
        _ => file.to_owned(),
    }
}

/// Returns the extension of the unpacked file. One with a digit, as in `web.001`, only numbers it.
fn kind_of(file: &Path) -> Option<String> {
    let extension = unpacked_path(file).extension()?.to_str()?.to_lowercase();
    extension
        .chars()
        .all(char::is_alphabetic)
        .then_some(extension)
}

fn quoted_name(file: &Path) -> String {
    quote(&file.file_name().unwrap_or_default().to_string_lossy())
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
    let parts = relative.iter().filter(|&part| part != ".").map(|part| {
        if part == "/" {
            b""
        } else {
            part.as_encoded_bytes()
        }
    });
    Ok(Shard {
        name: parts.collect::<Vec<_>>().join(&b'/'),
        stamp: Stamp::from(&metadata),
        path,
    })
}
