//! Merges the spans that match, of any tiers, into one list in rank order.

use std::fmt;
use std::iter::FusedIterator;

use smallvec::SmallVec;

use crate::completion::{Completion, Hit};
use crate::slots::Slots;
use crate::tier::{PAGE, Page, Span, Tier};

/// Completions in rank order. `nth` and `skip` seek, and `len` is exact.
#[must_use = "iterators are lazy"]
pub struct Completions<'a, T = ()> {
    slots: &'a Slots<T>,
    cursors: SmallVec<[Cursor<'a>; 4]>,
    /// With several cursors, once stepping has begun: the next hit of each that has one.
    heads: Heads<'a>,
    is_top_returned: bool,
    left: usize,
}

/// A binary heap, best first, of a hit and its cursor's index. It is inline so that a query on a
/// few tiers does not allocate.
#[derive(Clone, Default)]
struct Heads<'a>(SmallVec<[(Hit<'a>, u32); 4]>);

/// Reads one span in rank order, a page at a time.
#[derive(Clone)]
struct Cursor<'a> {
    tier: &'a Tier,
    span: Span,
    edits: u8,
    rank: u32,
    count: u32,
    page: Page,
    /// The rank after the last on the page.
    page_end: u32,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn left(&self) -> u32 {
        self.count - self.rank
    }

    #[inline]
    fn head(&mut self) -> Hit<'a> {
        let on_page = self.rank % PAGE as u32;
        if self.rank >= self.page_end {
            self.page = self.tier.page(self.span, self.rank - on_page);
            self.page_end = self.rank - on_page + PAGE as u32;
        }
        Hit { tier: self.tier, position: self.page[on_page as usize], edits: self.edits }
    }

    /// The last of the next `stride` hits, or of as many as are left.
    #[inline]
    fn peek(&mut self, stride: u32) -> Option<Hit<'a>> {
        let ahead = stride.min(self.left()).checked_sub(1)?;
        if stride == 1 {
            return Some(self.head());
        }
        let position = self.tier.nth(self.span, self.rank + ahead);
        Some(Hit { tier: self.tier, position, edits: self.edits })
    }
}

impl<'a> Heads<'a> {
    fn new(cursors: &mut [Cursor<'a>], stride: u32) -> Self {
        let peek = |(cursor, index): (&mut Cursor<'a>, u32)| Some((cursor.peek(stride)?, index));
        let mut heads = Self(cursors.iter_mut().zip(0..).filter_map(peek).collect());
        (0..heads.0.len() / 2).rev().for_each(|at| heads.sink(at));
        heads
    }

    /// Moves the best cursor on by up to `stride`, and returns by how much.
    fn advance(&mut self, cursors: &mut [Cursor<'a>], stride: u32) -> usize {
        let cursor = &mut cursors[self.0[0].1 as usize];
        let moved = stride.min(cursor.left());
        cursor.rank += moved;
        match cursor.peek(stride) {
            Some(hit) => self.0[0].0 = hit,
            None => drop(self.0.swap_remove(0)),
        }
        self.sink(0);
        moved as usize
    }

    fn sink(&mut self, mut at: usize) {
        let children =
            |at: usize, len: usize| (2 * at + 1..=2 * at + 2).filter(move |&child| child < len);
        while let Some(child) = children(at, self.0.len()).min_by_key(|&child| self.0[child].0) {
            if self.0[at].0 < self.0[child].0 {
                break;
            }
            self.0.swap(at, child);
            at = child;
        }
    }
}

impl<'a, T> Completions<'a, T> {
    #[inline]
    pub(crate) fn new(slots: &'a Slots<T>) -> Self {
        Self {
            slots,
            cursors: SmallVec::new(),
            heads: Heads::default(),
            is_top_returned: false,
            left: 0,
        }
    }

    /// Adds a span that overlaps no other.
    #[inline]
    pub(crate) fn push(&mut self, tier: &'a Tier, span: Span, edits: u8) {
        let count = tier.count(span);
        if count > 0 {
            self.left += count as usize;
            self.cursors.push(Cursor {
                tier,
                span,
                edits,
                rank: 0,
                count,
                page: [0; PAGE],
                page_end: 0,
            });
        }
    }

    /// Passes over fewer hits than are left, without visiting them.
    ///
    /// If each of s cursors looks `stride` hits ahead, fewer than s × stride hits come before the
    /// best that they see. While that many are still to be skipped, its whole stride can go.
    fn seek(&mut self, mut skipped: usize) {
        self.left -= skipped;
        self.drop_returned();
        let cursors = self.cursors.len();
        if let [cursor] = &mut self.cursors[..] {
            return cursor.rank += skipped as u32;
        }
        while skipped > 0 {
            let stride = (skipped / (2 * cursors)).max(1);
            if stride > 1 || self.heads.0.is_empty() {
                self.heads = Heads::new(&mut self.cursors, stride as u32);
            }
            while skipped >= if stride > 1 { stride * cursors } else { 1 } {
                skipped -= self.heads.advance(&mut self.cursors, stride as u32);
            }
            if stride > 1 {
                self.heads.0.clear();
            }
        }
    }

    /// The hit last returned stays on top until the next is asked for, so that reading ten does
    /// not build the index for the eleventh.
    fn drop_returned(&mut self) {
        if std::mem::take(&mut self.is_top_returned) {
            self.heads.advance(&mut self.cursors, 1);
        }
    }

    fn next_of_several(&mut self) -> Hit<'a> {
        self.drop_returned();
        if self.heads.0.is_empty() {
            self.heads = Heads::new(&mut self.cursors, 1);
        }
        self.is_top_returned = true;
        self.heads.0[0].0
    }
}

impl<'a, T> Iterator for Completions<'a, T> {
    type Item = Completion<'a, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let hit = if let [cursor] = &mut self.cursors[..] {
            let hit = cursor.head();
            cursor.rank += 1;
            hit
        } else {
            self.next_of_several()
        };
        Some(Completion { hit, slots: self.slots })
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        if skipped >= self.left {
            self.left = 0;
            return None;
        }
        self.seek(skipped);
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    fn count(self) -> usize {
        self.left
    }

    fn last(mut self) -> Option<Self::Item> {
        self.nth(self.left.checked_sub(1)?)
    }
}

impl<T> ExactSizeIterator for Completions<'_, T> {}

impl<T> FusedIterator for Completions<'_, T> {}

impl<T> Clone for Completions<'_, T> {
    fn clone(&self) -> Self {
        Self { cursors: self.cursors.clone(), heads: self.heads.clone(), ..*self }
    }
}

impl<T> fmt::Debug for Completions<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completions").field("len", &self.left).finish_non_exhaustive()
    }
}
