//! Finds the tables in a file. It has no checksum, so only its header and its sizes can be checked.

use bytes::Bytes;

use crate::machine::prefetch;
use crate::{Error, MAX_ORDER};

const MAGIC_START: &[u8] = b"mmap lm ";
const MAGIC_END: &[u8] = b" format version 5\n";
const MAGIC_LEN: usize = 56;
/// The floats 0, 1 and −0.5; the numbers 1, 2³² − 1 and 0; and 1 in eight bytes.
const TEST_VALUES: [u32; 8] = [0, 0x3F80_0000, 0xBF00_0000, 1, u32::MAX, 0, 1, 0];

const ORDER_OFFSET: usize = 88;
const MULTIPLIER_OFFSET: usize = 92;
const KIND_OFFSET: usize = 96;
const HAS_WORDS_OFFSET: usize = 100;
const VERSION_OFFSET: usize = 104;
const COUNTS_OFFSET: usize = 108;

const KEY_LEN: usize = 8;
/// The bytes of an id, a probability or a back-off weight.
pub(super) const VALUE_LEN: usize = 4;

/// A search goes on for at most so many slots. In a table that has any room to speak of, none comes
/// near that; in a damaged one, each could otherwise read all of it.
const LONGEST_SEARCH: usize = 1 << 20;

/// A hash table whose slots have a key, and then one or two values.
#[derive(Clone, Debug)]
pub(super) struct Table {
    bytes: Bytes,
    slot_len: usize,
    slot_count: u64,
}

impl Table {
    /// Returns where the search for a key begins, and asks for that memory.
    #[inline]
    pub(super) fn probe(&self, key: u64) -> usize {
        let offset = (key % self.slot_count) as usize * self.slot_len;
        prefetch(&self.bytes, offset);
        offset
    }

    /// Returns the values of a key, given its [probe](Self::probe).
    #[inline]
    pub(super) fn find(&self, key: u64, mut offset: usize) -> Option<&[u8]> {
        for _ in 0..LONGEST_SEARCH.min(self.slot_count as usize) {
            let (&stored, values) =
                self.bytes[offset..offset + self.slot_len].split_first_chunk()?;
            match u64::from_le_bytes(stored) {
                0 => return None,
                stored if stored == key => return Some(values),
                _ => offset += self.slot_len,
            }
            if offset == self.bytes.len() {
                offset = 0;
            }
        }
        None
    }

    fn has_empty_slot(&self) -> bool {
        let mut slots = self.bytes.chunks_exact(self.slot_len).take(LONGEST_SEARCH);
        slots.any(|slot| slot[..KEY_LEN] == [0; KEY_LEN])
    }
}

#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub(super) ngram_counts: Vec<u64>,
    /// The number of ids, with that of the unknown word.
    pub(super) id_count: u32,
    pub(super) ids: Table,
    /// A probability and a back-off weight for each id.
    pub(super) unigrams: Bytes,
    /// The orders from the bigrams up.
    pub(super) orders: Vec<Table>,
    /// Each word by id, with a NUL after it, if the file has them.
    pub(super) words: Option<Bytes>,
}

pub(super) fn is_kenlm(start: &[u8]) -> bool {
    start.starts_with(MAGIC_START)
}

pub(super) fn open(file: Bytes) -> Result<Contents, Error> {
    if !is_kenlm(&file) {
        return Err(unusable("some other file"));
    }
    let mut reader = Reader { file, offset: 0 };
    let header = reader.take(COUNTS_OFFSET as u64)?;
    check_header(&header)?;

    let order = usize::from(header[ORDER_OFFSET]);
    if !(2..=MAX_ORDER).contains(&order) {
        return Err(Error::Order { order });
    }
    let counts = reader.take(8 * order as u64)?;
    let ngram_counts: Vec<u64> = counts
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u64::from_le_bytes)
        .collect();
    reader.take((reader.offset.next_multiple_of(8) - reader.offset) as u64)?;

    let multiplier = f32::from_bits(number_at(&header, MULTIPLIER_OFFSET));
    let vocabulary_header = reader.take(2 * VALUE_LEN as u64)?;
    let id_count = number_at(&vocabulary_header, VALUE_LEN);
    let unigram_count = ngram_counts[0].saturating_add(1);
    if number_at(&vocabulary_header, 0) != 0 || !(1..=unigram_count).contains(&id_count.into()) {
        return Err(reader.damaged("the number of words is impossible"));
    }
    let ids = reader.table(ngram_counts[0], multiplier, 1)?;
    let unigrams = reader.take(unigram_count.saturating_mul(2 * VALUE_LEN as u64))?;

    let mut orders = Vec::new();
    for (index, &count) in ngram_counts.iter().enumerate().skip(1) {
        let value_count = if index + 1 == order { 1 } else { 2 };
        orders.push(reader.table(count, multiplier, value_count)?);
    }
    Ok(Contents {
        words: reader.words(header[HAS_WORDS_OFFSET] != 0, id_count)?,
        ngram_counts,
        id_count,
        ids,
        unigrams,
        orders,
    })
}

fn check_header(header: &[u8]) -> Result<(), Error> {
    let magic = header[..MAGIC_LEN].split(|&byte| byte == 0).next();
    if !magic.is_some_and(|magic| magic.ends_with(MAGIC_END)) {
        return Err(unusable(
            "one that was not finished, or of another format version than 5",
        ));
    }
    let (values, _) = header[MAGIC_LEN..ORDER_OFFSET].as_chunks();
    if !values
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .eq(TEST_VALUES)
    {
        return Err(unusable(
            "one that is damaged, or from a machine with other numbers",
        ));
    }
    match (
        number_at(header, KIND_OFFSET),
        number_at(header, VERSION_OFFSET),
    ) {
        (0, 0) => Ok(()),
        (1, _) => Err(unusable(
            "one with rest costs; get the ARPA file that it was built from",
        )),
        (2..=5, _) => Err(unusable(
            "its trie; get the ARPA file that it was built from",
        )),
        _ => Err(unusable("one of an unknown kind")),
    }
}

fn unusable(found: &'static str) -> Error {
    Error::NotKenlmProbing { found }
}

#[inline]
pub(super) fn number_at(bytes: &[u8], offset: usize) -> u32 {
    let number = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    number.copied().map_or(0, u32::from_le_bytes)
}

struct Reader {
    file: Bytes,
    offset: usize,
}

impl Reader {
    fn take(&mut self, len: u64) -> Result<Bytes, Error> {
        if len > (self.file.len() - self.offset) as u64 {
            return Err(self.damaged("it is cut short"));
        }
        let start = self.offset;
        self.offset += len as usize;
        Ok(self.file.slice(start..self.offset))
    }

    fn table(&mut self, entries: u64, multiplier: f32, value_count: usize) -> Result<Table, Error> {
        let slot_len = KEY_LEN + value_count * VALUE_LEN;
        let slot_count = entries
            .saturating_add(1)
            .max((multiplier * entries as f32) as u64);
        let table = Table {
            bytes: self.take(slot_count.saturating_mul(slot_len as u64))?,
            slot_len,
            slot_count,
        };
        if !table.has_empty_slot() {
            return Err(self.damaged("a table is full"));
        }
        Ok(table)
    }

    /// Takes the rest of the file, which shows whether the sizes before it were right.
    fn words(&self, has_words: bool, id_count: u32) -> Result<Option<Bytes>, Error> {
        let rest = self.file.slice(self.offset..);
        if !has_words && rest.is_empty() {
            return Ok(None);
        }
        let ends = rest.iter().filter(|&&byte| byte == 0).count();
        if !rest.starts_with(b"<unk>\0") || !rest.ends_with(b"\0") || ends != id_count as usize {
            return Err(self.damaged("its words are cut short, or not where its sizes say"));
        }
        Ok(Some(rest))
    }

    fn damaged(&self, problem: &'static str) -> Error {
        let offset = self.offset as u64;
        Error::Damaged { offset, problem }
    }
}
