//! The stored form of a language model: a header, and columns that are used where they lie.
//!
//! The *data* comes first. The *index* after it, and where in its table an entry lies, follow from
//! the data and belong to a layout. A file of an unknown layout is read as data alone.

use std::io::Write;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::probing::{Backoff, Followers, Markers, Order};
use crate::Error;
use crate::store::{CACHE_LINE, Column, HUGE_PAGE};
use crate::vocabulary::{WordIndex, Words};

const MAGIC: [u8; 8] = *b"\x89KGPROB\n";
const VERSION: u32 = 1;
const LAYOUT: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    order: u32,
    fallbacks: u32,
    layout: u32,
    seed: u64,
}

/// All that a language model is.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub(crate) note: String,
    /// A bit for each order, from the lowest, that was estimated with the fallback discounts.
    pub(crate) fallbacks: u32,
    pub(crate) words: Words,
    pub(crate) backoff: Backoff,
}

fn check_byte_order() -> Result<(), Error> {
    let problem = "a stored language model needs a little-endian machine";
    if cfg!(target_endian = "big") {
        Err(std::io::Error::other(problem).into())
    } else {
        Ok(())
    }
}

pub(crate) fn write(parts: &Parts, mut writer: impl Write) -> Result<(), Error> {
    check_byte_order()?;
    let (orders, [text, bounds, slots]) = (parts.backoff.orders(), parts.words.columns());
    let (order, fallbacks, seed) = (orders.len() as u32, parts.fallbacks, parts.words.seed());
    let header = Header {
        magic: MAGIC,
        version: VERSION,
        order,
        fallbacks,
        layout: LAYOUT,
        seed,
    };
    let data = [parts.note.as_bytes(), text, bounds]
        .into_iter()
        .chain(orders.iter().map(|order| order.entries.bytes()));
    let index = [slots]
        .into_iter()
        .chain(orders.iter().flat_map(|order| order.followers.columns()));

    let (mut checksum, mut offset) = (crc32fast::Hasher::new(), size_of::<Header>());
    let mut page = Vec::new();
    let mut put = |mut bytes: &[u8]| {
        // What is written in whole huge pages is cached in them, and can be mapped so.
        while let Some((head, rest)) = bytes.split_at_checked(HUGE_PAGE - page.len()) {
            page.extend(head);
            checksum.update(&page);
            writer.write_all(&page)?;
            page.clear();
            bytes = rest;
        }
        page.extend(bytes);
        std::io::Result::Ok(())
    };
    put(bytemuck::bytes_of(&header))?;
    for column in data.chain(index) {
        let start = (offset + 8).next_multiple_of(CACHE_LINE);
        put(&(column.len() as u64).to_le_bytes())?;
        put(&[0; CACHE_LINE][..start - offset - 8])?;
        put(column)?;
        offset = start + column.len();
    }
    checksum.update(&page);
    page.extend(checksum.finalize().to_le_bytes());
    writer.write_all(&page)?;
    Ok(writer.flush()?)
}

/// Returns the parts, and whether they have their index. If not, only their entries mean anything.
pub(crate) fn open(file: Bytes) -> Result<(Parts, bool), Error> {
    check_byte_order()?;
    if file.is_empty() || file.iter().zip(MAGIC).any(|(&a, b)| a != b) {
        return Err(Error::NotALanguageModel);
    }
    let damaged = |problem| Error::Damaged {
        offset: file.len() as u64,
        problem,
    };
    let Some((body, checksum)) = file
        .split_last_chunk()
        .filter(|(body, _)| body.len() >= size_of::<Header>())
    else {
        return Err(damaged("it is cut short"));
    };
    let header: Header = bytemuck::pod_read_unaligned(&body[..size_of::<Header>()]);
    if header.version > VERSION {
        return Err(Error::NewerVersion {
            version: header.version,
        });
    }
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(damaged(
            "the checksum does not match, so it was changed or cut short",
        ));
    }
    let mut columns = Columns {
        body: file.slice(..body.len()),
        offset: size_of::<Header>(),
    };
    let parts = read_parts(&header, &mut columns).filter(|_| header.version == VERSION);
    let impossible = Error::Damaged {
        offset: columns.offset as u64,
        problem: "a column is impossible",
    };
    Ok((parts.ok_or(impossible)?, header.layout == LAYOUT))
}

fn read_parts(header: &Header, columns: &mut Columns) -> Option<Parts> {
    let note = str::from_utf8(&columns.next::<u8>()?).ok()?.to_owned();
    let (text, bounds) = (columns.next()?, columns.next()?);
    let tables: Vec<Column<_>> = (0..header.order)
        .map(|_| columns.next())
        .collect::<Option<_>>()?;

    let is_indexed = header.layout == LAYOUT;
    let index = match is_indexed {
        true => WordIndex::from_slots(columns.next()?, header.seed)?,
        false => WordIndex::default().freeze(),
    };
    let words = Words::from_columns(text, bounds, index)?;
    let order = |entries: Column<_>| {
        let (places, maxima) = match is_indexed {
            true => (columns.next()?, columns.next()?),
            false => (Vec::new().into(), Vec::new().into()),
        };
        Some(Order {
            followers: Followers::from_columns(places, maxima, entries.len())?,
            entries,
        })
    };
    let orders = tables.into_iter().map(order).collect::<Option<_>>()?;
    let backoff = Backoff::from_orders(orders, Markers(words.len()), header.seed as u32)?;
    let is_whole = !is_indexed || columns.offset == columns.body.len();
    is_whole.then_some(Parts {
        note,
        fallbacks: header.fallbacks,
        words,
        backoff,
    })
}

struct Columns {
    body: Bytes,
    offset: usize,
}

impl Columns {
    fn next<T: Pod + Send>(&mut self) -> Option<Column<T>> {
        let len = u64::from_le_bytes(*self.body.get(self.offset..)?.first_chunk()?);
        let start = (self.offset + 8).next_multiple_of(CACHE_LINE);
        self.offset = start
            .checked_add(len.try_into().ok()?)
            .filter(|&end| end <= self.body.len())?;
        Column::from_bytes(self.body.slice(start..self.offset))
    }
}
