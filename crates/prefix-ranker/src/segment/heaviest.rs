//! Reads the entries that have a row of one kind in some large spans, heaviest first.
//!
//! A span's first entries are its leaders of that kind. Only when those are used up is it *opened*:
//! its large children take its place, and the rows of its small ones are listed. The leaders come
//! up again then, so a reader has to pass over repeats. It also sees hidden and removed entries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::frozen::Segment;
use super::kinds::Kind;
use super::leaders::LEADERS;
use super::record::NO_ENTRY;
use super::trie::Span;

#[derive(Clone)]
pub(crate) struct Heaviest<'a> {
    segment: &'a Segment,
    kind: Kind,
    /// The best lead. It is kept apart from the heap, so that reading leaders allocates nothing.
    head: Option<Lead>,
    others: BinaryHeap<Lead>,
}

/// An entry, and what comes after it. The greater lead is the heavier one, and then the one of the
/// earlier name: a segment that has nodes numbers its entries in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    weight: u64,
    entry: Reverse<u32>,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// The entry is the last leader of this span, and was read. It stands in for the span's other
    /// entries, none of which is better.
    Unopened(Span),
    /// The entry is the leader at this position.
    Leader(Span, u8),
    Row,
}

impl<'a> Heaviest<'a> {
    pub(crate) fn new(segment: &'a Segment, kind: Kind) -> Self {
        Self {
            segment,
            kind,
            head: None,
            others: BinaryHeap::new(),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// Adds a span. It has to be part of a segment that has nodes.
    #[inline]
    pub(crate) fn push_span(&mut self, span: Span) {
        if span.node().is_some() {
            self.push_leader(span, 0);
        } else {
            self.push_rows(span);
        }
    }

    /// Returns an entry that is at least as good as all that are still to come, and its weight.
    #[inline]
    pub(crate) fn bound(&self) -> Option<(u32, u64)> {
        self.head.map(|lead| (lead.entry.0, lead.weight))
    }

    /// Returns how many rows of equal keys the next step has to list. Those can be very many.
    pub(crate) fn rows_in_next_step(&self) -> usize {
        match self.head.map(|lead| lead.source) {
            Some(Source::Unopened(span)) if self.segment.children(span).is_empty() => {
                span.rows().len()
            }
            _ => 0,
        }
    }

    /// Returns the next entry, or else opens a span.
    #[inline]
    pub(crate) fn step(&mut self) -> Option<u32> {
        let lead = std::mem::replace(&mut self.head, self.others.pop())?;
        match lead.source {
            Source::Row => {}
            Source::Leader(span, position) if usize::from(position) + 1 < LEADERS => {
                self.push_leader(span, position + 1);
            }
            Source::Leader(span, _) => {
                let source = Source::Unopened(span);
                self.push(Lead { source, ..lead });
            }
            Source::Unopened(span) => {
                self.open(span);
                return None;
            }
        }
        Some(lead.entry.0)
    }

    fn open(&mut self, span: Span) {
        let children = self.segment.children(span);
        if children.is_empty() {
            self.push_rows(span);
        }
        for &child in children {
            self.push_span(child);
        }
    }

    #[inline]
    fn push_leader(&mut self, span: Span, position: u8) {
        let Some(leaders) = self.segment.heaviest_of_kind(span, self.kind) else {
            return;
        };
        let entry = leaders[usize::from(position)];
        if entry != NO_ENTRY {
            self.push_entry(entry, Source::Leader(span, position));
        }
    }

    fn push_rows(&mut self, span: Span) {
        let rows = self.segment.rows();
        for row in span.rows() {
            if rows.kinds(row).contains(self.kind) {
                self.push_entry(rows.entry(row), Source::Row);
            }
        }
    }

    #[inline]
    fn push_entry(&mut self, entry: u32, source: Source) {
        self.push(Lead {
            weight: self.segment.weight(entry),
            entry: Reverse(entry),
            source,
        });
    }

    #[inline]
    fn push(&mut self, lead: Lead) {
        match &mut self.head {
            None => self.head = Some(lead),
            Some(head) if lead > *head => {
                let former_head = std::mem::replace(head, lead);
                self.others.push(former_head);
            }
            Some(_) => self.others.push(lead),
        }
    }
}
