//! Finds the spans of the rows that match one typed piece, in all parts.

use smallvec::SmallVec;

use super::piece::Piece;
use super::stages::{Stage, WholeKeys};
use super::typo_walk::{SpanMatch, TypoWalk};
use super::whole_keys::find_whole_keys;
use crate::ranking::Part;
use crate::segment::{Kinds, Segment, Span};
use crate::store::Place;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PartSpan {
    pub(super) part: u32,
    pub(super) span: Span,
}

pub(super) type Spans = SmallVec<[PartSpan; 2]>;

/// Where to look.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub(super) parts: &'a [Part],
    /// The rows to look at begin with one of these: the prefix of a tag, or nothing.
    pub(super) scopes: &'a [Vec<u8>],
}

impl Lookup<'_> {
    /// Returns the rows that match in a stage. Their entries may have matched in an earlier one too.
    #[inline]
    pub(super) fn in_stage(self, piece: &Piece, stage: Stage, whole_keys: WholeKeys) -> Spans {
        let has_no_scope = matches!(self.scopes, [only] if only.is_empty());
        if stage.edits > 0 && whole_keys == WholeKeys::Only && has_no_scope {
            return self.near_whole_keys(piece, stage.edits);
        }
        if stage.edits > 0 {
            return self.walk(piece, stage, |found| belongs_to(stage, whole_keys, found));
        }
        if stage.is_whole {
            return self.exact(&piece.text, Segment::span_of_key);
        }
        self.beginning_with(&piece.text)
    }

    #[inline]
    pub(super) fn beginning_with(self, text: &str) -> Spans {
        self.exact(text, Segment::span)
    }

    /// Returns the rows whose starts take up to so many edits.
    pub(super) fn within(self, piece: &Piece, edits: u8) -> Spans {
        if edits == 0 {
            return self.beginning_with(&piece.text);
        }
        let is_whole = false;
        self.walk(piece, Stage { edits, is_whole }, |_| true)
    }

    #[inline]
    fn exact(self, text: &str, find: impl Fn(&Segment, &[u8]) -> Option<Span>) -> Spans {
        let mut spans = Spans::new();
        for scope in self.scopes {
            let mut key: SmallVec<[u8; 32]> = SmallVec::from_slice(scope);
            key.extend_from_slice(text.as_bytes());
            for (index, part) in (0..).zip(self.parts) {
                if let Some(span) = find(part.segment(), &key) {
                    spans.push(PartSpan { part: index, span });
                }
            }
        }
        spans
    }

    fn near_whole_keys(self, piece: &Piece, edits: u8) -> Spans {
        let mut spans = Spans::new();
        for (index, part) in (0..).zip(self.parts) {
            for span in find_whole_keys(part.segment(), piece, edits) {
                spans.push(PartSpan { part: index, span });
            }
        }
        spans
    }

    fn walk(self, piece: &Piece, stage: Stage, is_wanted: impl Fn(SpanMatch) -> bool) -> Spans {
        let mut spans = Spans::new();
        for (index, part) in (0..).zip(self.parts) {
            let walk = TypoWalk::new(part.segment(), piece.pattern(), stage.edits);
            for scope in self.scopes {
                walk.run(scope, stage.is_whole, |span, found| {
                    if is_wanted(found) {
                        spans.push(PartSpan { part: index, span });
                    }
                });
            }
        }
        spans
    }
}

/// A walk reports all spans with up to the stage's edits. This picks those of the stage itself.
fn belongs_to(stage: Stage, whole_keys: WholeKeys, found: SpanMatch) -> bool {
    match found {
        SpanMatch::Prefix { edits } => !stage.is_whole && edits == stage.edits,
        SpanMatch::Whole {
            edits,
            edits_as_prefix,
        } => {
            // A key whose start takes fewer edits has come in an earlier stage of prefixes.
            let came_earlier = whole_keys == WholeKeys::First && edits_as_prefix < edits;
            edits == stage.edits && !came_earlier
        }
    }
}

/// Returns at least as many as the entries of some spans, without reading any row.
pub(super) fn rough_count(parts: &[Part], spans: &[PartSpan]) -> usize {
    let count = |&PartSpan { part, span }: &PartSpan| match span.node() {
        Some(_) => parts[part as usize].count(span) as usize,
        None => span.rows().len(),
    };
    spans.iter().map(count).sum()
}

/// Returns the listed entries that have a row of one of some kinds in some spans: each once, and in
/// the order of their places.
pub(super) fn entries_in(parts: &[Part], spans: &[PartSpan], kinds: Kinds) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, part) in (0..).zip(parts) {
        let rows = part.segment().rows();
        let mut marks = vec![0_u64; (part.segment().len() as usize).div_ceil(64)];
        for found in spans.iter().filter(|found| found.part == index) {
            for row in found.span.rows() {
                let entry = rows.entry(row);
                let is_wanted = !rows.kinds(row).intersection(kinds).is_empty();
                marks[entry as usize / 64] |= u64::from(is_wanted) << (entry % 64);
            }
        }

        for (block, mut bits) in (0..).zip(marks) {
            while bits != 0 {
                let entry = 64 * block + bits.trailing_zeros();
                bits &= bits - 1;
                if part.is_listed(entry) {
                    places.push(Place::new(index, entry));
                }
            }
        }
    }
    places
}
