//! Small tables that spare a search most of its reads of the suffixes and the text.
//!
//! A *rank* is a position in the suffix array, and an *offset* one in the text.

use std::io::Write;
use std::ops::Range;

use super::text::{Text, symbol_at, with_symbols};
use crate::Error;
use crate::machine::{Threads, prefetch};
use crate::memory::{self, Purpose, Shortage};
use crate::store::{Aligned, Column, ColumnReader, ColumnWriter};

/// One suffix in so many has a sample. Their offsets fill a cache line.
pub(super) const SAMPLE_STEP: usize = 16;
/// So many suffixes share one least offset.
pub(super) const BLOCK_LEN: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Guide {
    /// For each symbol from 1, the first rank whose suffix begins with it, and then the end.
    firsts: Column<u32>,
    /// For every sixteenth suffix, the symbols after its first, packed so that they order as it does.
    pub(super) samples: Column<u64>,
    /// The least offset in each block of suffixes.
    pub(super) least_offsets: Column<u32>,
    packing: Packing,
}

/// How symbols go into a sample, the first of them highest.
#[derive(Clone, Copy, Debug)]
struct Packing {
    bits: u32,
    count: usize,
}

impl Packing {
    fn new(vocabulary_len: u32) -> Self {
        let bits = vocabulary_len.max(1).ilog2() + 1;
        let count = (u64::BITS / bits) as usize;
        Self { bits, count }
    }

    #[inline]
    fn pack(self, symbol: impl Fn(usize) -> u32) -> u64 {
        let mut sample = 0;
        for index in 0..self.count {
            sample = (sample << self.bits) | u64::from(symbol(index));
        }
        sample
    }
}

impl Guide {
    pub(super) fn new(
        text: &Text,
        suffixes: &[u32],
        vocabulary_len: u32,
    ) -> Result<Self, Shortage> {
        let packing = Packing::new(vocabulary_len);
        let threads = Threads::all(suffixes.len());
        let sample_count = suffixes.len().div_ceil(SAMPLE_STEP);
        let samples = with_symbols!(text, |symbols| {
            let symbols = &symbols[..];
            Aligned::from_fn(threads, sample_count, Purpose::Index, |sample| {
                let offset = suffixes[sample * SAMPLE_STEP] as usize;
                packing.pack(|index| symbol_at(symbols, offset.saturating_add(1 + index)))
            })
        })?;

        let blocks = suffixes.chunks(BLOCK_LEN);
        let least_offsets = blocks.map(|block| block.iter().fold(u32::MAX, |a, &b| a.min(b)));
        Ok(Self {
            firsts: with_symbols!(text, |symbols| firsts(symbols, vocabulary_len))?.into(),
            samples: samples.freeze(),
            least_offsets: memory::collect(least_offsets, Purpose::Index)?.into(),
            packing,
        })
    }

    pub(super) fn read(
        file: &mut ColumnReader,
        suffix_count: usize,
        vocabulary_len: u32,
    ) -> Result<Self, Error> {
        let guide = Self {
            firsts: file.column()?,
            samples: file.column()?,
            least_offsets: file.column()?,
            packing: Packing::new(vocabulary_len),
        };
        let has_right_sizes = guide.firsts.len() == vocabulary_len as usize + 1
            && guide.samples.len() == suffix_count.div_ceil(SAMPLE_STEP)
            && guide.least_offsets.len() == suffix_count.div_ceil(BLOCK_LEN);
        if !has_right_sizes {
            return Err(file.impossible());
        }
        Ok(guide)
    }

    pub(super) fn write(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put(&self.firsts)?;
        file.put(&self.samples)?;
        file.put(&self.least_offsets)
    }

    /// Returns the ranks of the suffixes that begin with a symbol, which may be any number.
    #[inline]
    pub(super) fn ranks_of(&self, symbol: u32, suffix_count: usize) -> Range<usize> {
        match self.firsts.get((symbol as usize).wrapping_sub(1)..) {
            Some(&[start, end, ..]) => {
                let end = suffix_count.min(end as usize);
                end.min(start as usize)..end
            }
            _ => 0..0,
        }
    }

    #[inline]
    pub(super) fn prefetch_ranks_of(&self, symbol: u32) {
        prefetch(&self.firsts, symbol as usize);
    }

    /// Returns how many symbols a sample holds.
    #[inline]
    pub(super) fn sample_len(&self) -> usize {
        self.packing.count
    }

    /// Returns the least and the greatest sample of a suffix that goes on with these symbols.
    #[inline]
    pub(super) fn samples_of(&self, symbols: &[u32]) -> [u64; 2] {
        let greatest_symbol = u32::MAX >> (u32::BITS - self.packing.bits);
        let filled_with = |filler| {
            let symbol = |index| symbols.get(index).copied().unwrap_or(filler);
            self.packing.pack(symbol)
        };
        [filled_with(0), filled_with(greatest_symbol)]
    }
}

fn firsts<S: Copy + Into<u32>>(symbols: &[S], vocabulary_len: u32) -> Result<Vec<u32>, Shortage> {
    let mut firsts: Vec<u32> = memory::zeroed(vocabulary_len as usize + 1, Purpose::Index)?;
    for &symbol in symbols {
        if let Some(count) = firsts.get_mut(symbol.into() as usize) {
            *count += 1;
        }
    }
    // Padding begins no suffix. Summing turns each symbol's count into where the next one begins.
    firsts[0] = 0;
    for symbol in 1..firsts.len() {
        firsts[symbol] += firsts[symbol - 1];
    }
    Ok(firsts)
}
