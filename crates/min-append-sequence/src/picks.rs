//! Iterating over a schedule.

use core::fmt;
use core::iter::FusedIterator;

use crate::engine::Cursor;
use crate::pick::{Pick, size_hint};

/// The iterator that [`Schedule::picks`](crate::Schedule::picks) returns.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Picks<'a> {
    cursor: Cursor<'a>,
    /// The position of the next pick, which is never past `end`.
    next: u128,
    /// The first position that has no pick. It can be 2⁶⁴, which is why both have 128 bits.
    end: u128,
}

impl<'a> Picks<'a> {
    pub(crate) fn new(cursor: Cursor<'a>, from: u64, end: u128) -> Self {
        Self {
            cursor,
            next: end.min(from.into()),
            end,
        }
    }
}

impl Iterator for Picks<'_> {
    type Item = Pick;

    #[inline]
    fn next(&mut self) -> Option<Pick> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Pick> {
        let position = self.next + skipped as u128;
        if position >= self.end {
            self.next = self.end;
            return None;
        }
        self.next = position + 1;
        Some(self.cursor.visit(position as u64))
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(mut self) -> Option<Pick> {
        if self.next >= self.end {
            return None;
        }
        let last_position = (self.end - 1) as u64;
        Some(self.cursor.visit(last_position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint(self.end - self.next)
    }
}

impl FusedIterator for Picks<'_> {}

impl fmt::Debug for Picks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picks")
            .field("next", &self.next)
            .finish_non_exhaustive()
    }
}
