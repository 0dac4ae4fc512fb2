//! The entries that may match in a stage, in all readings, from the greatest standing down.
//!
//! The rows of small spans are scored at once. Large spans are read only as far as they could hold
//! an entry that stands above the best one that is known.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::frontier::Frontier;
use super::lookup::{PartSpan, Spans};
use super::scorer::{Scorer, Standing, Worths};
use crate::ranking::Part;
use crate::segment::Span;
use crate::store::Place;

/// An entry, with a standing that its true one is not above.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub(super) standing: Standing<'a>,
    pub(super) status: Status,
}

/// What has yet to be asked about a candidate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    /// It has a row that the reading with this index found.
    Found(u8),
    /// It matches with this score, and passes the filters.
    Matched,
    /// The caller's signal is in its score too.
    Signalled,
}

#[derive(Clone, Default)]
pub(super) struct Candidates<'a> {
    known: BinaryHeap<Candidate<'a>>,
    unread: Vec<Unread<'a>>,
}

/// The large spans that one reading found in one part.
#[derive(Clone)]
struct Unread<'a> {
    reading: u8,
    worths: Worths,
    frontier: Frontier<'a>,
}

impl<'a> Candidates<'a> {
    #[inline]
    pub(super) fn push(&mut self, standing: Standing<'a>, status: Status) {
        self.known.push(Candidate { standing, status });
    }

    /// Adds the rows that a reading found. An entry comes up once or more for each of its rows.
    #[inline]
    pub(super) fn push_spans(
        &mut self,
        parts: &'a [Part],
        scorer: &Scorer,
        reading: u8,
        worths: &Worths,
        spans: Spans,
    ) {
        for in_part in outermost(spans).chunk_by(|one, other| one.part == other.part) {
            let part = in_part[0].part;
            let mut large: SmallVec<[Span; 2]> = SmallVec::new();
            for &found in in_part {
                if found.span.node().is_some() {
                    large.push(found.span);
                } else {
                    self.push_rows(parts, scorer, reading, worths, found);
                }
            }
            if !large.is_empty() {
                self.unread.push(Unread {
                    reading,
                    worths: worths.clone(),
                    frontier: Frontier::new(parts, part, &large, scorer, worths),
                });
            }
        }
    }

    #[inline]
    fn push_rows(
        &mut self,
        parts: &'a [Part],
        scorer: &Scorer,
        reading: u8,
        worths: &Worths,
        found: PartSpan,
    ) {
        let part = &parts[found.part as usize];
        let rows = part.segment().rows();
        let candidates = found.span.rows().filter_map(|row| {
            let entry = rows.entry(row);
            let kinds = rows.kinds(row).intersection(worths.kinds);
            if kinds.is_empty() || !part.is_listed(entry) {
                return None;
            }
            let mut standing = Standing::unscored(parts, Place::new(found.part, entry));
            standing.score = scorer.best_score(worths, kinds, &standing);
            let status = Status::Found(reading);
            Some(Candidate { standing, status })
        });
        self.known.reserve(found.span.rows().len());
        self.known.extend(candidates);
    }

    /// Drops all that a reading found and that was not checked.
    pub(super) fn drop_found_by(&mut self, reading: u8) {
        self.known
            .retain(|candidate| candidate.status != Status::Found(reading));
        self.unread.retain(|unread| unread.reading != reading);
    }

    /// Takes out the candidate of the greatest standing.
    #[inline]
    pub(super) fn pop(&mut self, scorer: &Scorer) -> Option<Candidate<'a>> {
        loop {
            let indexes = 0..self.unread.len();
            let Some(best) = indexes.max_by_key(|&index| self.unread[index].frontier.bound())
            else {
                return self.known.pop();
            };
            let unread = &mut self.unread[best];
            let best_known = self.known.peek().map(|candidate| &candidate.standing);
            if best_known >= unread.frontier.bound() {
                return self.known.pop();
            }
            if let Some(standing) = unread.frontier.step(scorer, &unread.worths) {
                let status = Status::Found(unread.reading);
                self.push(standing, status);
            }
        }
    }
}

/// Returns the spans that lie in no other, ascending. Two spans either nest or are apart.
#[inline]
fn outermost(mut spans: Spans) -> Spans {
    spans.sort_unstable_by_key(|found| {
        let rows = found.span.rows();
        (found.part, rows.start, Reverse(rows.end))
    });
    spans.dedup_by(|later, kept| {
        later.part == kept.part && later.span.rows().end <= kept.span.rows().end
    });
    spans
}

impl Ord for Candidate<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.standing.cmp(&other.standing)
    }
}

impl PartialOrd for Candidate<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.standing == other.standing
    }
}

impl Eq for Candidate<'_> {}
