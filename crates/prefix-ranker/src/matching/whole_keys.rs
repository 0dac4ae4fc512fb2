//! Finds the whole keys that take exactly one or two edits.
//!
//! A walk that may make all its edits from the first letter on visits most of the top of the trie. So
//! what was typed is cut in two. Either its *head* leaves an edit to spare, and a walk forwards that
//! insists on that finds the key. Or the head takes all edits, and the key ends in the *tail* just as
//! that was typed. Those keys are found backwards, from the tail.
//!
//! The walk forwards may take its last edit on the head's last letter. So it also finds the keys in
//! which that letter is swapped with the tail's first, and which therefore do not end in the tail.

use super::automaton::Pattern;
use super::piece::Piece;
use super::walker::Walker;
use crate::segment::{Segment, Span, as_text, reversed};

/// Returns the rows of each such key once, among those that have no scope.
pub(super) fn find_whole_keys(segment: &Segment, piece: &Piece, edits: u8) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut forwards = Walker::new(segment.letters(), piece.pattern(), edits);

    // The tail is a half or a third, which makes the two walks about equally long.
    let tail_letters = piece.letter_count().div_ceil(usize::from(edits) + 1);
    if tail_letters > 0 {
        forwards.careful_letters = piece.letter_count() - tail_letters;

        let typed = reversed(&piece.text);
        let tail_len = typed.chars().take(tail_letters).map(char::len_utf8).sum();
        let (tail, head) = typed.split_at(tail_len);
        let pattern = Pattern::new(head);
        let backwards = Walker::new(segment.reversed_letters(), &pattern, edits);
        visit_keys(backwards, tail.as_bytes(), |key| {
            spans.extend(segment.span_of_key(reversed(as_text(key)).as_bytes()));
        });
    }
    visit_keys(forwards, &[], |key| spans.extend(segment.span_of_key(key)));

    // Both walks may find a key.
    spans.sort_unstable();
    spans.dedup();
    spans
}

/// Visits the keys that begin with `scope`, and whose rest takes all the edits that are allowed.
fn visit_keys(walker: Walker, scope: &[u8], mut visit: impl FnMut(&[u8])) {
    let mut pending = Vec::new();
    pending.extend(walker.start(scope, false));
    while let Some(path) = pending.pop() {
        if walker.pattern.edits(&path.state) == walker.allowed_edits
            && let Some(key) = walker.key_ending_with(&path)
        {
            visit(key);
        }
        walker.push_children(&path, &mut pending);
    }
}
