//! Reads one span of one part in rank order.
//!
//! A part finds its shallow ranks most cheaply many at a time, so a cursor asks for them in batches
//! of growing size, and keeps the latest batch.

use smallvec::SmallVec;

use crate::ranking::Part;
use crate::segment::{LEADERS, NO_ENTRY, Span};
use crate::store::Place;

/// The size of the batch after the leaders. Few readers go further than a second or third page.
const SECOND_BATCH: u32 = 30;

/// A position in a span. It borrows nothing, so each call is given the parts.
#[derive(Clone)]
pub(super) struct Cursor {
    part: u32,
    span: Span,
    /// The rank, within the span, of the next entry to read.
    rank: u32,
    /// How many entries the span lists.
    count: u32,
    /// The entries from rank 0 on, as far as they have been fetched.
    batch: SmallVec<[u32; LEADERS]>,
}

impl Cursor {
    #[inline]
    pub(super) fn new(part: u32, span: Span, count: u32) -> Self {
        Self {
            part,
            span,
            rank: 0,
            count,
            batch: SmallVec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self, parts: &[Part]) -> Option<Place> {
        let rank = self.rank;
        self.rank += 1;
        self.place_at(parts, rank)
    }

    /// Moves on by `stride` entries, or by as many as are left. Returns by how many.
    #[inline]
    pub(super) fn advance(&mut self, stride: u32) -> u32 {
        let moved = stride.min(self.left());
        self.rank += moved;
        moved
    }

    /// Returns the last entry that [`Self::advance`] would pass, without moving.
    pub(super) fn peek(&mut self, parts: &[Part], stride: u32) -> Option<Place> {
        let ahead = stride.min(self.left()).checked_sub(1)?;
        self.place_at(parts, self.rank + ahead)
    }

    /// Returns the entry after so many more, without moving, and without fetching a batch.
    #[inline]
    pub(super) fn look_ahead(&self, parts: &[Part], skipped: u32) -> Option<Place> {
        let entry = parts[self.part as usize].nth(self.span, self.rank + skipped)?;
        Some(Place::new(self.part, entry))
    }

    /// Returns all entries of the span, whether or not they were read, in no order.
    pub(super) fn into_unordered(self, parts: &[Part]) -> impl Iterator<Item = Place> {
        let part = self.part;
        let entries = parts[part as usize].listed_entries(self.span);
        entries.map(move |entry| Place::new(part, entry))
    }

    #[inline]
    fn left(&self) -> u32 {
        self.count - self.rank
    }

    #[inline(always)]
    fn place_at(&mut self, parts: &[Part], rank: u32) -> Option<Place> {
        let entry = match self.batch.get(rank as usize) {
            Some(&entry) => entry,
            None => self.look_up(&parts[self.part as usize], rank)?,
        };
        (entry != NO_ENTRY).then_some(Place::new(self.part, entry))
    }

    /// Returns the entry at a rank beyond the batch, and fetches a larger batch if that pays.
    fn look_up(&mut self, part: &Part, rank: u32) -> Option<u32> {
        if (rank as usize) < LEADERS {
            self.batch = SmallVec::from_buf(part.leaders(self.span));
            // The caller is about to read their texts, and these cache misses can overlap.
            part.segment().fetch_keys(self.batch.iter().copied());
        } else if rank < Part::SHALLOW_RANKS && !part.has_deep_index(self.span) {
            let size = if rank < SECOND_BATCH {
                SECOND_BATCH
            } else {
                Part::SHALLOW_RANKS
            };
            let scores = part.best_scores(self.span, size as usize);
            self.batch = scores.iter().map(|score| score.entry()).collect();
        } else {
            return part.nth(self.span, rank);
        }
        self.batch.get(rank as usize).copied()
    }
}
