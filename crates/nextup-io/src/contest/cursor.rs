//! Finds tokens 64 bytes at a time, and reads numbers eight digits at a time.

use std::ops::{Range, RangeInclusive};

use crate::text::spaces::{BLOCK, space_bits};

/// A place between two tokens of a text that ends in a block of spaces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub(super) next_block: usize,
    /// A bit for each place in the block before that, not yet passed, where a token starts or ends.
    edges: u64,
}

impl Cursor {
    pub(super) fn at(place: usize) -> Self {
        Self {
            next_block: place,
            edges: 0,
        }
    }

    #[inline(always)]
    pub(super) fn next_token(&mut self, text: &[u8]) -> Option<Range<usize>> {
        Some(self.next_edge(text, false)?..self.next_edge(text, true)?)
    }

    /// Passes a token, and returns its value if it is plainly a number in `range`.
    #[inline(always)]
    pub(super) fn next_number(&mut self, text: &[u8], range: &RangeInclusive<u64>) -> Option<u64> {
        plain_number(text, self.next_token(text)?).filter(|number| range.contains(number))
    }

    #[inline(always)]
    fn next_edge(&mut self, text: &[u8], is_in_token: bool) -> Option<usize> {
        while self.edges == 0 {
            let in_token = !space_bits(text.get(self.next_block..)?.first_chunk()?);
            self.edges = in_token ^ (in_token << 1 | u64::from(is_in_token));
            self.next_block += BLOCK;
        }
        let edge = self.next_block + self.edges.trailing_zeros() as usize - BLOCK;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

/// The value of a token, if it is at most 19 digits.
#[inline(always)]
fn plain_number(text: &[u8], token: Range<usize>) -> Option<u64> {
    const ONES: u64 = u64::MAX / 0xFF;
    // Reads `len` digits, from 1 to 8.
    let part = |start: usize, len: usize| {
        let bytes = u64::from_le_bytes(*text.get(start..)?.first_chunk()?);
        let digits = (bytes ^ (ONES * u64::from(b'0'))) << (64 - 8 * len);
        let not_digits = (digits.wrapping_add(ONES * (0x80 - 10)) | digits) & (ONES * 0x80);
        (not_digits == 0).then(|| eight_digits(digits))
    };
    let Range { start, end } = token;
    let unit = 100_000_000;
    match end - start {
        len @ ..=8 => part(start, len),
        len @ ..=16 => Some(part(start, len - 8)? * unit + part(end - 8, 8)?),
        len @ ..=19 => {
            Some((part(start, len - 16)? * unit + part(end - 16, 8)?) * unit + part(end - 8, 8)?)
        }
        _ => None,
    }
}

/// The value of eight digits, the first of which is in the lowest byte.
#[inline]
fn eight_digits(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
