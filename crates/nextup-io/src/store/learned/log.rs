//! A learned file as a log: where its whole changes end, and appending another.
//!
//! A change counts once its `end` is there. A writer that was killed may have left the start of one,
//! cut at any byte. Readers pass over that, and the next writer writes the file anew. Its owner may
//! have typed below it, or deleted an `end`, so those lines are kept as comments.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::layout::{CHANGE, END, first_line};
use crate::text::whole::{DUMP, into_text, read_text};
use crate::{Error, decode};

/// The changes may take up this many bytes, whatever the size of the rows before them.
const LEAST_ROOM: usize = 16 << 10;
/// Beyond that, the rows before them must be so many times as large.
const ROWS_PER_CHANGES: usize = 64;

/// The text of a learned file, in which a change that was cut short is made comments.
#[derive(Default)]
pub(super) struct Log {
    pub(super) text: String,
    /// How many bytes may be appended, or `None` if the file has to be written anew.
    room: Option<usize>,
}

impl Log {
    /// A file that does not exist is empty.
    pub(super) fn load(path: &Path) -> Result<Self, Error> {
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            file => Self::read(file?),
        }
    }

    pub(super) fn read(mut reader: impl Read) -> Result<Self, Error> {
        let first_line = first_line();
        let mut bytes = Vec::new();
        let mut start = reader.by_ref().take(first_line.len() as u64);
        start.read_to_end(&mut bytes)?;

        // Nothing is appended to an older version, or to a file that was saved in another form.
        if bytes != first_line.as_bytes() {
            let text = read_text(decode(bytes.chain(reader), None)?, DUMP)?;
            return Ok(Self { text, room: None });
        }

        reader.read_to_end(&mut bytes)?;
        let whole = without_torn_change(&bytes);
        let is_intact = whole.len() == bytes.len() && bytes.ends_with(b"\n");
        let room = if is_intact { room_after(whole) } else { None };
        let torn = bytes.split_off(whole.len());
        bytes.extend(as_comments(&torn).bytes());
        let text = into_text(bytes, DUMP)?;
        Ok(Self { text, room })
    }

    pub(super) fn has_room_for(&self, change: &[u8]) -> bool {
        self.room.is_some_and(|room| change.len() <= room)
    }
}

fn without_torn_change(mut bytes: &[u8]) -> &[u8] {
    // After a loss of power, a file may have its new length and zeros for its new bytes.
    while let [rest @ .., 0] = bytes {
        bytes = rest;
    }

    let mut line_start = bytes.len();
    let mut torn_from = bytes.len();
    for line in bytes.split_inclusive(|&byte| byte == b'\n').rev() {
        line_start -= line.len();
        if line.trim_ascii() == END.as_bytes() {
            return &bytes[..torn_from];
        }
        if line.trim_ascii() == CHANGE.as_bytes() || CHANGE.as_bytes().starts_with(line) {
            torn_from = line_start;
        }
    }
    bytes
}

fn as_comments(torn_change: &[u8]) -> String {
    let text = String::from_utf8_lossy(torn_change);
    let mut comments = String::new();
    for line in text.trim_end_matches('\0').lines().map(str::trim_ascii) {
        if !CHANGE.starts_with(line) && !END.starts_with(line) {
            comments += &format!("\n# unfinished: {line}\n");
        }
    }
    comments
}

fn room_after(bytes: &[u8]) -> Option<usize> {
    let first_end = format!("\n{END}\n");
    let rows_len = memchr::memmem::find(bytes, first_end.as_bytes())? + first_end.len();
    let most_changes = LEAST_ROOM.max(rows_len / ROWS_PER_CHANGES);

    // Near the limits of a reader, each change writes the whole file, which checks them exactly. A
    // line takes at least two bytes.
    let most_bytes = rows_len + most_changes;
    DUMP.check(most_bytes, most_bytes as u64 / 2).ok()?;
    most_bytes.checked_sub(bytes.len())
}

/// Appends a change, and has it on disk before it returns. If that fails, it is taken out again.
pub(super) fn append(path: &Path, change: &[u8]) -> io::Result<()> {
    if change.is_empty() {
        return Ok(());
    }
    let mut file = File::options().append(true).open(path)?;
    let old_len = file.metadata()?.len();
    let appended = file.write_all(change).and_then(|()| file.sync_data());
    if appended.is_err() {
        // The first error is the one to report. Should this fail too, readers pass over a part.
        let _ = File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_len(old_len));
    }
    appended
}
