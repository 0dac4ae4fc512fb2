//! Finds the spans whose keys are within a few edits of what was typed.
//!
//! A key matches as a prefix with the fewest edits of any start of it. Where no longer path can take
//! fewer edits than some start of this one, all keys below match alike, and are reported as one span.
//! So the spans that are reported as prefixes never overlap.

use super::automaton::{Pattern, State};
use super::walker::{Path, Walker};
use crate::segment::{Segment, Span};

/// How all the keys of a span match.
#[derive(Clone, Copy)]
pub(super) enum SpanMatch {
    /// The nearest start of each key takes so many edits.
    Prefix { edits: u8 },
    /// The keys are equal, and take `edits` as a whole. Their nearest start may take fewer.
    Whole { edits: u8, edits_as_prefix: u8 },
}

pub(super) struct TypoWalk<'a> {
    segment: &'a Segment,
    walker: Walker<'a>,
}

impl<'a> TypoWalk<'a> {
    pub(super) fn new(segment: &'a Segment, pattern: &'a Pattern, allowed_edits: u8) -> Self {
        let walker = Walker::new(segment.letters(), pattern, allowed_edits);
        Self { segment, walker }
    }

    /// Reports the matching spans among the rows that begin with `scope`, which takes no edits.
    /// Below a reported prefix it goes on only if it `wants_whole_keys` too.
    pub(super) fn run(
        &self,
        scope: &[u8],
        wants_whole_keys: bool,
        mut report: impl FnMut(Span, SpanMatch),
    ) {
        let mut pending = Vec::new();
        pending.extend(self.walker.start(scope, true));
        while let Some(mut path) = pending.pop() {
            if wants_whole_keys {
                self.report_whole_key(&path, &mut report);
            }
            if self.walker.has_unreported_prefix(&path) {
                self.report_prefix(&mut path, &mut report);
            }
            if self.walker.can_match(&path.state) && (wants_whole_keys || path.wants_prefixes) {
                self.walker.push_children(&path, &mut pending);
            }
        }
    }

    /// Reports the whole keys that are near some start of what was typed, with the automaton's state
    /// at their end. Returns how many of the typed letters the walk depended on.
    pub(super) fn run_over_starts(&self, mut report: impl FnMut(Span, &State)) -> usize {
        let mut pending = Vec::new();
        pending.extend(self.walker.start(&[], false));
        let mut letters_in_sight = 0;
        while let Some(path) = pending.pop() {
            letters_in_sight = letters_in_sight.max(path.state.letters_in_sight());
            if path.len > 0
                && let Some(span) = self.span_ending_with(&path)
            {
                report(span, &path.state);
            }
            self.walker.push_children(&path, &mut pending);
        }
        letters_in_sight
    }

    /// Reports the keys that end with the path, if all of it is near enough.
    #[inline]
    fn report_whole_key(&self, path: &Path, report: &mut impl FnMut(Span, SpanMatch)) {
        let edits = self.walker.pattern.edits(&path.state);
        if edits <= self.walker.allowed_edits
            && let Some(span) = self.span_ending_with(path)
        {
            let found = SpanMatch::Whole {
                edits,
                edits_as_prefix: path.prefix_edits,
            };
            report(span, found);
        }
    }

    /// Reports the keys below a path, some start of which matches, as far as their edits are settled.
    #[inline]
    fn report_prefix(&self, path: &mut Path, report: &mut impl FnMut(Span, SpanMatch)) {
        let edits = path.prefix_edits;
        let span = if path.state.fewest_edits_ahead() >= edits {
            path.wants_prefixes = false;
            self.segment.span(self.walker.bytes(path))
        } else {
            // A longer key may take fewer edits, so only those that end here are settled.
            self.span_ending_with(path)
        };
        if let Some(span) = span {
            report(span, SpanMatch::Prefix { edits });
        }
    }

    /// Returns the rows whose key is just the path.
    #[inline]
    fn span_ending_with(&self, path: &Path) -> Option<Span> {
        self.segment.span_of_key(self.walker.key_ending_with(path)?)
    }
}
