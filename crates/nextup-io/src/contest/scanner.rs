//! Finds words and reads numbers, eight bytes at a time.

use std::io::Read;
use std::ops::{Range, RangeInclusive};

use crate::Error;
use crate::chunks::{Chunks, count_lines, is_space};

const ONES: u64 = u64::MAX / 0xFF;
const HIGH_BITS: u64 = ONES * 0x80;
/// Follows the text, so that eight bytes can be read from any token.
const PADDING: &str = "        ";

#[derive(Debug)]
pub(super) struct Scanner<R> {
    chunks: Chunks<R>,
    text: String,
    /// Where the text ends and the padding begins.
    end: usize,
    at: usize,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { chunks: Chunks::new(reader), text: String::new(), end: 0, at: 0 }
    }

    /// Moves to the next token, if there is one. Unless told to `keep` the text before it, that may
    /// be dropped.
    #[inline]
    fn find_token(&mut self, keep: bool) -> Result<bool, Error> {
        loop {
            while self.at < self.end {
                if !is_space(self.text.as_bytes()[self.at]) {
                    return Ok(true);
                }
                self.at += 1;
            }
            if !self.refill(keep)? {
                return Ok(false);
            }
        }
    }

    #[cold]
    fn refill(&mut self, keep: bool) -> Result<bool, Error> {
        self.at = if keep { self.end } else { 0 };
        self.text.truncate(self.at);
        let has_more = self.chunks.append_to(&mut self.text)?;
        self.end = self.text.len();
        self.text.push_str(PADDING);
        Ok(has_more)
    }

    #[inline]
    fn eight_bytes(&self, at: usize) -> u64 {
        u64::from_le_bytes(*self.text.as_bytes()[at..].first_chunk().expect("the text is padded"))
    }

    /// The next token's place in [`Self::text`].
    #[inline(always)]
    pub(super) fn token(&mut self, expected: &str, keep: bool) -> Result<Range<usize>, Error> {
        if !self.find_token(keep)? {
            return Err(Error::cut_off(self.chunks.last_line(), expected));
        }
        let (start, mut end) = (self.at, self.at);
        loop {
            // The lowest bit set marks the first byte that is a space or below.
            let bytes = self.eight_bytes(end);
            let low = bytes.wrapping_sub(ONES * 0x21) & !bytes & HIGH_BITS;
            end += low.trailing_zeros() as usize / 8;
            if low != 0 {
                if is_space(self.text.as_bytes()[end]) {
                    self.at = end + 1;
                    return Ok(start..end);
                }
                end += 1;
            }
        }
    }

    #[inline]
    pub(super) fn text(&self, token: Range<usize>) -> &str {
        &self.text[token]
    }

    /// Drops the text that was read, if there is much of it. Tokens that are kept call for this.
    #[inline]
    pub(super) fn compact(&mut self) {
        let read = self.at.min(self.end);
        if read > self.end / 4 * 3 {
            self.text.drain(..read);
            (self.at, self.end) = (0, self.end - read);
        }
    }

    #[inline]
    pub(super) fn word(&mut self, expected: &str) -> Result<&str, Error> {
        self.token(expected, false).map(|token| self.text(token))
    }

    #[inline]
    pub(super) fn number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64, Error> {
        self.number_or(what, range, None, false)
    }

    /// Reads a number in `range`, or `too_large` for one that overflows.
    #[inline]
    pub(super) fn number_or(
        &mut self,
        what: &str,
        range: RangeInclusive<u64>,
        too_large: Option<u64>,
        keep: bool,
    ) -> Result<u64, Error> {
        if self.find_token(keep)?
            && let Some((number, end)) = plain_number(self.text.as_bytes(), self.at)
            && range.contains(&number)
        {
            self.at = end + 1;
            return Ok(number);
        }
        self.odd_number(what, range, too_large, keep)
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
        let mut left = count;
        while left > 0 {
            // While one byte separates the numbers, the place stays in a register.
            let (text, mut at) = (self.text.as_bytes(), self.at);
            while left > 1
                && let Some((number, end)) =
                    plain_number(text, at).filter(|(number, _)| range.contains(number))
            {
                take(number);
                (at, left) = (end + 1, left - 1);
            }
            self.at = at;
            take(self.number(what, range.clone())?);
            left -= 1;
        }
        Ok(())
    }

    #[cold]
    fn odd_number(
        &mut self,
        what: &str,
        range: RangeInclusive<u64>,
        too_large: Option<u64>,
        keep: bool,
    ) -> Result<u64, Error> {
        let expected = match too_large {
            Some(_) => format!("{what} (a whole number from {})", range.start()),
            None => format!("{what} (a whole number from {} to {})", range.start(), range.end()),
        };
        let token = self.token(&expected, keep)?;
        let text = self.text(token.clone());
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        let number = text.parse().ok().or(too_large.filter(|_| is_digits));
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.unexpected(&expected, token))
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        if !self.find_token(false)? {
            return Ok(());
        }
        let token = self.token("", false)?;
        Err(self.unexpected("the end of the input", token))
    }

    fn unexpected(&self, expected: &str, token: Range<usize>) -> Error {
        Error::unexpected(
            self.chunks.line - count_lines(&self.text[token.start..]),
            expected,
            self.text(token),
        )
    }
}

/// The value and end of the token at `start`, if it is 1 to 19 digits.
#[inline(always)]
fn plain_number(text: &[u8], start: usize) -> Option<(u64, usize)> {
    const POWERS: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
    let (mut number, mut end) = (0u64, start);
    loop {
        let bytes = u64::from_le_bytes(*text.get(end..)?.first_chunk()?);
        let digits = bytes ^ (ONES * u64::from(b'0'));
        let not_digits = (digits.wrapping_add(ONES * (0x80 - 10)) | digits) & HIGH_BITS;
        if not_digits == 0 {
            (number, end) =
                (number.wrapping_mul(100_000_000).wrapping_add(eight_digits(digits)), end + 8);
            continue;
        }
        let len = not_digits.trailing_zeros() / 8;
        let last = eight_digits(digits << (56 - 8 * len) << 8);
        (number, end) =
            (number.wrapping_mul(POWERS[len as usize]).wrapping_add(last), end + len as usize);
        return (is_space((bytes >> (8 * len)) as u8) && (1..20).contains(&(end - start)))
            .then_some((number, end));
    }
}

/// The value of eight digits, the first of which is in the lowest byte.
#[inline]
fn eight_digits(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
