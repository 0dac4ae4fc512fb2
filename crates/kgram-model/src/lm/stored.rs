//! The stored form of a fast language model: a header, and columns that are used where they lie.
//!
//! The *data* comes first: the note, the words, and a table of entries for each order. The *index*
//! after it is only a cache: the hash table of the words, and the followers of each order. How the
//! index is laid out, and at which slot an entry lies, belong to a numbered *layout*. A file of an
//! unknown layout is read as data alone, and has to be indexed again.

use std::io::Write;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::estimate::FallbackOrders;
use super::form::Tables;
use super::ngram::Markers;
use super::probing::{Entry, Followers, Order, ProbingTables, has_room};
use super::trie;
use crate::Error;
use crate::store::{Column, ColumnReader, ColumnWriter, Format};
use crate::vocabulary::Words;

const FORMAT: Format = Format {
    magic: *b"\x89KGPROB\n",
    version: 1,
    other_file: || Error::NotALanguageModel,
};

/// The layout that this release writes, and the only one whose index it can use.
const LAYOUT: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    /// The length of the longest n-grams, which is also the number of tables.
    order: u32,
    /// The bits of a [`FallbackOrders`].
    fallback_orders: u32,
    layout: u32,
    /// The seed of the words' hashes. That of the n-grams' follows from it: see [`ngram_seed`].
    seed: u64,
}

/// All that a language model holds, in memory as in a file. A clone shares all that is large.
#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub(super) note: String,
    pub(super) fallback_orders: FallbackOrders,
    pub(super) words: Arc<Words>,
    pub(super) tables: Tables,
}

/// What a file turned out to hold.
pub(super) enum Opened {
    /// A model that can be used as it is.
    Indexed(Contents),
    /// A model of an unknown layout. Its n-grams can be listed, but not looked up.
    DataOnly(Contents),
}

/// The seed that the n-grams have to be hashed with, since a file keeps only that of the words.
pub(super) fn ngram_seed(word_seed: u64) -> u32 {
    word_seed as u32
}

pub(super) fn write(contents: &Contents, writer: impl Write) -> Result<(), Error> {
    let orders = match &contents.tables {
        Tables::Probing(tables) => tables.orders(),
        Tables::Trie(trie) => {
            let fallback_orders = contents.fallback_orders.bits;
            return trie.write(&contents.note, fallback_orders, &contents.words, writer);
        }
    };
    let header = Header {
        order: orders.len() as u32,
        fallback_orders: contents.fallback_orders.bits,
        layout: LAYOUT,
        seed: contents.words.seed(),
    };
    let mut file = ColumnWriter::new(&FORMAT, &header, writer)?;

    file.put(contents.note.as_bytes())?;
    contents.words.write_data(&mut file)?;
    for order in orders {
        file.put(&order.table)?;
    }

    contents.words.write_index(&mut file)?;
    for order in orders {
        for column in order.followers.columns() {
            file.put(column)?;
        }
    }
    file.finish()
}

pub(super) fn open(bytes: Bytes) -> Result<Opened, Error> {
    if trie::is_compact(&bytes) {
        let opened = trie::open(bytes)?;
        return Ok(Opened::Indexed(Contents {
            note: opened.note,
            fallback_orders: FallbackOrders {
                bits: opened.fallback_orders,
            },
            words: Arc::new(opened.words),
            tables: Tables::Trie(opened.trie),
        }));
    }
    let (header, mut file) = ColumnReader::open::<Header>(&FORMAT, bytes)?;
    let knows_layout = header.layout == LAYOUT;

    let note = file.text()?;
    let mut words = Words::read_data(&mut file)?;
    let mut entry_columns: Vec<Column<Entry>> = Vec::new();
    for _ in 0..header.order {
        entry_columns.push(file.column()?);
    }

    if knows_layout {
        words = words.read_index(&mut file, header.seed)?;
        // The unigrams are no hash table.
        if !entry_columns.iter().skip(1).all(|table| has_room(table)) {
            return Err(file.impossible());
        }
    }
    let mut orders = Vec::new();
    for table in entry_columns {
        let followers = if knows_layout {
            read_followers(&mut file, table.len())?
        } else {
            Followers::none()
        };
        orders.push(Order { table, followers });
    }

    let markers = Markers::after_words(words.len());
    let Some(tables) = ProbingTables::from_orders(orders, markers, ngram_seed(header.seed)) else {
        return Err(file.impossible());
    };
    let contents = Contents {
        note,
        fallback_orders: FallbackOrders {
            bits: header.fallback_orders,
        },
        words: Arc::new(words),
        tables: Tables::Probing(tables),
    };

    // What follows the data in an unknown layout cannot be checked, and is left unread.
    if !knows_layout {
        return Ok(Opened::DataOnly(contents));
    }
    file.finish()?;
    Ok(Opened::Indexed(contents))
}

/// Takes the followers of a table that has so many slots.
fn read_followers(file: &mut ColumnReader, slot_count: usize) -> Result<Followers, Error> {
    let slots = file.column()?;
    let maxima = file.column()?;
    Followers::from_columns(slots, maxima, slot_count).ok_or_else(|| file.impossible())
}
