//! What was typed, folded and parted into words, and how one key matches it.
//!
//! The rows can only be searched for one piece at a time. So this is what checks a candidate against
//! all typed words together, and what finds the parts of a key to highlight.

use std::ops::Range;

use smallvec::SmallVec;

use super::pairing::Pairing;
use super::piece::{Piece, Pieces};
use crate::Query;
use crate::segment::{KeyRules, words};

/// How many of the longest pieces are looked for in a key before it is parted into words.
const SCREENING_PIECES: usize = 4;

/// What a query's text asks of a key.
#[derive(Clone)]
pub(crate) struct Typed {
    /// At least one.
    pieces: Pieces,
    /// Whether each piece has to match a different word of one key. If not, there is only one piece.
    is_by_words: bool,
    /// Whether a single piece may match at a later word of a key too.
    keys_have_words: bool,
    allowed_edits: u8,
}

impl Typed {
    pub(crate) fn new(key_rules: &KeyRules, query: &Query) -> Self {
        let folded = key_rules.fold(query.typed);
        let allowed_edits = query.typos.allowed_edits(&folded);

        let mut texts: SmallVec<[&str; 4]> = SmallVec::new();
        if key_rules.by_words && !query.one_prefix {
            texts.extend(words(&folded).map(|word| &folded[word]));
        }
        let is_by_words = match texts[..] {
            [] => false,
            // A word that was typed with punctuation, as "st." is, may be a whole key with any
            // punctuation. Only comparing the key's words finds those.
            [only] => only != folded && (query.whole_first || query.whole_only),
            _ => true,
        };
        if texts.is_empty() {
            texts.push(&folded);
        }

        Self {
            pieces: Pieces::new(&mut texts),
            is_by_words,
            keys_have_words: key_rules.by_words,
            allowed_edits,
        }
    }

    pub(super) fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    /// Returns the longest piece, which is the only one unless the match is by words.
    pub(super) fn longest_piece(&self) -> &Piece {
        &self.pieces.distinct()[0]
    }

    pub(super) fn is_by_words(&self) -> bool {
        self.is_by_words
    }

    pub(super) fn allowed_edits(&self) -> u8 {
        self.allowed_edits
    }

    /// Returns the ranges of a folded key that match, ascending, if it matches within so many edits.
    /// With `is_whole`, no part of the key may be left over.
    pub(crate) fn matching_ranges(
        &self,
        key: &str,
        most_edits: u8,
        is_whole: bool,
    ) -> Option<Vec<Range<usize>>> {
        if self.is_by_words {
            let pairing = Pairing::cheapest(&self.pieces, key, most_edits, is_whole)?;
            Some(pairing.ranges())
        } else {
            let range = self.match_one_piece(key, most_edits, is_whole)?;
            Some(vec![range])
        }
    }

    /// Returns the fewest edits with which each piece matches a word of its own in a folded key,
    /// unless that is more than `most_edits`. With `is_whole`, no part of a word may be left over.
    pub(super) fn edits_by_words(&self, key: &str, most_edits: u8, is_whole: bool) -> Option<u8> {
        if self.is_plainly_unlike(key, most_edits) {
            return None;
        }
        let pairing = Pairing::cheapest(&self.pieces, key, most_edits, is_whole)?;
        Some(pairing.edits())
    }

    /// Most keys fail one of these tests, which are far quicker than finding their words.
    fn is_plainly_unlike(&self, key: &str, most_edits: u8) -> bool {
        // Each word takes a byte, and so does each gap between two.
        let most_words = key.len().div_ceil(2);
        if most_words < self.pieces.count() {
            return true;
        }

        // Each piece that the key lacks takes an edit.
        let most_edits = usize::from(most_edits);
        if self.pieces.count() <= most_edits {
            return false;
        }
        let longest = self.pieces.distinct().iter().take(SCREENING_PIECES);
        let lacking = longest.filter(|piece| !key.contains(&piece.text));
        lacking.map(|piece| piece.copies).sum::<usize>() > most_edits
    }

    /// Tries the key itself, and then each of its later words.
    fn match_one_piece(&self, key: &str, most_edits: u8, is_whole: bool) -> Option<Range<usize>> {
        let piece = self.longest_piece();
        let match_in = |range: Range<usize>| {
            let fit = piece.fit(&key[range.clone()], most_edits, is_whole)?;
            Some(range.start..range.start + fit.len)
        };
        let at_start = match_in(0..key.len());
        if at_start.is_some() || is_whole || !self.keys_have_words {
            return at_start;
        }
        words(key).filter(|word| word.start > 0).find_map(match_in)
    }
}
