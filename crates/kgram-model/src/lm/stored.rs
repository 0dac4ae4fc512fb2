//! The stored form of a language model: a header, and columns that are used where they lie.
//!
//! The *data* comes first: the note, the words, and a table of entries for each order. The *index*
//! after it is only a cache. How it is laid out, and where in its table an entry lies, belong to a
//! numbered *layout*. A file of an unknown layout is read as data alone, and indexed again.

use std::io::Write;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::parts::Parts;
use super::probing::{Backoff, Followers, Markers, Order};
use crate::Error;
use crate::store::{Column, ColumnReader, ColumnWriter, Format};
use crate::vocabulary::Words;

const FORMAT: Format = Format {
    magic: *b"\x89KGPROB\n",
    version: 1,
    other_file: || Error::NotALanguageModel,
};

const LAYOUT: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    order: u32,
    /// As [`Parts::fallbacks`].
    fallbacks: u32,
    layout: u32,
    /// The seed of the hashes of words and of n-grams.
    seed: u64,
}

/// What a file holds.
pub(super) enum Opened {
    /// A model that can be used as it is.
    Indexed(Parts),
    /// A model of an unknown layout. Its n-grams can be listed, but not looked up.
    DataOnly(Parts),
}

pub(super) fn write(parts: &Parts, writer: impl Write) -> Result<(), Error> {
    let orders = parts.backoff.orders();
    let header = Header {
        order: orders.len() as u32,
        fallbacks: parts.fallbacks,
        layout: LAYOUT,
        seed: parts.words.seed(),
    };
    let mut file = ColumnWriter::new(&FORMAT, &header, writer)?;

    file.put(parts.note.as_bytes())?;
    parts.words.write_data(&mut file)?;
    for order in orders {
        file.put(&order.entries)?;
    }

    parts.words.write_index(&mut file)?;
    for order in orders {
        for column in order.followers.columns() {
            file.put(column)?;
        }
    }
    file.finish()
}

pub(super) fn open(bytes: Bytes) -> Result<Opened, Error> {
    let (header, mut file) = ColumnReader::open::<Header>(&FORMAT, bytes)?;
    let is_indexed = header.layout == LAYOUT;

    let note = file.text()?.to_string();
    let mut words = Words::read_data(&mut file)?;
    let mut tables: Vec<Column<_>> = Vec::new();
    for _ in 0..header.order {
        tables.push(file.column()?);
    }

    if is_indexed {
        words = words.read_index(&mut file, header.seed)?;
    }
    let mut orders = Vec::new();
    for entries in tables {
        let mut places = Column::from(Vec::new());
        let mut maxima = Column::from(Vec::new());
        if is_indexed {
            places = file.column()?;
            maxima = file.column()?;
        }
        let Some(followers) = Followers::from_columns(places, maxima, entries.len()) else {
            return Err(file.impossible());
        };
        orders.push(Order { entries, followers });
    }

    let markers = Markers(words.len());
    let Some(backoff) = Backoff::from_orders(orders, markers, header.seed as u32) else {
        return Err(file.impossible());
    };
    let parts = Parts {
        note,
        fallbacks: header.fallbacks,
        words: Arc::new(words),
        backoff,
    };
    if is_indexed {
        file.finish()?;
        Ok(Opened::Indexed(parts))
    } else {
        Ok(Opened::DataOnly(parts))
    }
}
