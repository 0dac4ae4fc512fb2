//! The stored form of a model of counts: a header, its tokens, and then its runs in order.
//!
//! Reading checks all that the rest of the crate relies on. So no input can cause a panic, and the
//! checksum guards only against wrong answers.

use std::hint::select_unpredictable;
use std::io::{Read, Write};

use super::builder::TableBuilder;
use super::key::{Key, with_key};
use super::table::Table;
use crate::memory::{self, Purpose};
use crate::store::varint::{self, Parsed};
use crate::store::{CUT_SHORT, Format, FrameReader, FrameWriter, Problem};
use crate::vocabulary::{Alphabet, PADDING, UNKNOWN, Words, WordsBuilder, misplaced_padding};
use crate::{Error, MAX_K, MAX_ROWS};

const FORMAT: Format = Format {
    magic: *b"\x89KGRAM\r\n",
    version: 1,
    other_file: || Error::NotAModel,
};

/// Tokens and runs are encoded into a buffer, which is passed on whenever it has this many bytes.
const BUFFER_LEN: usize = 1 << 16;

const OUT_OF_ORDER: Problem = "its contents are out of order";

/// What a model's tokens are. The numbers are those of the file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Ids = 0,
    Words = 1,
}

impl Kind {
    fn from_byte(byte: u8) -> Option<Self> {
        match byte {
            0 => Some(Self::Ids),
            1 => Some(Self::Words),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Ids => "ids",
            Self::Words => "words",
        }
    }
}

/// A vocabulary as this form stores it: its tokens, in strictly ascending order.
pub(crate) trait StoredTokens: Sized {
    const KIND: Kind;

    /// The highest symbol, which is also the number of tokens.
    fn highest_symbol(&self) -> u32;

    /// Appends the token of one symbol.
    fn encode(&self, symbol: u32, bytes: &mut Vec<u8>);

    fn read(count: u32, file: &mut FrameReader<impl Read>) -> Result<Self, Error>;
}

impl StoredTokens for Alphabet {
    const KIND: Kind = Kind::Ids;

    fn highest_symbol(&self) -> u32 {
        self.len()
    }

    fn encode(&self, symbol: u32, bytes: &mut Vec<u8>) {
        varint::push(bytes, self.id(symbol).into());
    }

    fn read(count: u32, file: &mut FrameReader<impl Read>) -> Result<Self, Error> {
        let mut ids = Vec::new();
        for _ in 0..count {
            let id = file.number(u32::MAX.into())? as u32;
            if ids.last().is_some_and(|&previous| previous >= id) {
                return Err(file.damaged(OUT_OF_ORDER));
            }
            memory::push(&mut ids, id, Purpose::Vocabulary)?;
        }
        Ok(Self::from_sorted(ids)?)
    }
}

impl StoredTokens for Words {
    const KIND: Kind = Kind::Words;

    fn highest_symbol(&self) -> u32 {
        self.len()
    }

    fn encode(&self, symbol: u32, bytes: &mut Vec<u8>) {
        varint::push_string(bytes, self.get(symbol));
    }

    fn read(count: u32, file: &mut FrameReader<impl Read>) -> Result<Self, Error> {
        let mut words = WordsBuilder::new();
        for _ in 0..count {
            let pushed = file.string(|word| {
                let latest_symbol = words.len();
                if latest_symbol > 0 && words.get(latest_symbol) >= word {
                    return Err(OUT_OF_ORDER);
                }
                Ok(words.push(word))
            })?;
            pushed?;
        }
        Ok(words.finish())
    }
}

/// All that a file holds.
pub(crate) struct Stored<V> {
    pub(crate) table: Table,
    pub(crate) vocabulary: V,
    pub(crate) note: String,
}

pub(crate) fn write<V: StoredTokens>(
    table: &Table,
    vocabulary: &V,
    note: &str,
    writer: impl Write,
) -> Result<(), Error> {
    let mut file = FrameWriter::new(&FORMAT, writer);

    let mut header = vec![V::KIND as u8, table.k() as u8];
    varint::push_string(&mut header, note);
    file.put(&header)?;

    let mut tokens = Vec::new();
    varint::push(&mut tokens, vocabulary.highest_symbol().into());
    for symbol in 1..=vocabulary.highest_symbol() {
        vocabulary.encode(symbol, &mut tokens);
        if tokens.len() >= BUFFER_LEN {
            file.put(&tokens)?;
            tokens.clear();
        }
    }
    file.put(&tokens)?;

    write_runs(table, vocabulary.highest_symbol(), &mut file)?;
    file.finish()
}

pub(crate) fn read<V: StoredTokens>(reader: impl Read) -> Result<Stored<V>, Error> {
    let mut file = FrameReader::new(&FORMAT, reader)?;

    let [kind, k] = file.bytes()?;
    let Some(kind) = Kind::from_byte(kind) else {
        return Err(file.damaged("its kind is neither ids nor words"));
    };
    let k = usize::from(k);
    if !(1..=MAX_K).contains(&k) {
        return Err(file.damaged("its k is out of range"));
    }
    if kind != V::KIND {
        return Err(Error::WrongKind {
            expected: V::KIND.name(),
            found: kind.name(),
        });
    }

    let note = file.string(|note| Ok(note.to_owned()))?;
    let highest = file.number(MAX_ROWS)? as u32;
    let vocabulary = V::read(highest, &mut file)?;

    let mut builder = TableBuilder::new(k, highest);
    with_key!(builder.packing(), K => read_runs::<K>(&mut file, highest, &mut builder))?;
    file.finish()?;
    Ok(Stored {
        table: builder.finish()?,
        vocabulary,
        note,
    })
}

/// The number of bytes in a stored symbol: the fewest that hold the highest one.
fn symbol_size(highest: u32) -> usize {
    highest.max(1).ilog2() as usize / 8 + 1
}

/// Writes the number of runs, and then each as: one byte that says how many of its first symbols
/// are those of the run before, its other symbols, and its count.
fn write_runs(
    table: &Table,
    highest: u32,
    file: &mut FrameWriter<impl Write>,
) -> Result<(), Error> {
    let spare_bytes = size_of::<u32>() - symbol_size(highest);
    let mut buffer = Vec::new();
    varint::push(&mut buffer, table.len().into());

    // No run has this symbol, so the first one shares nothing.
    let mut previous = vec![UNKNOWN; table.k() + 1];
    for row in 0..table.len() {
        let shared = table
            .symbols(row)
            .zip(&previous)
            .take_while(|&(symbol, &before)| symbol == before)
            .count();
        buffer.push(shared as u8);

        for (place, symbol) in previous.iter_mut().enumerate().skip(shared) {
            *symbol = table.symbol(row, place);
            // Copying four bytes and dropping some is quicker than a copy of varying length.
            buffer.extend(symbol.to_le_bytes());
            buffer.truncate(buffer.len() - spare_bytes);
        }
        varint::push(&mut buffer, table.count(row));

        if buffer.len() >= BUFFER_LEN {
            file.put(&buffer)?;
            buffer.clear();
        }
    }
    file.put(&buffer)
}

fn read_runs<K: Key>(
    file: &mut FrameReader<impl Read>,
    highest: u32,
    builder: &mut TableBuilder,
) -> Result<(), Error> {
    let mut parser = RunParser {
        run: vec![PADDING; builder.packing().run_len()],
        symbol_size: symbol_size(highest),
        highest,
    };
    let longest = 1 + parser.run.len() * parser.symbol_size + varint::LONGEST;

    let rows = file.number(MAX_ROWS)?;
    for row in 0..rows {
        let is_first = row == 0;
        let count = file.parse(longest, |bytes| parser.parse_next(bytes, is_first))?;
        let key: K = builder.packing().pack(parser.run.iter().copied()).key;
        match builder.push(key.as_ref(), count) {
            Err(Error::CountOverflow) => return Err(file.damaged("its counts overflow")),
            outcome => outcome?,
        }
    }
    Ok(())
}

/// Decodes what [`write_runs`] wrote, run by run.
struct RunParser {
    /// The symbols of the latest run.
    run: Vec<u32>,
    symbol_size: usize,
    highest: u32,
}

impl RunParser {
    /// Turns [`Self::run`] into the next run, and returns that run's count.
    #[inline]
    fn parse_next(&mut self, bytes: &[u8], is_first: bool) -> Result<Parsed<u64>, Problem> {
        let shared = usize::from(*bytes.first().ok_or(CUT_SHORT)?);
        if shared >= self.run.len() || (is_first && shared > 0) {
            return Err(OUT_OF_ORDER);
        }
        let replaced_symbol = self.run[shared];

        // How many places are shared differs from run to run, so a loop over only the others would
        // be mispredicted. This one reads a symbol for every place, and drops it at a shared one.
        let symbol_size = self.symbol_size;
        let mask = u32::MAX >> (32 - 8 * symbol_size);
        let mut offset = 1;
        let mut least = u32::MAX;
        let mut greatest = 0;
        for (place, symbol) in self.run.iter_mut().enumerate() {
            // A count and the checksum follow every run, so a whole file always has four bytes here.
            let four = bytes.get(offset..offset + 4).and_then(<[u8]>::first_chunk);
            let found = u32::from_le_bytes(*four.ok_or(CUT_SHORT)?) & mask;
            let is_shared = place < shared;
            *symbol = select_unpredictable(is_shared, *symbol, found);
            offset += select_unpredictable(is_shared, 0, symbol_size);
            least = least.min(*symbol);
            greatest = greatest.max(*symbol);
        }
        let count = varint::parse(&bytes[offset..])?;

        let has_misplaced_padding = least == PADDING && self.has_misplaced_padding();
        if greatest > self.highest || count.value == 0 || has_misplaced_padding {
            return Err("a run is impossible");
        }
        // Runs ascend, so the first symbol that differs has to be greater than it was.
        if !is_first && self.run[shared] <= replaced_symbol {
            return Err(OUT_OF_ORDER);
        }
        Ok(Parsed {
            value: count.value,
            len: offset + count.len,
        })
    }

    fn has_misplaced_padding(&self) -> bool {
        let is_padding = self.run.iter().map(|&symbol| symbol == PADDING);
        misplaced_padding(is_padding).is_some()
    }
}
