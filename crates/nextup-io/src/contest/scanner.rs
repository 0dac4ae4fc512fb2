//! Finds words 64 bytes at a time, and reads numbers eight digits at a time.

use std::io::Read;
use std::ops::{Range, RangeInclusive};

use crate::Error;
use crate::chunks::{Chunks, count_lines, is_space};

const BLOCK: usize = 64;

#[derive(Debug)]
pub(super) struct Scanner<R> {
    chunks: Chunks<R>,
    /// Ends in a block of spaces, so that a block can be read from any token.
    text: String,
    /// Where those spaces begin.
    end: usize,
    cursor: Cursor,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { chunks: Chunks::new(reader), text: String::new(), end: 0, cursor: Cursor::at(0) }
    }

    /// Unless told to `keep` the text before the token, it may drop that.
    #[inline(always)]
    fn next_token(&mut self, keep: bool) -> Result<Option<Range<usize>>, Error> {
        match self.cursor.next_token(self.text.as_bytes()) {
            None => self.token_after_refill(keep),
            token => Ok(token),
        }
    }

    #[cold]
    fn token_after_refill(&mut self, keep: bool) -> Result<Option<Range<usize>>, Error> {
        loop {
            self.text.truncate(if keep { self.end } else { 0 });
            self.cursor = Cursor::at(self.text.len());
            let has_more = self.chunks.append_to(&mut self.text)?;
            self.end = self.text.len();
            self.text.extend([' '; BLOCK]);
            let token = self.cursor.next_token(self.text.as_bytes());
            if token.is_some() || !has_more {
                return Ok(token);
            }
        }
    }

    /// The next token's place in [`Self::text`].
    #[inline(always)]
    pub(super) fn token(&mut self, expected: &str, keep: bool) -> Result<Range<usize>, Error> {
        self.next_token(keep)?.ok_or_else(|| Error::cut_off(self.chunks.last_line(), expected))
    }

    /// Fills in the places of the next tokens.
    #[inline]
    pub(super) fn tokens(
        &mut self,
        expected: &str,
        places: &mut [Range<usize>],
    ) -> Result<(), Error> {
        self.compact();
        let mut cursor = self.cursor;
        for place in places {
            *place = match cursor.next_token(self.text.as_bytes()) {
                Some(token) => token,
                None => {
                    self.cursor = cursor;
                    let token = self.token(expected, true)?;
                    cursor = self.cursor;
                    token
                }
            };
        }
        self.cursor = cursor;
        Ok(())
    }

    #[inline]
    pub(super) fn text(&self, token: Range<usize>) -> &str {
        &self.text[token]
    }

    /// Drops the text that was read, if there is much of it. Tokens that are kept call for this.
    #[inline]
    pub(super) fn compact(&mut self) {
        let read = self.cursor.next_block.saturating_sub(BLOCK);
        if read > self.end / 8 * 7 {
            let read = self.text.floor_char_boundary(read);
            self.text.drain(..read);
            self.cursor.next_block -= read;
            self.end -= read;
        }
    }

    #[inline(always)]
    pub(super) fn word(&mut self, expected: &str) -> Result<&str, Error> {
        self.token(expected, false).map(|token| self.text(token))
    }

    #[inline(always)]
    pub(super) fn number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64, Error> {
        self.number_or(what, range, None, false)
    }

    /// Reads a number in `range`, or `too_large` for one that overflows.
    #[inline(always)]
    pub(super) fn number_or(
        &mut self,
        what: &str,
        range: RangeInclusive<u64>,
        too_large: Option<u64>,
        keep: bool,
    ) -> Result<u64, Error> {
        let token = self.next_token(keep)?;
        match token.clone().and_then(|token| plain_number(self.text.as_bytes(), token)) {
            Some(number) if range.contains(&number) => Ok(number),
            _ => self.odd_number(token, what, range, too_large),
        }
    }

    /// Calls `take` with each of `count` numbers in `range`.
    #[inline]
    pub(super) fn numbers(
        &mut self,
        count: u64,
        what: &str,
        range: RangeInclusive<u64>,
        mut take: impl FnMut(u64),
    ) -> Result<(), Error> {
        (0..count).try_for_each(|_| self.number(what, range.clone()).map(&mut take))
    }

    #[cold]
    fn odd_number(
        &self,
        token: Option<Range<usize>>,
        what: &str,
        range: RangeInclusive<u64>,
        too_large: Option<u64>,
    ) -> Result<u64, Error> {
        let expected = match too_large {
            Some(_) => format!("{what} (a whole number from {})", range.start()),
            None => format!("{what} (a whole number from {} to {})", range.start(), range.end()),
        };
        let token = token.ok_or_else(|| Error::cut_off(self.chunks.last_line(), &expected))?;
        let text = self.text(token.clone());
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        let number = text.parse().ok().or(too_large.filter(|_| is_digits));
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.unexpected(&expected, token))
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let token = self.next_token(false)?;
        token.map_or(Ok(()), |token| Err(self.unexpected("the end of the input", token)))
    }

    fn unexpected(&self, expected: &str, token: Range<usize>) -> Error {
        Error::unexpected(
            self.chunks.line - count_lines(&self.text[token.start..]),
            expected,
            self.text(token),
        )
    }
}

/// A place between two tokens of a text that ends in a block of spaces.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    next_block: usize,
    /// A bit for each place in the block before that, not yet passed, where a token starts or ends.
    edges: u64,
}

impl Cursor {
    fn at(place: usize) -> Self {
        Self { next_block: place, edges: 0 }
    }

    #[inline(always)]
    fn next_token(&mut self, text: &[u8]) -> Option<Range<usize>> {
        Some(self.next_edge(text, false)?..self.next_edge(text, true)?)
    }

    #[inline(always)]
    fn next_edge(&mut self, text: &[u8], is_in_token: bool) -> Option<usize> {
        while self.edges == 0 {
            let in_token = !spaces(text.get(self.next_block..)?.first_chunk()?);
            self.edges = in_token ^ (in_token << 1 | u64::from(is_in_token));
            self.next_block += BLOCK;
        }
        let edge = self.next_block + self.edges.trailing_zeros() as usize - BLOCK;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

/// A bit for each byte that is white space.
#[inline(never)]
fn spaces(block: &[u8; BLOCK]) -> u64 {
    // The comparisons compile to vector code, and the product gathers eight flags in its top byte.
    let flags = block.map(|byte| u8::from(is_space(byte)));
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |bits, eight| bits >> 8 | gather(eight) & 0xFF << 56)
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
    let (Range { start, end }, unit) = (token, 100_000_000);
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
