//! The stored form of a model: its tokens, then its runs in order.
//!
//! Reading checks all that the rest of the crate relies on, so the checksum guards only against
//! wrong answers, and no input can cause a panic.

use std::hint::select_unpredictable;
use std::io::{Read, Write};

use super::packing::{Key, with_key};
use super::table::{Table, TableBuilder};
use super::totals::MAX_ROWS;
use crate::store::stream::{CUT_SHORT, Input, LONGEST_NUMBER, Output, parse_number};
use crate::vocabulary::{Alphabet, PADDING, UNKNOWN, WordList, misplaced_padding};
use crate::{Error, MAX_K};

/// The high bit and the line break show a transfer that took the file for text.
const MAGIC: [u8; 8] = *b"\x89KGRAM\r\n";
pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Ids,
    Words,
}

impl Kind {
    fn name(self) -> &'static str {
        if self == Self::Ids { "ids" } else { "words" }
    }
}

/// The number of bytes in a stored symbol.
fn symbol_size(highest: u32) -> usize {
    highest.max(1).ilog2() as usize / 8 + 1
}

pub(crate) fn write_ids(
    table: &Table,
    ids: &Alphabet,
    note: &str,
    writer: impl Write,
) -> Result<(), Error> {
    let header = Header {
        k: table.k(),
        note: note.into(),
        tokens: ids.len(),
    };
    let mut output = write_header(&header, Kind::Ids, writer)?;
    ids.ids().try_for_each(|id| output.number(id.into()))?;
    write_runs(table, ids.len(), output)
}

pub(crate) fn write_words(
    table: &Table,
    words: &WordList,
    note: &str,
    writer: impl Write,
) -> Result<(), Error> {
    let header = Header {
        k: table.k(),
        note: note.into(),
        tokens: words.len(),
    };
    let mut output = write_header(&header, Kind::Words, writer)?;
    words.iter().try_for_each(|word| output.string(word))?;
    write_runs(table, words.len(), output)
}

fn write_header<W: Write>(header: &Header, kind: Kind, writer: W) -> Result<Output<W>, Error> {
    let mut output = Output::new(writer);
    output.bytes(&MAGIC);
    output.bytes(&VERSION.to_le_bytes());
    output.bytes(&[kind as u8, header.k as u8]);
    output.string(&header.note)?;
    output.number(header.tokens.into())?;
    Ok(output)
}

fn write_runs(table: &Table, highest: u32, mut output: Output<impl Write>) -> Result<(), Error> {
    let size = symbol_size(highest);
    output.number(table.len().into())?;
    let mut before = vec![UNKNOWN; table.k() + 1];
    for row in 0..table.len() {
        let shared = table
            .symbols(row)
            .zip(&before)
            .take_while(|(a, b)| a == *b)
            .count();
        output.bytes(&[shared as u8]);
        for (place, symbol) in before.iter_mut().enumerate().skip(shared) {
            *symbol = table.symbol(row, place);
            output.low_bytes(*symbol, size);
        }
        output.number(table.count(row))?;
    }
    output.finish()
}

const OUT_OF_ORDER: &str = "its contents are out of order";

pub(crate) fn read_ids(reader: impl Read) -> Result<(Table, Alphabet, String), Error> {
    let mut input = Input::new(reader);
    let Header { k, note, tokens } = read_header(&mut input, Kind::Ids)?;
    let mut ids = Vec::new();
    for _ in 0..tokens {
        let id = input.number(u32::MAX.into())? as u32;
        if ids.last().is_some_and(|&last| last >= id) {
            return Err(input.damaged(OUT_OF_ORDER));
        }
        ids.push(id);
    }
    Ok((
        read_runs(input, k, tokens)?,
        Alphabet::from_sorted(ids),
        note,
    ))
}

pub(crate) fn read_words(reader: impl Read) -> Result<(Table, WordList, String), Error> {
    let mut input = Input::new(reader);
    let Header { k, note, tokens } = read_header(&mut input, Kind::Words)?;
    let mut words = WordList::default();
    for before in 0..tokens {
        input.string(|word| {
            if before > 0 && words.get(before) >= word {
                Err(OUT_OF_ORDER)
            } else {
                Ok(words.push(word))
            }
        })?;
    }
    Ok((read_runs(input, k, tokens)?, words, note))
}

struct Header {
    k: usize,
    note: String,
    tokens: u32,
}

fn read_header(input: &mut Input<impl Read>, expected: Kind) -> Result<Header, Error> {
    let start = input.peek(MAGIC.len())?;
    if start.is_empty() || start.iter().zip(MAGIC).any(|(&a, b)| a != b) {
        return Err(Error::NotAModel);
    }
    input.bytes::<8>()?;
    match u32::from_le_bytes(input.bytes()?) {
        0 => return Err(input.damaged("its version is 0")),
        VERSION => {}
        version => return Err(Error::NewerVersion { version }),
    }
    let [kind, k] = input.bytes()?.map(usize::from);
    let Some(&kind) = [Kind::Ids, Kind::Words]
        .get(kind)
        .filter(|_| (1..=MAX_K).contains(&k))
    else {
        return Err(input.damaged("its kind or its k is out of range"));
    };
    if kind != expected {
        return Err(Error::WrongKind {
            expected: expected.name(),
            found: kind.name(),
        });
    }
    let note = input.string(|note| Ok(note.to_owned()))?;
    Ok(Header {
        k,
        note,
        tokens: input.number(MAX_ROWS)? as u32,
    })
}

fn read_runs(input: Input<impl Read>, k: usize, highest: u32) -> Result<Table, Error> {
    let builder = TableBuilder::new(k, highest);
    with_key!(builder.packing(), K => read_runs_into::<K>(builder, input, highest))
}

fn read_runs_into<K: Key>(
    mut builder: TableBuilder,
    mut input: Input<impl Read>,
    highest: u32,
) -> Result<Table, Error> {
    let mut run = vec![PADDING; builder.packing().width()];
    let size = symbol_size(highest);
    for row in 0..input.number(MAX_ROWS)? {
        let longest = 1 + run.len() * size + LONGEST_NUMBER;
        let count = input.parse(longest, |bytes| {
            parse_run(bytes, &mut run, size, highest, row == 0)
        })?;
        let key: K = builder.packing().pack(run.iter().copied()).key;
        builder
            .push(key.as_ref(), count)
            .map_err(|_| input.damaged("its counts overflow"))?;
    }
    input.finish()?;
    Ok(builder.finish())
}

/// Turns `run` from the one before into the next. Returns its count, and its length in bytes.
#[inline]
fn parse_run(
    bytes: &[u8],
    run: &mut [u32],
    size: usize,
    highest: u32,
    is_first: bool,
) -> Result<(u64, usize), &'static str> {
    let shared = usize::from(*bytes.first().ok_or(CUT_SHORT)?);
    let &before = run
        .get(shared)
        .filter(|_| !is_first || shared == 0)
        .ok_or(OUT_OF_ORDER)?;
    let (mut at, mut least, mut most) = (1, u32::MAX, 0);
    // Going through the shared places too leaves no branch to mispredict.
    for (place, symbol) in run.iter_mut().enumerate() {
        // The count and the checksum follow, so four bytes can always be read.
        let four = bytes
            .get(at..at + 4)
            .and_then(<[u8]>::first_chunk)
            .ok_or(CUT_SHORT)?;
        let read = u32::from_le_bytes(*four) & u32::MAX >> (32 - 8 * size);
        *symbol = select_unpredictable(place < shared, *symbol, read);
        at += select_unpredictable(place < shared, 0, size);
        (least, most) = (least.min(*symbol), most.max(*symbol));
    }
    let (count, len) = parse_number(&bytes[at..])?;
    let is_padding = run.iter().map(|&symbol| symbol == PADDING);
    if most > highest || count == 0 || least == PADDING && misplaced_padding(is_padding).is_some() {
        return Err("a run is impossible");
    }
    if is_first || run[shared] > before {
        Ok((count, at + len))
    } else {
        Err(OUT_OF_ORDER)
    }
}
