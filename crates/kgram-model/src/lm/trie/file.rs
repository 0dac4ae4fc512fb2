//! The stored form of a compact model: a header, and columns that are used where they lie.
//!
//! All of it is data. The index of the words and the hints of each level are built in memory.

use std::io::Write;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::level::{Level, Shape};
use super::tables::{Trie, Unigram};
use crate::lm::ngram::{BackoffWeight, Markers};
use crate::lm::probing::NO_SLOT;
use crate::store::{Column, ColumnReader, ColumnWriter, Format};
use crate::vocabulary::Words;
use crate::{Error, MAX_ORDER};

const FORMAT: Format = Format {
    magic: *b"\x89KGTRIE\n",
    version: 1,
    other_file: || Error::NotALanguageModel,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    fallback_orders: u32,
}

/// What a file holds.
pub(crate) struct Opened {
    pub(crate) note: String,
    /// A bit for each order that took the fallback discounts.
    pub(crate) fallback_orders: u32,
    pub(crate) words: Words,
    pub(crate) trie: Trie,
}

pub(crate) fn is_compact(file: &[u8]) -> bool {
    file.starts_with(&FORMAT.magic)
}

pub(crate) fn open(bytes: Bytes) -> Result<Opened, Error> {
    let (header, mut file) = ColumnReader::open::<Header>(&FORMAT, bytes)?;
    let note = file.text()?;
    let words = Words::read_data(&mut file)?;
    let markers = Markers::after_words(words.len());

    let unigrams: Column<Unigram> = file.column()?;
    let lens: Column<u32> = file.column()?;
    let has_right_sizes = unigrams.len() == markers.symbol_count() + 1
        && lens.len() < MAX_ORDER
        && !lens.contains(&NO_SLOT);
    if !has_right_sizes {
        return Err(file.impossible());
    }

    let mut levels = Vec::new();
    for (index, &len) in lens.iter().enumerate() {
        let shape = Shape::new(markers, index + 1 == lens.len());
        let probabilities: Column<f32> = file.column()?;
        let backoffs: Column<BackoffWeight> = file.column()?;
        let records = file.column()?;
        let rises = file.column()?;
        let level = Level::new(len, shape, &probabilities, &backoffs, records, rises);
        levels.push(level.ok_or_else(|| file.impossible())?);
    }
    file.finish()?;

    Ok(Opened {
        note,
        fallback_orders: header.fallback_orders,
        words,
        trie: Trie {
            unigrams,
            levels: levels.into(),
            markers,
        },
    })
}

/// Writes all that comes before the n-grams.
pub(super) fn begin_file<W: Write>(
    note: &str,
    fallback_orders: u32,
    words: &Words,
    writer: W,
) -> Result<ColumnWriter<W>, Error> {
    let mut file = ColumnWriter::new(&FORMAT, &Header { fallback_orders }, writer)?;
    file.put(note.as_bytes())?;
    words.write_data(&mut file)?;
    Ok(file)
}

impl Trie {
    pub(crate) fn write(
        &self,
        note: &str,
        fallback_orders: u32,
        words: &Words,
        writer: impl Write,
    ) -> Result<(), Error> {
        let mut file = begin_file(note, fallback_orders, words, writer)?;
        file.put(&self.unigrams)?;
        let lens: Vec<u32> = self.levels.iter().map(|level| level.len).collect();
        file.put(&lens)?;
        for column in self.levels.iter().flat_map(Level::columns) {
            file.put(column)?;
        }
        file.finish()
    }
}
