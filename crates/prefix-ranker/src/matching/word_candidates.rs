//! Finds few entries among which are all that match several typed words.
//!
//! A match has few edits to share out among the pieces. With two, either the longest piece takes at
//! most one, or any other piece takes none; and of any three pieces, one takes none. So the fewer edits
//! one piece is looked up with, the more other pieces have to be looked up exactly. These ways are
//! tried from the cheapest on. None walks the trie for any piece but the longest.

use super::merge::Merge;
use super::piece::Piece;
use super::stages::Stages;
use super::typo_walk::TypoWalk;
use crate::ranking::Part;

/// So many candidates are checked sooner than a walk for typos could find fewer. The small
/// dictionaries of the tests are to take both ways.
const FEW_CANDIDATES: usize = if cfg!(test) { 4 } else { 64 };

/// Returns entries among which are all matches with up to `most_edits`. Some may come several times.
pub(super) fn word_candidates(parts: &[Part], stages: &Stages, most_edits: u8) -> Merge {
    let lookup = Lookup { parts, stages };
    if most_edits == 0 {
        let pieces = stages.typed.pieces().distinct().iter();
        let merges = pieces.map(|piece| lookup.exact(piece));
        return merges.min_by_key(Merge::len).unwrap_or_default();
    }

    let mut rarest_first: Vec<&Piece> = stages.typed.pieces().distinct().iter().collect();
    rarest_first.sort_by_cached_key(|piece| lookup.exact(piece).len());

    let mut fewest = Merge::of_prefix(parts, &stages.scope);
    if let Some(exact) = first_with_copies(&rarest_first, usize::from(most_edits) + 1) {
        keep_fewer(&mut fewest, lookup.with_exact(Merge::default(), exact));
    }

    let longest = stages.typed.longest_piece();
    rarest_first.retain(|piece| piece.text != longest.text);
    for edits in 0..=most_edits {
        // A piece with no more letters than edits matches everything.
        if fewest.len() <= FEW_CANDIDATES || longest.letter_count() <= usize::from(edits) {
            break;
        }
        // A match that this lookup misses has spent more than `edits` on each copy of the piece.
        let spent = longest.copies * usize::from(edits + 1);
        let exact_count = (usize::from(most_edits) + 1).saturating_sub(spent);
        if let Some(exact) = first_with_copies(&rarest_first, exact_count) {
            let mistyped = lookup.mistyped(longest, edits);
            keep_fewer(&mut fewest, lookup.with_exact(mistyped, exact));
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

fn keep_fewer(fewest: &mut Merge, other: Merge) {
    if other.len() < fewest.len() {
        *fewest = other;
    }
}

/// Looks up the entries that have a word which starts with a piece.
struct Lookup<'a> {
    parts: &'a [Part],
    stages: &'a Stages,
}

impl Lookup<'_> {
    fn exact(&self, piece: &Piece) -> Merge {
        Merge::of_prefix(self.parts, &self.stages.in_scope(piece))
    }

    /// Adds the entries of each of some pieces to `candidates`.
    fn with_exact(&self, mut candidates: Merge, pieces: &[&Piece]) -> Merge {
        for piece in pieces {
            candidates.push_prefix(self.parts, &self.stages.in_scope(piece));
        }
        candidates
    }

    fn mistyped(&self, piece: &Piece, most_edits: u8) -> Merge {
        if most_edits == 0 {
            return self.exact(piece);
        }
        let mut candidates = Merge::default();
        for (part_index, part) in (0..).zip(self.parts) {
            let walk = TypoWalk {
                segment: part.segment(),
                pattern: piece.pattern(),
                allowed_edits: most_edits,
                wants_whole_keys: false,
            };
            walk.run(&self.stages.scope, |span, _| {
                candidates.push(self.parts, part_index, span);
            });
        }
        candidates
    }
}
