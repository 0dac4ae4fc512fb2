//! Finds few entries among which are all that match several typed words.
//!
//! A match has few edits to share out among the pieces. With two, either the longest piece takes at
//! most one, or any other piece takes none; and of any three pieces, one takes none. So the fewer edits
//! one piece is looked up with, the more other pieces have to be looked up exactly. These ways are
//! tried from the cheapest on. None walks the trie for any piece but the longest.

use std::cmp;

use super::lookup::{Lookup, Spans, rough_count};
use super::piece::{Piece, Pieces};

/// So many candidates are checked sooner than a walk for typos could find fewer. The small
/// dictionaries of the tests are to take both ways.
const FEW_CANDIDATES: usize = if cfg!(test) { 4 } else { 64 };

/// Returns rows among whose entries are all matches with up to `most_edits`. They may overlap.
pub(super) fn word_candidates(lookup: Lookup, pieces: &Pieces, most_edits: u8) -> Spans {
    let count = |spans: &Spans| rough_count(lookup.parts, spans);
    let exact = |piece: &Piece| lookup.beginning_with(&piece.text);
    if most_edits == 0 {
        let by_piece = pieces.distinct().iter().map(exact);
        return by_piece.min_by_key(count).unwrap_or_default();
    }

    let mut rarest_first: Vec<&Piece> = pieces.distinct().iter().collect();
    rarest_first.sort_by_cached_key(|piece| count(&exact(piece)));

    let mut fewest = lookup.beginning_with("");
    if let Some(rarest) = first_with_copies(&rarest_first, usize::from(most_edits) + 1) {
        let spans = rarest.iter().flat_map(|piece| exact(piece)).collect();
        fewest = cmp::min_by_key(fewest, spans, count);
    }

    let longest = &pieces.distinct()[0];
    rarest_first.retain(|piece| piece.text != longest.text);
    for edits in 0..=most_edits {
        // A piece with no more letters than edits matches everything.
        if count(&fewest) <= FEW_CANDIDATES || longest.letter_count() <= usize::from(edits) {
            break;
        }
        // A match that this lookup misses has spent more than `edits` on each copy of the piece.
        let spent = longest.copies * usize::from(edits + 1);
        let exact_count = (usize::from(most_edits) + 1).saturating_sub(spent);
        if let Some(rarest) = first_with_copies(&rarest_first, exact_count) {
            let mut spans = lookup.within(longest, edits);
            spans.extend(rarest.iter().flat_map(|piece| exact(piece)));
            fewest = cmp::min_by_key(fewest, spans, count);
        }
        // With no other piece to leave out, more edits could only find more candidates.
        if exact_count == 0 {
            break;
        }
    }
    fewest
}

/// Returns as few of the first pieces as have so many copies together, if all of them do.
fn first_with_copies<'a>(pieces: &'a [&'a Piece], wanted: usize) -> Option<&'a [&'a Piece]> {
    let mut taken = 0;
    let mut copies = 0;
    while copies < wanted {
        copies += pieces.get(taken)?.copies;
        taken += 1;
    }
    Some(&pieces[..taken])
}
