//! Merges spans, of any parts, into one list in rank order.

use std::cmp::{Ordering, Reverse};

use smallvec::SmallVec;

use crate::ranking::Part;
use crate::segment::{LEADERS, NONE, Span};
use crate::store::Place;

/// An entry that matched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub(crate) place: Place,
    pub(crate) edits: u8,
}

impl Hit {
    /// Orders by rank.
    #[inline]
    pub(crate) fn compare(self, other: Self, parts: &[Part]) -> Ordering {
        if self.place.part != other.place.part {
            return self.compare_in_full(other, parts);
        }
        let score = |hit: Self| parts[hit.place.part as usize].score(hit.place.entry);
        self.edits
            .cmp(&other.edits)
            .then_with(|| score(self).cmp(&score(other)))
    }

    /// The same order without trusting a stored seniority, so it is total whatever an index says.
    /// Sorting needs that.
    pub(crate) fn compare_in_full(self, other: Self, parts: &[Part]) -> Ordering {
        let merit = |Self {
                         place: Place { part, entry },
                         edits,
                     }| {
            let part = &parts[part as usize];
            (
                edits,
                Reverse((part.state(entry).heat, part.segment().weight(entry))),
            )
        };
        let name = |hit: Self| {
            parts[hit.place.part as usize]
                .segment()
                .name(hit.place.entry)
        };
        merit(self)
            .cmp(&merit(other))
            .then_with(|| name(self).cmp(&name(other)))
    }
}

/// Reads one span in rank order.
#[derive(Clone)]
struct Cursor {
    part: u32,
    span: Span,
    edits: u8,
    rank: u32,
    count: u32,
    /// The first entries, as far as they were needed and take no deep-rank index.
    first: SmallVec<[u32; LEADERS]>,
}

impl Cursor {
    #[inline]
    fn left(&self) -> u32 {
        self.count - self.rank
    }

    #[inline(always)]
    fn hit_at(&mut self, parts: &[Part], rank: u32) -> Option<Hit> {
        let entry = self
            .first
            .get(rank as usize)
            .copied()
            .or_else(|| self.look_up(&parts[self.part as usize], rank));
        let place = Place {
            part: self.part,
            entry: entry.filter(|&entry| entry != NONE)?,
        };
        Some(Hit {
            place,
            edits: self.edits,
        })
    }

    fn look_up(&mut self, part: &Part, rank: u32) -> Option<u32> {
        if (rank as usize) < LEADERS {
            self.first = SmallVec::from_buf(part.leaders(self.span));
            part.segment().fetch(self.first.iter().copied());
        } else if rank < Part::SHALLOW && !part.is_indexed(self.span) {
            let most = if rank < 30 {
                30
            } else {
                Part::SHALLOW as usize
            };
            self.first = part
                .best(self.span, most)
                .iter()
                .map(|score| score.entry())
                .collect();
        } else {
            return part.nth(self.span, rank);
        }
        self.first.get(rank as usize).copied()
    }

    /// The last of the next `stride` hits, or of as many as are left.
    fn peek(&mut self, parts: &[Part], stride: u32) -> Option<Hit> {
        let ahead = stride.min(self.left()).checked_sub(1)?;
        self.hit_at(parts, self.rank + ahead)
    }
}

/// It borrows nothing, so each call is given the parts. An entry comes once for each span it is in.
#[derive(Clone, Default)]
pub(crate) struct Merge {
    cursors: SmallVec<[Cursor; 2]>,
    /// With several cursors, once stepping has begun: a binary heap of the index of each that has a
    /// hit in sight, and that hit.
    heads: SmallVec<[(u32, Hit); 2]>,
    /// The hit last returned stays on top until the next is asked for, which may cost far more.
    is_top_returned: bool,
    left: usize,
}

impl Merge {
    /// The rows of each part that begin with `prefix`.
    #[inline]
    pub(crate) fn of_prefix(parts: &[Part], prefix: &[u8]) -> Self {
        let mut this = Self::default();
        for (from, part) in parts.iter().zip(0..) {
            from.segment()
                .span(prefix)
                .into_iter()
                .for_each(|span| this.push(parts, part, span, 0));
        }
        this
    }

    #[inline]
    pub(crate) fn push(&mut self, parts: &[Part], part: u32, span: Span, edits: u8) {
        let count = parts[part as usize].count(span);
        if count > 0 {
            self.left += count as usize;
            self.cursors.push(Cursor {
                part,
                span,
                edits,
                rank: 0,
                count,
                first: SmallVec::new(),
            });
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.left
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, parts: &[Part]) -> Option<Hit> {
        self.left = self.left.checked_sub(1)?;
        let [cursor] = &mut self.cursors[..] else {
            return self.next_of_several(parts);
        };
        cursor.rank += 1;
        cursor.hit_at(parts, cursor.rank - 1)
    }

    /// Passes over so many hits without visiting them, and returns the next.
    ///
    /// If each of s cursors looks `stride` hits ahead, fewer than s × stride hits come before the
    /// best that they see. While that many are still to be skipped, its whole stride can go.
    pub(crate) fn nth(&mut self, parts: &[Part], mut skipped: usize) -> Option<Hit> {
        self.left = self.left.saturating_sub(skipped);
        (self.left > 0).then_some(())?;
        self.drop_returned(parts);
        let cursors = self.cursors.len();
        if let [cursor] = &mut self.cursors[..] {
            cursor.rank += std::mem::take(&mut skipped) as u32;
        }
        while skipped > 0 {
            let stride = (skipped / (2 * cursors)).max(1);
            if stride > 1 || self.heads.is_empty() {
                self.look_ahead(parts, stride as u32);
            }
            while skipped >= if stride > 1 { stride * cursors } else { 1 } {
                skipped -= self.advance(parts, stride as u32)?;
            }
            if stride > 1 {
                self.heads.clear();
            }
        }
        self.next(parts)
    }

    /// All its hits, in no order.
    pub(crate) fn into_hits(self, parts: &[Part]) -> impl Iterator<Item = Hit> {
        self.cursors.into_iter().flat_map(
            |Cursor {
                 part, span, edits, ..
             }| {
                parts[part as usize].entries(span).map(move |entry| Hit {
                    place: Place { part, entry },
                    edits,
                })
            },
        )
    }

    #[inline(never)]
    fn next_of_several(&mut self, parts: &[Part]) -> Option<Hit> {
        self.drop_returned(parts);
        if self.heads.is_empty() {
            self.look_ahead(parts, 1);
        }
        self.is_top_returned = true;
        Some(self.heads.first()?.1)
    }

    fn drop_returned(&mut self, parts: &[Part]) {
        if std::mem::take(&mut self.is_top_returned) {
            self.advance(parts, 1);
        }
    }

    fn look_ahead(&mut self, parts: &[Part], stride: u32) {
        let peek = |(index, cursor): (u32, &mut Cursor)| Some((index, cursor.peek(parts, stride)?));
        self.heads = (0..).zip(&mut self.cursors).filter_map(peek).collect();
        (0..self.heads.len() / 2)
            .rev()
            .for_each(|at| self.sink(parts, at));
    }

    /// Moves the best cursor on by up to `stride`, and returns by how much.
    fn advance(&mut self, parts: &[Part], stride: u32) -> Option<usize> {
        let cursor = &mut self.cursors[self.heads.first()?.0 as usize];
        let moved = stride.min(cursor.left());
        cursor.rank += moved;
        match cursor.peek(parts, stride) {
            Some(hit) => self.heads[0].1 = hit,
            None => _ = self.heads.swap_remove(0),
        }
        self.sink(parts, 0);
        Some(moved as usize)
    }

    fn sink(&mut self, parts: &[Part], mut at: usize) {
        let heads = &mut self.heads[..];
        loop {
            let family = [at, 2 * at + 1, 2 * at + 2]
                .into_iter()
                .filter(|&at| at < heads.len());
            match family.min_by(|&a, &b| heads[a].1.compare(heads[b].1, parts)) {
                Some(best) if best != at => heads.swap(std::mem::replace(&mut at, best), best),
                _ => return,
            }
        }
    }
}
