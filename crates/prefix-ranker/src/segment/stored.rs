//! The stored form of a segment: a header, and columns that are used where they lie.
//!
//! The *data* comes first. The *index* after it follows from the data and belongs to a layout. A
//! file of an unknown layout is read as data alone. `docs/formats.md` describes it.

use std::io::{self, Write};

use bytes::Bytes;

use super::column::{AnyColumn, Strings, text};
use super::frozen::Segment;
use crate::Error;

const MAGIC: [u8; 8] = *b"\x89RANKER\n";
pub(crate) const VERSION: u32 = 1;
const LAYOUT: u32 = 1;
pub(super) const DATA_COLUMNS: usize = 12;

/// What a file holds besides its segment.
#[derive(Default)]
pub(crate) struct Attachments {
    pub(crate) folding: String,
    pub(crate) by_words: bool,
    pub(crate) note: String,
    /// By entry, without the empty ones at the end.
    pub(crate) payloads: Strings,
}

pub(crate) fn write(
    segment: &Segment,
    around: &Attachments,
    mut writer: impl Write,
) -> io::Result<()> {
    if cfg!(target_endian = "big") {
        return Err(io::Error::other(Error::BigEndian));
    }
    let mut checksum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        writer.write_all(bytes)
    };
    [&MAGIC[..], &VERSION.to_le_bytes(), &LAYOUT.to_le_bytes()]
        .into_iter()
        .try_for_each(&mut put)?;
    let Attachments {
        folding,
        by_words,
        note,
        payloads,
    } = around;
    let first = [
        folding.as_bytes(),
        &[u8::from(*by_words)],
        note.as_bytes(),
        payloads.bytes.bytes(),
        payloads.ends.bytes(),
    ];
    for column in first
        .into_iter()
        .chain(segment.columns().iter().map(|column| column.bytes()))
    {
        let padding = &[0; 8][..column.len().wrapping_neg() % 8];
        [&(column.len() as u64).to_le_bytes(), column, padding]
            .into_iter()
            .try_for_each(&mut put)?;
    }
    writer.write_all(&checksum.finalize().to_le_bytes())?;
    writer.flush()
}

/// Also returns whether the segment has its index. If not, only its records can be read.
pub(crate) fn open(file: Bytes) -> Result<(Segment, Attachments, bool), Error> {
    let damaged = |problem| Error::Damaged { problem };
    if file.is_empty() || file.iter().zip(MAGIC).any(|(&a, b)| a != b) {
        return Err(Error::NotAnIndex);
    }
    if cfg!(target_endian = "big") {
        return Err(Error::BigEndian);
    }
    let (body, checksum) = file.split_last_chunk().ok_or(damaged("it is cut short"))?;
    let number = |at: usize| {
        body.get(at..)
            .and_then(<[u8]>::first_chunk)
            .map(|&bytes| u32::from_le_bytes(bytes))
    };
    let (version, layout) = number(8)
        .zip(number(12))
        .ok_or(damaged("it is cut short"))?;
    if version > VERSION {
        return Err(Error::NewerVersion { version });
    }
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(damaged(
            "the checksum does not match, so it was changed or cut short",
        ));
    }
    let read =
        read_columns(file.slice(16..body.len()), layout == LAYOUT).filter(|_| version == VERSION);
    read.map(|(segment, around)| (segment, around, layout == LAYOUT))
        .ok_or(damaged("its columns do not fit together"))
}

fn read_columns(mut rest: Bytes, is_indexed: bool) -> Option<(Segment, Attachments)> {
    let mut next = || {
        let len = usize::try_from(u64::from_le_bytes(*rest.first_chunk()?)).ok()?;
        let padded = len
            .checked_next_multiple_of(8)?
            .checked_add(8)
            .filter(|&end| end <= rest.len())?;
        Some(rest.split_to(padded).slice(8..8 + len))
    };
    let (folding, by_words, note) = (
        text(&next()?).into(),
        *next()? == [1],
        text(&next()?).into(),
    );
    let (mut payloads, mut segment) = (Strings::default(), Segment::blank());
    payloads.bytes.load(next()?)?;
    payloads.ends.load(next()?)?;
    let columns =
        segment
            .columns_mut()
            .into_iter()
            .take(if is_indexed { usize::MAX } else { DATA_COLUMNS });
    columns
        .into_iter()
        .try_for_each(|column| column.load(next()?))?;
    let is_sound = if is_indexed {
        rest.is_empty() && segment.is_sound()
    } else {
        segment.rows().is_readable()
    };
    is_sound.then_some((
        segment,
        Attachments {
            folding,
            by_words,
            note,
            payloads,
        },
    ))
}
