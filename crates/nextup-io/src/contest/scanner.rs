//! Reads words and numbers, and says what was expected where there is none.

use std::io::Read;
use std::ops::{Range, RangeInclusive};

use super::cursor::Cursor;
use crate::Error;
use crate::text::lines::{Lines, Whole};
use crate::text::spaces::BLOCK;

#[derive(Debug)]
pub(super) struct Scanner<R> {
    lines: Lines<R>,
    /// Ends in a block of spaces, so that a block can be read from any token.
    text: String,
    /// Where those spaces begin.
    end: usize,
    cursor: Cursor,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            lines: Lines::new(reader),
            text: String::new(),
            end: 0,
            cursor: Cursor::at(0),
        }
    }

    /// Unless told to `keep` the text before the token, it may drop that.
    #[cold]
    fn next_token(&mut self, keep: bool) -> Result<Option<Range<usize>>, Error> {
        let mut has_more = true;
        loop {
            let token = self.cursor.next_token(self.text.as_bytes());
            if token.is_some() || !has_more {
                return Ok(token);
            }
            self.text.truncate(if keep { self.end } else { 0 });
            self.cursor = Cursor::at(self.text.len());
            match self.lines.next_block(Whole::Words)? {
                Some(block) => block.append_to(&mut self.text)?,
                None => has_more = false,
            }
            self.end = self.text.len();
            self.text.extend([' '; BLOCK]);
        }
    }

    /// The next token's place in [`Self::text`].
    #[inline(always)]
    pub(super) fn token(&mut self, expected: &str, keep: bool) -> Result<Range<usize>, Error> {
        Ok(match self.cursor.next_token(self.text.as_bytes()) {
            Some(token) => token,
            None => {
                let token = self.next_token(keep)?;
                token.ok_or_else(|| Error::cut_off(self.lines.last_line(), expected))?
            }
        })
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
        let mut ahead = self.cursor;
        Ok(match ahead.next_number(self.text.as_bytes(), &range) {
            Some(number) => {
                self.cursor = ahead;
                number
            }
            None => self.odd_number(what, range, too_large, keep)?,
        })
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
            // Until the text runs out, the cursor stays in registers.
            let text = self.text.as_bytes();
            let mut passed = self.cursor;
            let mut ahead = self.cursor;
            while left > 1
                && let Some(number) = ahead.next_number(text, &range)
            {
                take(number);
                passed = ahead;
                left -= 1;
            }
            self.cursor = passed;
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
            None => format!(
                "{what} (a whole number from {} to {})",
                range.start(),
                range.end()
            ),
        };
        let token = self.token(&expected, keep)?;
        let text = self.text(token.clone());
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        let number = match text.parse() {
            Ok(number) => Some(number),
            Err(_) if is_digits => too_large,
            Err(_) => None,
        };
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.unexpected(&expected, token))
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let token = self.next_token(false)?;
        token.map_or(Ok(()), |token| {
            Err(self.unexpected("the end of the input", token))
        })
    }

    fn unexpected(&self, expected: &str, token: Range<usize>) -> Error {
        let breaks_after = self.text[token.start..].matches('\n').count() as u64;
        let line = self.lines.next_line().saturating_sub(breaks_after).max(1);
        Error::unexpected(line, expected, self.text(token))
    }
}
