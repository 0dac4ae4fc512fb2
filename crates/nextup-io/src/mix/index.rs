//! The file that keeps what was counted of each shard. `docs/formats.md` has its form.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::measure::Count;
use crate::error::Error;
use crate::store::atomic::write_atomically;
use crate::text::stored_text::{Stored, unescape};
use crate::text::whole::{TABLE, read_text};

const MAGIC: &str = "nextup-mix";
const VERSION: u64 = 1;
const END: &str = "end";

/// The shards of each source, in their order, for each measure that it was counted by.
#[derive(Default)]
pub(super) struct Index(BTreeMap<Subject, Vec<CountedShard>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subject {
    pub(super) source: String,
    pub(super) measure: String,
}

#[derive(Clone, PartialEq)]
pub(super) struct CountedShard {
    pub(super) name: String,
    /// The size and time that its file had.
    pub(super) stamp: String,
    pub(super) count: Count,
}

impl Index {
    /// Returns none for a source that has not been counted by this measure.
    pub(super) fn shards_of(&self, subject: &Subject) -> &[CountedShard] {
        self.0.get(subject).map_or(&[], Vec::as_slice)
    }

    pub(super) fn insert(&mut self, subject: Subject, shards: Vec<CountedShard>) {
        self.0.insert(subject, shards);
    }

    /// A file that is missing or empty holds nothing.
    pub(super) fn load(path: &Path) -> Result<Self, Error> {
        let text = match File::open(path) {
            Ok(file) => read_text(file, TABLE)?,
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            Err(error) => return Err(error.into()),
        };
        let mut index = Self::default();
        let mut rows = (1..).zip(text.lines());
        let Some((_, first_row)) = rows.next() else {
            return Ok(index);
        };
        check_version(first_row)?;

        for (line, row) in rows {
            if row == END {
                return Ok(index);
            }
            let Some((subject, shard)) = parse_row(row) else {
                let expected = "SOURCE, MEASURE, SHARD, STAMP, ROWS, SIZE and CHECKSUM, with tabs between them";
                return Err(Error::unexpected(line, expected, row));
            };
            index.0.entry(subject).or_default().push(shard);
        }
        Err(Error::cut_off(
            text.lines().count() as u64,
            "a last line `end`",
        ))
    }

    pub(super) fn save(&self, path: &Path) -> io::Result<()> {
        let stored = |text| Stored {
            text,
            keeps_inner_spaces: true,
        };
        write_atomically(path, |file| {
            writeln!(file, "{MAGIC} {VERSION}")?;
            for (Subject { source, measure }, shards) in &self.0 {
                for CountedShard { name, stamp, count } in shards {
                    write!(
                        file,
                        "{}\t{}\t{}",
                        stored(source),
                        stored(measure),
                        stored(name)
                    )?;
                    let Count {
                        rows,
                        size,
                        checksum,
                    } = count;
                    writeln!(file, "\t{stamp}\t{rows}\t{size}\t{checksum:08x}")?;
                }
            }
            writeln!(file, "{END}")
        })
    }
}

fn check_version(first_row: &str) -> Result<(), Error> {
    let version = first_row
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.trim().parse().ok());
    match version {
        Some(VERSION) => Ok(()),
        Some(version) if version > VERSION => Err(Error::NewerVersion { line: 1, version }),
        _ => Err(Error::unsuitable(
            "a new file or the index of a mix",
            "some other file",
        )),
    }
}

fn parse_row(row: &str) -> Option<(Subject, CountedShard)> {
    let fields: Vec<&str> = row.split('\t').collect();
    let [source, measure, name, stamp, rows, size, checksum] = fields[..] else {
        return None;
    };
    let subject = Subject {
        source: unescape(source).into_owned(),
        measure: unescape(measure).into_owned(),
    };
    let count = Count {
        rows: rows.parse().ok()?,
        size: size
            .parse()
            .ok()
            .filter(|size: &f64| *size >= 0.0 && size.is_finite())?,
        checksum: u32::from_str_radix(checksum, 16).ok()?,
    };
    let shard = CountedShard {
        name: unescape(name).into_owned(),
        stamp: stamp.to_owned(),
        count,
    };
    Some((subject, shard))
}
