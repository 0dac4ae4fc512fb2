//! Finds the spans whose keys are within a few edits of what was typed.
//!
//! It walks a trie of letters, and stops where no longer start can do better. So the spans that it
//! reports as prefixes never overlap.

use super::automaton::{Pattern, State};
use crate::segment::{NO_LETTER, Segment, Span, first_letter, letter_len};

#[derive(Clone, Copy)]
pub(crate) enum Found {
    /// Keys whose nearest start takes so many edits.
    Prefix(u8),
    /// Keys that take so many edits as a whole, and so many for their nearest start.
    Whole(u8, u8),
}

#[derive(Clone, Copy)]
struct Walk {
    node: u32,
    /// The length of the key so far.
    bytes: usize,
    state: State,
    /// The fewest edits to any start of the key so far.
    edits: u8,
    is_reported: bool,
}

/// Searches the rows that begin with `scope`. It goes on below a prefix only for `wholes`.
pub(crate) fn find_spans(
    segment: &Segment,
    scope: &[u8],
    typed: &Pattern,
    allowed: u8,
    wholes: bool,
    mut report: impl FnMut(Span, Found),
) {
    let (letters, rows) = (segment.letters(), segment.rows());
    let mut walk = Walk {
        node: 0,
        bytes: 0,
        state: typed.start(),
        edits: typed.edits(&typed.start()),
        is_reported: false,
    };
    while let Some((wanted, len)) = first_letter(&scope[walk.bytes..]) {
        let mut found = None;
        for_each_child(segment, &walk, |node, letter| {
            found = found.or((letter == wanted).then_some(node))
        });
        let Some(node) = found else { return };
        (walk.node, walk.bytes) = (node, walk.bytes + len);
    }

    let mut pending = vec![walk];
    while let Some(mut walk) = pending.pop() {
        let key = || rows.key(letters.rows(walk.node).start);
        let start = || key().get(..walk.bytes).unwrap_or_default();
        let (at_best, whole) = (walk.state.at_best(), typed.edits(&walk.state));
        let is_matching = walk.edits <= allowed && !walk.is_reported;
        if wholes && whole <= allowed && key().len() == walk.bytes {
            segment
                .span_of_key(start())
                .into_iter()
                .for_each(|span| report(span, Found::Whole(whole, walk.edits)));
        }
        if is_matching && at_best >= walk.edits {
            segment
                .span(start())
                .into_iter()
                .for_each(|span| report(span, Found::Prefix(walk.edits)));
            walk.is_reported = true;
        } else if is_matching && key().len() == walk.bytes {
            segment
                .span_of_key(start())
                .into_iter()
                .for_each(|span| report(span, Found::Prefix(walk.edits)));
        }
        if at_best > allowed || walk.is_reported && !wholes {
            continue;
        }
        // With no edit to spare, only a letter that was typed about here can follow.
        let expected = if at_best == allowed {
            typed.expected(&walk.state, allowed)
        } else {
            !0
        };
        for_each_child(segment, &walk, |node, letter| {
            // A mark at the very start begins the rows of the tags.
            if expected >> (letter % 64) & 1 == 0 || letter == NO_LETTER && walk.bytes == 0 {
                return;
            }
            let state = if letter == NO_LETTER {
                walk.state.ended()
            } else {
                typed.step(&walk.state, letter)
            };
            let edits = walk.edits.min(typed.edits(&state));
            if state.at_best() <= allowed || edits <= allowed && !walk.is_reported {
                pending.push(Walk {
                    node,
                    bytes: walk.bytes + letter_len(letter),
                    state,
                    edits,
                    ..walk
                });
            }
        });
    }
}

/// The children of a walk are those of its node, or the next letter of its only key.
#[inline]
fn for_each_child(segment: &Segment, walk: &Walk, mut take: impl FnMut(u32, u32)) {
    let children = segment.letters().children(walk.node);
    if children.len() > 0 {
        return children.for_each(|(node, letter)| take(node, letter));
    }
    let key = segment.rows().key(segment.letters().rows(walk.node).start);
    if let Some((letter, _)) = key.get(walk.bytes..).and_then(first_letter) {
        take(walk.node, letter);
    }
}
