//! Merges the spans that match, of any tiers, into one list in rank order.

use std::fmt;
use std::iter::FusedIterator;

use smallvec::SmallVec;

use crate::Ranker;
use crate::completion::{Completion, Hit};
use crate::ranking::{PAGE, Page, Span, Tier};

/// Completions in rank order. `nth` and `skip` seek, and `len` is exact.
#[must_use = "iterators are lazy"]
pub struct Completions<'a, T = ()> {
    /// The only borrow. One inside a `SmallVec` would last until the drop, and keep callers from
    /// changing the ranker inside an `if let` on a result.
    ranker: &'a Ranker<T>,
    cursors: SmallVec<[Cursor; 4]>,
    /// With several cursors, once stepping has begun: the next hit of each that has one.
    heads: Heads,
    is_top_returned: bool,
    left: usize,
}

/// Reads one span in rank order, a page at a time.
#[derive(Clone)]
struct Cursor {
    tier: usize,
    span: Span,
    edits: u8,
    rank: u32,
    count: u32,
    page: Page,
    /// The rank after the last on the page.
    page_end: u32,
}

impl Cursor {
    #[inline]
    fn left(&self) -> u32 {
        self.count - self.rank
    }

    #[inline]
    fn hit<'a>(&self, tiers: &'a [Tier], position: u32) -> Hit<'a> {
        Hit { tier: &tiers[self.tier], position, edits: self.edits }
    }

    #[inline(always)]
    fn head(&mut self, tiers: &[Tier]) -> u32 {
        if self.rank >= self.page_end {
            let first = self.rank - self.rank % PAGE as u32;
            (self.page, self.page_end) =
                (tiers[self.tier].page(self.span, first), first + PAGE as u32);
        }
        self.page[(self.rank + PAGE as u32 - self.page_end) as usize]
    }

    /// The position of the last of the next `stride` hits, or of as many as are left.
    fn peek(&mut self, tiers: &[Tier], stride: u32) -> Option<u32> {
        let ahead = stride.min(self.left()).checked_sub(1)?;
        Some(if stride == 1 {
            self.head(tiers)
        } else {
            tiers[self.tier].nth(self.span, self.rank + ahead)
        })
    }
}

/// A binary heap, best first, of a cursor's index and the position that it sees. It is inline so
/// that a query on a few tiers does not allocate.
#[derive(Clone, Default)]
struct Heads(SmallVec<[(usize, u32); 4]>);

impl Heads {
    fn new(tiers: &[Tier], cursors: &mut [Cursor], stride: u32) -> Self {
        let peek =
            |(index, cursor): (usize, &mut Cursor)| Some((index, cursor.peek(tiers, stride)?));
        let mut heads = Self(cursors.iter_mut().enumerate().filter_map(peek).collect());
        (0..heads.0.len() / 2).rev().for_each(|at| heads.sink(tiers, cursors, at));
        heads
    }

    fn hit<'a>(&self, tiers: &'a [Tier], cursors: &[Cursor], at: usize) -> Hit<'a> {
        let (index, position) = self.0[at];
        cursors[index].hit(tiers, position)
    }

    /// Moves the best cursor on by up to `stride`, and returns by how much.
    fn advance(&mut self, tiers: &[Tier], cursors: &mut [Cursor], stride: u32) -> usize {
        let cursor = &mut cursors[self.0[0].0];
        let moved = stride.min(cursor.left());
        cursor.rank += moved;
        match cursor.peek(tiers, stride) {
            Some(position) => self.0[0].1 = position,
            None => _ = self.0.swap_remove(0),
        }
        self.sink(tiers, cursors, 0);
        moved as usize
    }

    fn sink(&mut self, tiers: &[Tier], cursors: &[Cursor], mut at: usize) {
        loop {
            let family = [at, 2 * at + 1, 2 * at + 2].into_iter().filter(|&at| at < self.0.len());
            match family.min_by_key(|&at| self.hit(tiers, cursors, at)) {
                Some(best) if best != at => self.0.swap(std::mem::replace(&mut at, best), best),
                _ => return,
            }
        }
    }
}

impl<'a, T> Completions<'a, T> {
    #[inline]
    pub(crate) fn new(ranker: &'a Ranker<T>) -> Self {
        Self {
            ranker,
            cursors: SmallVec::new(),
            heads: Heads::default(),
            is_top_returned: false,
            left: 0,
        }
    }

    /// Adds a span that overlaps no other.
    #[inline]
    pub(crate) fn push(&mut self, tier: usize, span: Span, edits: u8) {
        let count = self.ranker.tiers[tier].count(span);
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
                self.heads = Heads::new(&self.ranker.tiers, &mut self.cursors, stride as u32);
            }
            while skipped >= if stride > 1 { stride * cursors } else { 1 } {
                skipped -= self.heads.advance(&self.ranker.tiers, &mut self.cursors, stride as u32);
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
            self.heads.advance(&self.ranker.tiers, &mut self.cursors, 1);
        }
    }

    #[inline(never)]
    fn next_of_several(&mut self) -> Hit<'a> {
        self.drop_returned();
        if self.heads.0.is_empty() {
            self.heads = Heads::new(&self.ranker.tiers, &mut self.cursors, 1);
        }
        self.is_top_returned = true;
        self.heads.hit(&self.ranker.tiers, &self.cursors, 0)
    }
}

impl<'a, T> Iterator for Completions<'a, T> {
    type Item = Completion<'a, T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let hit = if let [cursor] = &mut self.cursors[..] {
            let position = cursor.head(&self.ranker.tiers);
            cursor.rank += 1;
            cursor.hit(&self.ranker.tiers, position)
        } else {
            self.next_of_several()
        };
        Some(Completion { hit, slots: &self.ranker.slots })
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
