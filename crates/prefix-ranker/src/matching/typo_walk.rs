//! Finds the spans whose keys are within a few edits of what was typed.
//!
//! The walk goes down a segment's trie of letters with the automaton. The letters on the way to a
//! node are the *path*. A key matches as a prefix with the fewest edits of any start of it. Where no
//! longer path can take fewer edits than some start of this one, all keys below match alike, and are
//! reported as one span. So the spans that are reported as prefixes never overlap.

use super::automaton::{LetterFilter, Pattern, State};
use crate::segment::{NO_LETTER, Segment, Span, first_letter, letter_len};

/// How all the keys of a span match.
#[derive(Clone, Copy)]
pub(super) enum SpanMatch {
    /// The nearest start of each key takes so many edits.
    Prefix { edits: u8 },
    /// The keys are equal, and take `edits` as a whole. Their nearest start may take fewer.
    Whole { edits: u8, edits_as_prefix: u8 },
}

/// What to look for, and where.
pub(super) struct TypoWalk<'a> {
    pub(super) segment: &'a Segment,
    pub(super) pattern: &'a Pattern,
    pub(super) allowed_edits: u8,
    /// Whether to report whole keys too. Only those are looked for below a reported prefix.
    pub(super) wants_whole_keys: bool,
}

/// A path that the walk has reached.
#[derive(Clone, Copy)]
struct Path {
    /// The deepest node of the letter trie on the path. Past a leaf, the path follows its only key.
    node: u32,
    /// The length of the path in bytes, with the scope.
    len: usize,
    state: State,
    /// The fewest edits from what was typed to any start of the path.
    prefix_edits: u8,
    /// Whether all keys below were reported as prefixes already.
    is_reported: bool,
}

impl TypoWalk<'_> {
    /// Reports the matching spans among the rows that begin with `scope`, which takes no edits.
    pub(super) fn run(&self, scope: &[u8], mut report: impl FnMut(Span, SpanMatch)) {
        let Some(start) = self.path_of_scope(scope) else {
            return;
        };
        let mut pending = vec![start];
        while let Some(mut path) = pending.pop() {
            if self.wants_whole_keys {
                self.report_whole_key(&path, &mut report);
            }
            if self.has_unreported_prefix(&path) {
                self.report_prefix(&mut path, &mut report);
            }
            let can_match_more = path.state.fewest_edits_ahead() <= self.allowed_edits;
            if can_match_more && (self.wants_whole_keys || !path.is_reported) {
                self.push_children(&path, &mut pending);
            }
        }
    }

    /// Reports the whole keys that are near some start of what was typed, with the automaton's state
    /// at their end. Returns how many of the typed letters the walk depended on.
    pub(super) fn run_over_starts(&self, mut report: impl FnMut(Span, &State)) -> usize {
        let mut pending = Vec::new();
        if let Some(root) = self.path_of_scope(&[]) {
            // No prefix is reported, so only the paths that are near enough themselves go on.
            pending.push(Path {
                is_reported: true,
                ..root
            });
        }
        let mut letters_in_sight = 0;
        while let Some(path) = pending.pop() {
            letters_in_sight = letters_in_sight.max(path.state.letters_in_sight());
            if path.len > 0
                && let Some(span) = self.span_ending_with(&path)
            {
                report(span, &path.state);
            }
            self.push_children(&path, &mut pending);
        }
        letters_in_sight
    }

    /// Follows the scope letter by letter, and starts the automaton there.
    fn path_of_scope(&self, scope: &[u8]) -> Option<Path> {
        let state = self.pattern.start();
        let mut path = Path {
            node: 0,
            len: 0,
            state,
            prefix_edits: self.pattern.edits(&state),
            is_reported: false,
        };
        while let Some(wanted) = first_letter(&scope[path.len..]) {
            let mut child = None;
            self.for_each_child(&path, |node, letter| {
                if letter == wanted && child.is_none() {
                    child = Some(node);
                }
            });
            path.node = child?;
            path.len += letter_len(wanted);
        }
        Some(path)
    }

    #[inline]
    fn has_unreported_prefix(&self, path: &Path) -> bool {
        path.prefix_edits <= self.allowed_edits && !path.is_reported
    }

    /// Reports the keys that end with the path, if all of it is near enough.
    #[inline]
    fn report_whole_key(&self, path: &Path, report: &mut impl FnMut(Span, SpanMatch)) {
        let edits = self.pattern.edits(&path.state);
        if edits <= self.allowed_edits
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
            path.is_reported = true;
            let bytes = self.first_key(path).get(..path.len).unwrap_or_default();
            self.segment.span(bytes)
        } else {
            // A longer key may take fewer edits, so only those that end here are settled.
            self.span_ending_with(path)
        };
        if let Some(span) = span {
            report(span, SpanMatch::Prefix { edits });
        }
    }

    /// Returns the rows whose key is just the path. If there are any, they sort first below it.
    #[inline]
    fn span_ending_with(&self, path: &Path) -> Option<Span> {
        let key = self.first_key(path);
        if key.len() != path.len {
            return None;
        }
        self.segment.span_of_key(key)
    }

    #[inline]
    fn first_key(&self, path: &Path) -> &[u8] {
        let row = self.segment.letter_trie().first_row(path.node);
        self.segment.rows().key(row)
    }

    /// Adds the paths that are one letter longer, and may still lead to something to report.
    #[inline]
    fn push_children(&self, path: &Path, pending: &mut Vec<Path>) {
        // With no edit to spare, only a letter that was typed about here can follow. Testing for
        // that is much quicker than a step of the automaton.
        let expected = if path.state.fewest_edits_ahead() == self.allowed_edits {
            self.pattern.expected(&path.state, self.allowed_edits)
        } else {
            LetterFilter::ALL
        };
        self.for_each_child(path, |node, letter| {
            // A mark at the very start begins the rows of the tags, which were not asked for.
            let begins_tags = letter == NO_LETTER && path.len == 0;
            if !expected.may_contain(letter) || begins_tags {
                return;
            }
            let child = self.extended(path, node, letter);
            if child.state.fewest_edits_ahead() <= self.allowed_edits
                || self.has_unreported_prefix(&child)
            {
                pending.push(child);
            }
        });
    }

    #[inline]
    fn extended(&self, path: &Path, node: u32, letter: u32) -> Path {
        let state = if letter == NO_LETTER {
            path.state.ended()
        } else {
            self.pattern.step(&path.state, letter)
        };
        Path {
            node,
            len: path.len + letter_len(letter),
            state,
            prefix_edits: path.prefix_edits.min(self.pattern.edits(&state)),
            is_reported: path.is_reported,
        }
    }

    /// Visits each letter that can follow a path, with the node that it leads to. Those are the
    /// children of the path's node or, past a leaf, the next letter of its only key.
    #[inline]
    fn for_each_child(&self, path: &Path, mut visit: impl FnMut(u32, u32)) {
        let children = self.segment.letter_trie().children(path.node);
        if children.len() > 0 {
            for (node, letter) in children {
                visit(node, letter);
            }
        } else if let Some(rest) = self.first_key(path).get(path.len..)
            && let Some(letter) = first_letter(rest)
        {
            visit(path.node, letter);
        }
    }
}
