//! The folder of an index: shards, and a manifest that lists them.
//!
//! A shard is never changed. A writer adds its shards under new names, replaces the manifest all at
//! once, and only then removes the shards that it no longer lists. So a kill leaves the old index or
//! the new one, and perhaps some shards that the next writer removes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, quote};
use crate::store::lock;
use crate::table::cells::filled_lines;
use crate::text::whole::{TABLE, read_text};
use crate::write_atomically;

const MANIFEST: &str = "manifest";
const LOCK: &str = "lock";
const MAGIC: &str = "nextup-phrases";
const VERSION: u64 = 1;
const END: &str = "end";

/// A row of the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ShardFile {
    number: u64,
    pub(super) len: u64,
}

impl ShardFile {
    pub(super) fn path_in(self, folder: &Path) -> PathBuf {
        folder.join(name_of(self.number))
    }
}

fn name_of(number: u64) -> String {
    format!("{number:06}.shard")
}

fn number_of(name: &str) -> Option<u64> {
    let number: u32 = name.strip_suffix(".shard")?.parse().ok()?;
    (name == name_of(number.into())).then_some(number.into())
}

/// Returns the shards of the index in a folder, of which there is at least one.
pub(super) fn read_manifest(folder: &Path) -> Result<Vec<ShardFile>, Error> {
    const EXPECTED: &str = "the folder of a phrase index";
    if !folder.metadata()?.is_dir() {
        return Err(Error::unsuitable(EXPECTED, "a file"));
    }
    let path = folder.join(MANIFEST);
    let file = match File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(Error::unsuitable(EXPECTED, "a folder with no manifest"));
        }
        file => file?,
    };
    let shards = read_text(file, TABLE).and_then(|text| parse_manifest(&text));
    shards.map_err(|error| Error::in_file(Path::new(MANIFEST), error))
}

fn parse_manifest(text: &str) -> Result<Vec<ShardFile>, Error> {
    let mut lines = filled_lines(text);
    let (mut line, first) = lines.next().unwrap_or((1, ""));
    match first.strip_prefix(MAGIC).map(|rest| rest.trim().parse()) {
        Some(Ok(VERSION)) => {}
        Some(Ok(version @ 1..)) => return Err(Error::NewerVersion { line, version }),
        _ => {
            return Err(Error::unexpected(
                line,
                format!("`{MAGIC} {VERSION}`"),
                first,
            ));
        }
    }

    let mut shards = Vec::new();
    for (number, row) in lines {
        line = number;
        if row == END && !shards.is_empty() {
            return Ok(shards);
        }
        let expected = "the name of a shard, a tab and its size";
        shards.push(parse_row(row).ok_or_else(|| Error::unexpected(line, expected, row))?);
    }
    Err(Error::cut_off(line, "the last line, `end`"))
}

fn parse_row(row: &str) -> Option<ShardFile> {
    let (name, len) = row.split_once('\t')?;
    Some(ShardFile {
        number: number_of(name)?,
        len: len.parse().ok()?,
    })
}

/// The next state of a folder. No other writer can begin while it lives, and dropping it without
/// [`Self::commit`] takes back what it has written.
#[derive(Debug)]
pub(super) struct Draft {
    folder: PathBuf,
    /// The shards of the new index. The first few may be those of the old one.
    shards: Vec<ShardFile>,
    kept_count: usize,
    next_number: u64,
    /// Whether the folder was made for it, and has no index yet.
    is_new_folder: bool,
    _lock: File,
}

impl Draft {
    /// Begins an index with no shards, in a folder that is new, empty or an index.
    pub(super) fn begin(folder: &Path) -> Result<Self, Error> {
        let is_new_folder = match fs::create_dir(folder) {
            Ok(()) => true,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
            Err(error) => return Err(error.into()),
        };
        check_replaceable(folder)?;
        let lock = lock::acquire(&folder.join(LOCK), &folder.join(MANIFEST))?;
        let last_number = shard_numbers(folder)?.into_iter().max().unwrap_or(0);
        Ok(Self {
            folder: folder.to_owned(),
            shards: Vec::new(),
            kept_count: 0,
            next_number: last_number + 1,
            is_new_folder,
            _lock: lock,
        })
    }

    pub(super) fn has_old_index(&self) -> bool {
        self.folder.join(MANIFEST).exists()
    }

    /// Begins with the shards of the old index.
    pub(super) fn keep_shards(&mut self) -> Result<(), Error> {
        self.shards = read_manifest(&self.folder)?;
        self.kept_count = self.shards.len();
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), kgram_model::Error>,
    ) -> Result<(), kgram_model::Error> {
        let number = self.next_number;
        self.next_number += 1;
        let path = self.folder.join(name_of(number));
        write_atomically(&path, write)?;
        let len = path.metadata()?.len();
        self.shards.push(ShardFile { number, len });
        Ok(())
    }

    pub(super) fn has_shards(&self) -> bool {
        !self.shards.is_empty()
    }

    pub(super) fn commit(mut self) -> io::Result<()> {
        // A failure may come after the manifest is in its place, so the shards stay whatever happens.
        self.kept_count = self.shards.len();
        self.is_new_folder = false;
        write_atomically(self.folder.join(MANIFEST), |file| {
            writeln!(file, "{MAGIC} {VERSION}")?;
            for shard in &self.shards {
                writeln!(file, "{}\t{}", name_of(shard.number), shard.len)?;
            }
            writeln!(file, "{END}")
        })?;

        // The index is whole by now. A shard that cannot be removed only takes up room.
        for number in shard_numbers(&self.folder).unwrap_or_default() {
            if self.shards.iter().all(|shard| shard.number != number) {
                _ = fs::remove_file(self.folder.join(name_of(number)));
            }
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // What cannot be removed is in no manifest, and the next writer tries again.
        for shard in &self.shards[self.kept_count..] {
            _ = fs::remove_file(shard.path_in(&self.folder));
        }
        if self.is_new_folder && !self.has_old_index() {
            _ = fs::remove_file(self.folder.join(LOCK));
            _ = fs::remove_dir(&self.folder);
        }
    }
}

/// Fails unless the folder has an index, or no more than a writer that was killed leaves.
fn check_replaceable(folder: &Path) -> Result<(), Error> {
    const EXPECTED: &str = "a new folder, or a phrase index to replace";
    if !folder.is_dir() {
        return Err(Error::unsuitable(EXPECTED, "a file"));
    }
    if folder.join(MANIFEST).exists() {
        let Err(cause) = read_manifest(folder) else {
            return Ok(());
        };
        let found = format!("a folder that has to be removed first ({cause})");
        return Err(Error::unsuitable(EXPECTED, found));
    }
    let was_begun = folder.join(LOCK).exists();
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_ours = name == LOCK || (was_begun && number_of(&name).is_some());
        if !is_ours && !name.starts_with('.') {
            let found = format!("a folder that has {}", quote(&name));
            return Err(Error::unsuitable(EXPECTED, found));
        }
    }
    Ok(())
}

fn shard_numbers(folder: &Path) -> io::Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for entry in folder.read_dir()? {
        numbers.extend(entry?.file_name().to_str().and_then(number_of));
    }
    Ok(numbers)
}
