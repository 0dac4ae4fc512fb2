//! Merges spans, of any parts, into one list in rank order.
//!
//! Each span has a cursor. One cursor alone is simply read. Several are kept in a binary heap,
//! ordered by the entry that each has in sight.

use smallvec::SmallVec;

use super::cursor::Cursor;
use super::rank::compare_ranks;
use crate::ranking::Part;
use crate::segment::Span;
use crate::store::Place;

/// The entries of some spans, best first. An entry comes once for each span that it is in.
///
/// It borrows nothing, so each call is given the parts.
#[derive(Clone, Default)]
pub(crate) struct Merge {
    cursors: SmallVec<[Cursor; 2]>,
    /// The heap, with the best head on top. It is written by hand because comparing needs the parts.
    /// Between calls it is either empty, and yet to be built, or has the next entry of each cursor.
    heads: SmallVec<[Head; 2]>,
    /// Whether the top of the heap has been returned already. It is replaced only when the entry
    /// after it is asked for, since finding that may take a larger batch or a deep-rank index.
    is_top_returned: bool,
    /// How many entries are still to come.
    left: usize,
}

/// A cursor that has not run out, and the entry that it has in sight.
#[derive(Clone, Copy)]
struct Head {
    cursor: u32,
    place: Place,
}

impl Merge {
    /// Merges the rows of each part that begin with a folded prefix.
    #[inline]
    pub(crate) fn of_prefix(parts: &[Part], prefix: &[u8]) -> Self {
        let mut merge = Self::default();
        for (part_index, part) in (0..).zip(parts) {
            if let Some(span) = part.segment().span(prefix) {
                merge.push(parts, part_index, span);
            }
        }
        merge
    }

    /// Adds a span. That has to be done before any entry is read.
    #[inline]
    pub(crate) fn push(&mut self, parts: &[Part], part_index: u32, span: Span) {
        let count = parts[part_index as usize].count(span);
        if count > 0 {
            self.left += count as usize;
            self.cursors.push(Cursor::new(part_index, span, count));
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.left
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, parts: &[Part]) -> Option<Place> {
        self.left = self.left.checked_sub(1)?;
        match &mut self.cursors[..] {
            [only] => only.next(parts),
            _ => self.next_of_several(parts),
        }
    }

    /// Passes over so many entries without visiting them, and returns the next.
    pub(crate) fn nth(&mut self, parts: &[Part], skipped: usize) -> Option<Place> {
        self.skip(parts, skipped);
        self.next(parts)
    }

    /// As [`Self::nth`], for a caller who reads no other entry. So no batch is fetched.
    #[inline]
    pub(crate) fn into_nth(mut self, parts: &[Part], skipped: usize) -> Option<Place> {
        match &self.cursors[..] {
            [only] if skipped < self.left => only.look_ahead(parts, skipped as u32),
            _ => self.nth(parts, skipped),
        }
    }

    /// Passes over so many entries, or all that are left, without visiting them.
    #[inline]
    pub(super) fn skip(&mut self, parts: &[Part], count: usize) {
        self.left = self.left.saturating_sub(count);
        if self.left == 0 {
            return;
        }
        match &mut self.cursors[..] {
            [only] => {
                only.advance(count as u32);
            }
            _ => self.skip_in_several(parts, count),
        }
    }

    /// Returns the entries of all its spans, whether or not they were read, in no order.
    pub(super) fn into_unordered(self, parts: &[Part]) -> impl Iterator<Item = Place> {
        let cursors = self.cursors.into_iter();
        cursors.flat_map(|cursor| cursor.into_unordered(parts))
    }

    #[inline(never)]
    fn next_of_several(&mut self, parts: &[Part]) -> Option<Place> {
        self.replace_returned_top(parts);
        if self.heads.is_empty() {
            self.build_heap(parts, 1);
        }
        self.is_top_returned = true;
        Some(self.heads.first()?.place)
    }

    /// Skips in long strides first, then in ever shorter ones, and at last one entry at a time.
    ///
    /// Let each of s cursors look `stride` entries ahead, and take the best entry that they see.
    /// No cursor has more than `stride` entries up to that one, so it is among the next s × stride
    /// of the merge. While that many are still to be skipped, its cursor's whole stride can go.
    fn skip_in_several(&mut self, parts: &[Part], mut to_skip: usize) {
        self.replace_returned_top(parts);
        let cursor_count = self.cursors.len();

        loop {
            // Each round skips about half of what is left, so there are O(log to_skip) rounds.
            let stride = to_skip / (2 * cursor_count);
            if stride <= 1 {
                break;
            }
            self.build_heap(parts, stride as u32);
            while to_skip >= stride * cursor_count {
                let Some(moved) = self.advance_top(parts, stride as u32) else {
                    return;
                };
                to_skip -= moved;
            }
            // These heads are a stride ahead, so they are of no use to what follows.
            self.heads.clear();
        }

        if self.heads.is_empty() {
            self.build_heap(parts, 1);
        }
        for _ in 0..to_skip {
            self.advance_top(parts, 1);
        }
    }

    fn replace_returned_top(&mut self, parts: &[Part]) {
        if self.is_top_returned {
            self.is_top_returned = false;
            self.advance_top(parts, 1);
        }
    }

    /// Builds the heap from the entry that each cursor sees at the end of a stride.
    fn build_heap(&mut self, parts: &[Part], stride: u32) {
        self.heads.clear();
        self.heads.reserve(self.cursors.len());
        for (index, cursor) in (0..).zip(&mut self.cursors) {
            if let Some(place) = cursor.peek(parts, stride) {
                self.heads.push(Head {
                    cursor: index,
                    place,
                });
            }
        }
        for position in (0..self.heads.len() / 2).rev() {
            self.sift_down(parts, position);
        }
    }

    /// Moves the cursor on top of the heap on by up to `stride`, and returns by how much. Returns
    /// `None` if all cursors have run out.
    fn advance_top(&mut self, parts: &[Part], stride: u32) -> Option<usize> {
        let top = self.heads.first_mut()?;
        let cursor = &mut self.cursors[top.cursor as usize];
        let moved = cursor.advance(stride);
        if let Some(place) = cursor.peek(parts, stride) {
            top.place = place;
        } else {
            self.heads.swap_remove(0);
        }
        self.sift_down(parts, 0);
        Some(moved as usize)
    }

    /// Moves a head down the heap until neither of its children is better.
    fn sift_down(&mut self, parts: &[Part], mut position: usize) {
        let heads = &mut self.heads[..];
        loop {
            let mut best = position;
            for child in [2 * position + 1, 2 * position + 2] {
                if child < heads.len()
                    && compare_ranks(parts, heads[child].place, heads[best].place).is_lt()
                {
                    best = child;
                }
            }
            if best == position {
                return;
            }
            heads.swap(position, best);
            position = best;
        }
    }
}
