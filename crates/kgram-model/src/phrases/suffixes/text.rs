//! The symbols of a shard, in two bytes each or in four.

use std::cmp::Ordering;
use std::io::Write;
use std::ops::Range;

use crate::Error;
use crate::machine::prefetch;
use crate::store::{Column, ColumnReader, ColumnWriter};
use crate::vocabulary::PADDING;

/// A long comparison goes by blocks of so many symbols, which the compiler compares at once.
const BLOCK: usize = 32;

#[derive(Clone, Debug)]
pub(crate) enum Text {
    Narrow(Column<u16>),
    Wide(Column<u32>),
}

/// Evaluates one expression for the symbols of either width.
macro_rules! with_symbols {
    ($text:expr, |$symbols:ident| $body:expr) => {
        match $text {
            Text::Narrow($symbols) => $body,
            Text::Wide($symbols) => $body,
        }
    };
}
pub(super) use with_symbols;

impl Text {
    /// Returns whether the symbols of a vocabulary of so many tokens take two bytes.
    pub(crate) fn is_narrow(vocabulary_len: u32) -> bool {
        vocabulary_len <= u32::from(u16::MAX)
    }

    pub(crate) fn read(file: &mut ColumnReader, vocabulary_len: u32) -> Result<Self, Error> {
        if Self::is_narrow(vocabulary_len) {
            Ok(Self::Narrow(file.column()?))
        } else {
            Ok(Self::Wide(file.column()?))
        }
    }

    pub(crate) fn write(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        with_symbols!(self, |symbols| file.put(symbols))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        with_symbols!(self, |symbols| symbols.len())
    }

    /// Returns the symbol at an offset, or padding past the end.
    #[inline]
    pub(crate) fn get(&self, offset: usize) -> u32 {
        with_symbols!(self, |symbols| symbol_at(symbols, offset))
    }

    #[inline]
    pub(crate) fn prefetch(&self, offset: usize) {
        with_symbols!(self, |symbols| prefetch(symbols, offset));
    }

    /// Returns whether so many symbols from one offset on are those from another.
    #[inline]
    pub(crate) fn are_equal(&self, one: usize, other: usize, len: usize) -> bool {
        let window = |start: usize| -> Range<usize> { start..start.saturating_add(len) };
        with_symbols!(self, |symbols| {
            symbols.get(window(one)) == symbols.get(window(other))
        })
    }
}

#[inline]
pub(super) fn symbol_at<S: Copy + Into<u32>>(symbols: &[S], offset: usize) -> u32 {
    symbols.get(offset).map_or(PADDING, |&symbol| symbol.into())
}

/// Compares the symbols from an offset on with a phrase. They are equal if they begin with it.
#[inline]
pub(super) fn compare<S: Copy + Into<u32>>(
    symbols: &[S],
    offset: usize,
    phrase: &[u32],
) -> Ordering {
    let suffix = symbols.get(offset..).unwrap_or(&[]);
    let mut shared = 0;
    while let Some(&wanted) = phrase.get(shared) {
        let found = symbol_at(suffix, shared);
        if found != wanted {
            return found.cmp(&wanted);
        }
        shared += 1;
        // Most comparisons end within a few symbols, and only the others are worth blocks.
        if shared == BLOCK / 4 && suffix.len() > shared {
            shared += equal_blocks(&suffix[shared..], &phrase[shared..]) * BLOCK;
        }
    }
    Ordering::Equal
}

/// Returns how many of their first blocks are equal.
fn equal_blocks<S: Copy + Into<u32>>(symbols: &[S], phrase: &[u32]) -> usize {
    let (blocks, _) = symbols.as_chunks::<BLOCK>();
    let (wanted_blocks, _) = phrase.as_chunks::<BLOCK>();
    let is_equal = |(block, wanted): &(&[S; BLOCK], &[u32; BLOCK])| {
        let mut differences = 0;
        for index in 0..BLOCK {
            differences |= block[index].into() ^ wanted[index];
        }
        differences == 0
    };
    blocks
        .iter()
        .zip(wanted_blocks)
        .take_while(is_equal)
        .count()
}
