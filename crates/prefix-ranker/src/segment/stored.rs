//! The stored form of a segment: a header, columns that are used where they lie, and a checksum.
//!
//! The columns of *data* come first. Those after them follow from the data, and belong to a
//! *layout*. A file of an unknown layout is read as data alone. `docs/formats.md` has the details.
//!
//! Every version of the format has to keep the magic and the version after it. That is how a release
//! tells a newer file from a damaged one.

use std::io::{self, Write};

use bytes::Bytes;

use super::column::AnyColumn;
use super::frozen::Segment;
use super::strings::{Strings, as_text};
use crate::Error;

const MAGIC: [u8; 8] = *b"\x89RANKER\n";
pub(crate) const VERSION: u32 = 1;
const LAYOUT: u32 = 2;

/// The magic, the version and the layout.
const HEADER_LEN: usize = MAGIC.len() + 2 * size_of::<u32>();
const CHECKSUM_LEN: usize = size_of::<u32>();
/// Each column is padded to a multiple of this, so that the next is aligned for any of its values.
const ALIGNMENT: usize = 8;

/// What a file holds besides its segment.
pub(crate) struct Attachments {
    /// Says how the keys were folded.
    pub(crate) folding: String,
    pub(crate) by_words: bool,
    pub(crate) note: String,
    /// The bytes that were stored for each entry's payload.
    pub(crate) payloads: Strings,
}

/// A file that was opened.
pub(crate) struct Contents {
    pub(crate) segment: Segment,
    pub(crate) attachments: Attachments,
    /// If not, the segment has only its data: its records can be read, but it cannot be searched.
    pub(crate) has_known_layout: bool,
}

pub(crate) fn write(
    segment: &Segment,
    attachments: &Attachments,
    writer: impl Write,
) -> io::Result<()> {
    if cfg!(target_endian = "big") {
        return Err(io::Error::other(Error::BigEndian));
    }
    let mut file = FileWriter {
        writer,
        checksum: crc32fast::Hasher::new(),
    };
    file.put(&MAGIC)?;
    file.put(&VERSION.to_le_bytes())?;
    file.put(&LAYOUT.to_le_bytes())?;

    file.put_column(attachments.folding.as_bytes())?;
    file.put_column(&[u8::from(attachments.by_words)])?;
    file.put_column(attachments.note.as_bytes())?;
    file.put_column(attachments.payloads.bytes.bytes())?;
    file.put_column(attachments.payloads.ends.bytes())?;
    for column in segment.columns() {
        file.put_column(column.bytes())?;
    }
    file.finish()
}

/// A writer that keeps the checksum of all that it wrote.
struct FileWriter<W> {
    writer: W,
    checksum: crc32fast::Hasher,
}

impl<W: Write> FileWriter<W> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.writer.write_all(bytes)
    }

    fn put_column(&mut self, bytes: &[u8]) -> io::Result<()> {
        let padding = bytes.len().next_multiple_of(ALIGNMENT) - bytes.len();
        self.put(&(bytes.len() as u64).to_le_bytes())?;
        self.put(bytes)?;
        self.put(&[0; ALIGNMENT][..padding])
    }

    fn finish(mut self) -> io::Result<()> {
        let checksum = self.checksum.finalize();
        self.writer.write_all(&checksum.to_le_bytes())?;
        self.writer.flush()
    }
}

/// Checks a file, so that nothing that is done with its segment can panic.
pub(crate) fn open(file: Bytes) -> Result<Contents, Error> {
    // A file that ends within the magic is an index that was cut short.
    let start = &file[..file.len().min(MAGIC.len())];
    if start.is_empty() || !MAGIC.starts_with(start) {
        return Err(Error::NotAnIndex);
    }
    if cfg!(target_endian = "big") {
        return Err(Error::BigEndian);
    }

    if file.len() < HEADER_LEN + CHECKSUM_LEN {
        return Err(damaged("it is cut short"));
    }
    // The version comes before the checksum, because a later format may be checked in another way.
    let version = number_at(&file, MAGIC.len());
    if version > VERSION {
        return Err(Error::NewerVersion { version });
    }
    if version == 0 {
        return Err(damaged("its format version is 0"));
    }

    let body = without_checksum(&file)?;
    let layout = number_at(&body, MAGIC.len() + size_of::<u32>());
    let columns = ColumnReader {
        rest: body.slice(HEADER_LEN..),
    };
    read_contents(columns, layout == LAYOUT).ok_or(damaged("its columns do not fit together"))
}

fn damaged(problem: &'static str) -> Error {
    Error::Damaged { problem }
}

/// Returns all that comes before the checksum, if the checksum is right.
fn without_checksum(file: &Bytes) -> Result<Bytes, Error> {
    let body = file.slice(..file.len() - CHECKSUM_LEN);
    if crc32fast::hash(&body) != number_at(file, body.len()) {
        let problem = "the checksum does not match, so it was changed or cut short";
        return Err(damaged(problem));
    }
    Ok(body)
}

fn number_at(file: &[u8], offset: usize) -> u32 {
    let bytes = file[offset..]
        .first_chunk()
        .expect("the file's length was checked");
    u32::from_le_bytes(*bytes)
}

/// Returns `None` if a column is missing, or the columns contradict each other.
fn read_contents(mut columns: ColumnReader, has_known_layout: bool) -> Option<Contents> {
    let folding = as_text(&columns.next()?).to_owned();
    let by_words = *columns.next()? == [1];
    let note = as_text(&columns.next()?).to_owned();
    let mut payloads = Strings::default();
    payloads.bytes.load(columns.next()?)?;
    payloads.ends.load(columns.next()?)?;

    let mut segment = Segment::frozen_and_empty();
    let mut wanted = segment.columns_mut();
    if !has_known_layout {
        wanted.truncate(Segment::DATA_COLUMNS);
    }
    for column in wanted {
        column.load(columns.next()?)?;
    }

    let is_sound = if has_known_layout {
        columns.rest.is_empty() && segment.is_sound()
    } else {
        segment.rows().has_sound_data()
    };
    if !is_sound {
        return None;
    }
    let attachments = Attachments {
        folding,
        by_words,
        note,
        payloads,
    };
    Some(Contents {
        segment,
        attachments,
        has_known_layout,
    })
}

/// Cuts a file into its columns, without copying them.
struct ColumnReader {
    rest: Bytes,
}

impl ColumnReader {
    /// Returns `None` if the file ends before the column does.
    fn next(&mut self) -> Option<Bytes> {
        const LEN_BYTES: usize = size_of::<u64>();
        let len = u64::from_le_bytes(*self.rest.first_chunk()?);
        let len = usize::try_from(len).ok()?;
        let end = len
            .checked_next_multiple_of(ALIGNMENT)?
            .checked_add(LEN_BYTES)?;
        if end > self.rest.len() {
            return None;
        }
        let column = self.rest.split_to(end);
        Some(column.slice(LEN_BYTES..LEN_BYTES + len))
    }
}
