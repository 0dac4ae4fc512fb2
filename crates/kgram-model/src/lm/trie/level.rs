//! The n-grams of one order above the unigrams.
//!
//! A record has, from its lowest bit: the word, the code of the probability, and below the highest
//! order the code of the back-off weight and the low 8 bits of where its followers start. The other
//! bits of that start seldom change, so a short list has the slots at which they go up by one.
//!
//! The columns may come from a file that was tampered with, so no slot that is read is trusted.

use std::ops::Range;

use crate::lm::ngram::{BackoffWeight, Markers};
use crate::machine::{partition_point, prefetch};
use crate::store::Column;

pub(super) const CODE_BITS: u32 = 8;
pub(super) const CODES: usize = 1 << CODE_BITS;
/// So many bits of where a record's followers start are in the record.
pub(super) const LOW_BITS: u32 = 8;
/// The bytes after the last record, which let each be read as one `u64`.
pub(super) const SPARE_BYTES: usize = 8;
/// So many slots share a hint.
const BLOCK_LEN: u32 = 256;

/// The widths of the fields of a record.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) word_bits: u32,
    pub(super) record_bits: u32,
}

impl Shape {
    pub(super) fn new(markers: Markers, is_highest: bool) -> Self {
        let word_bits = markers.end().ilog2() + 1;
        let more_bits = if is_highest { 0 } else { CODE_BITS + LOW_BITS };
        Self {
            word_bits,
            record_bits: word_bits + CODE_BITS + more_bits,
        }
    }

    /// Returns the bytes that so many n-grams take. A last record has only the end of the followers.
    pub(super) fn bytes_of(self, len: u32) -> u64 {
        ((u64::from(len) + 1) * u64::from(self.record_bits)).div_ceil(8) + SPARE_BYTES as u64
    }
}

#[derive(Clone, Debug)]
pub(super) struct Level {
    pub(super) len: u32,
    shape: Shape,
    probabilities: Box<[f32; CODES]>,
    backoffs: Box<[BackoffWeight; CODES]>,
    records: Column<u8>,
    /// For each multiple of 256 from 256 on, the first slot whose followers start there or later.
    rises: Column<u32>,
    /// For each block of slots, and after the last, how many rises lie before it.
    hints: Column<u32>,
}

impl Level {
    /// Returns `None` if the columns do not have the sizes that go with so many n-grams.
    pub(super) fn new(
        len: u32,
        shape: Shape,
        probabilities: &[f32],
        backoffs: &[BackoffWeight],
        records: Column<u8>,
        rises: Column<u32>,
    ) -> Option<Self> {
        if records.len() as u64 != shape.bytes_of(len) || u32::try_from(rises.len()).is_err() {
            return None;
        }
        let mut hints = Vec::new();
        let mut passed = 0;
        for block in 0..u64::from(len / BLOCK_LEN) + 2 {
            let is_before = |&slot: &u32| u64::from(slot) < block * u64::from(BLOCK_LEN);
            while rises.get(passed).is_some_and(is_before) {
                passed += 1;
            }
            hints.push(passed as u32);
        }
        Some(Self {
            len,
            shape,
            probabilities: Box::new(probabilities.try_into().ok()?),
            backoffs: Box::new(backoffs.try_into().ok()?),
            records,
            rises,
            hints: hints.into(),
        })
    }

    /// Returns what [`Self::new`] takes, as a file stores it.
    pub(super) fn columns(&self) -> [&[u8]; 4] {
        [
            bytemuck::cast_slice(&self.probabilities[..]),
            bytemuck::cast_slice(&self.backoffs[..]),
            self.records.bytes(),
            self.rises.bytes(),
        ]
    }

    /// Returns the bits from a slot's record on, or 0 past the last.
    #[inline(always)]
    fn record(&self, slot: u32) -> u64 {
        let start = u64::from(slot) * u64::from(self.shape.record_bits);
        let bytes = self.records.get((start / 8) as usize..);
        let bytes = bytes.and_then(<[u8]>::first_chunk).unwrap_or(&[0; 8]);
        u64::from_le_bytes(*bytes) >> (start % 8)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        let start = u64::from(slot) * u64::from(self.shape.record_bits);
        prefetch(&self.records, (start / 8) as usize);
    }

    #[inline(always)]
    pub(super) fn word(&self, slot: u32) -> u32 {
        (self.record(slot) & (u64::MAX >> (u64::BITS - self.shape.word_bits))) as u32
    }

    /// Returns one of the bytes that come after a record's word.
    #[inline(always)]
    fn byte(&self, slot: u32, index: u32) -> u8 {
        (self.record(slot) >> (self.shape.word_bits + 8 * index)) as u8
    }

    #[inline(always)]
    pub(super) fn log10_probability(&self, slot: u32) -> f32 {
        self.probabilities[usize::from(self.byte(slot, 0))]
    }

    /// The highest order has no such code, but the same weight for every byte.
    #[inline(always)]
    pub(super) fn backoff(&self, slot: u32) -> BackoffWeight {
        self.backoffs[usize::from(self.byte(slot, 1))]
    }

    /// Returns the slots of an n-gram's followers. It has to be below the highest order.
    #[inline(always)]
    pub(super) fn followers(&self, slot: u32) -> Range<u32> {
        self.start_of_followers(slot)..self.start_of_followers(slot + 1)
    }

    #[inline(always)]
    fn start_of_followers(&self, slot: u32) -> u32 {
        let block = (slot / BLOCK_LEN) as usize;
        let rises = self.hints[block]..self.hints[block + 1];
        let high = partition_point(rises, |rise| self.rises[rise as usize] <= slot);
        (high << LOW_BITS) | u32::from(self.byte(slot, 2))
    }

    /// Returns the first of some slots whose word is not below this one, or their end.
    #[inline(always)]
    pub(super) fn first_from(&self, slots: Range<u32>, word: u32) -> u32 {
        partition_point(slots, |slot| self.word(slot) < word)
    }
}
