//! What was typed, folded and parted into words, and how one key matches it.
//!
//! The rows can only be searched for one piece at a time. So this is what checks a candidate against
//! all typed words together, and what finds the parts of a key to highlight.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use super::automaton::Pattern;
use crate::Query;
use crate::segment::{KeyRules, words};

/// What is looked up in the rows: one typed word, or all that was typed. It is folded.
#[derive(Clone)]
pub(super) struct Piece(String);

impl Piece {
    pub(super) fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub(super) fn pattern(&self) -> Pattern {
        Pattern::new(&self.0)
    }
}

/// What a query's text asks of a key.
#[derive(Clone)]
pub(crate) struct Typed {
    /// At least one, and the longest first.
    pieces: Vec<Piece>,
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

        let mut pieces = Vec::new();
        if key_rules.by_words && !query.one_prefix {
            pieces.extend(words(&folded).map(|word| Piece(folded[word].to_owned())));
            pieces.sort_by_key(|piece| Reverse(piece.0.len()));
        }
        let is_by_words = match &pieces[..] {
            [] => false,
            // A word that was typed with punctuation, as "st." is, may be a whole key with any
            // punctuation. Only comparing the key's words finds those.
            [only] => only.0 != folded && (query.whole_first || query.whole_only),
            _ => true,
        };
        if pieces.is_empty() {
            pieces.push(Piece(folded.into_owned()));
        }

        Self {
            pieces,
            is_by_words,
            keys_have_words: key_rules.by_words,
            allowed_edits,
        }
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(super) fn is_by_words(&self) -> bool {
        self.is_by_words
    }

    pub(super) fn allowed_edits(&self) -> u8 {
        self.allowed_edits
    }

    /// Returns the ranges of a folded key that match, ascending, if it matches within so many edits.
    /// With `is_whole`, no part of the key may be left over.
    pub(crate) fn matches(
        &self,
        key: &str,
        edits: u8,
        is_whole: bool,
    ) -> Option<Vec<Range<usize>>> {
        if self.is_by_words {
            self.match_words(key, edits, is_whole)
        } else {
            let range = self.match_one_piece(key, edits, is_whole)?;
            Some(vec![range])
        }
    }

    fn match_words(&self, key: &str, edits: u8, is_whole: bool) -> Option<Vec<Range<usize>>> {
        // Each piece that the key lacks takes an edit. Most keys fail this test, which is far
        // quicker than finding their words.
        let lacking = self.pieces.iter().filter(|piece| !key.contains(&piece.0));
        if lacking.count() > usize::from(edits) {
            return None;
        }

        let words: Vec<_> = words(key).collect();
        if words.len() < self.pieces.len() || (is_whole && words.len() > self.pieces.len()) {
            return None;
        }

        let pattern_count = if edits > 0 { self.pieces.len() } else { 0 };
        let pairing = Pairing {
            pieces: &self.pieces,
            patterns: vec![OnceCell::new(); pattern_count],
            key,
            words: &words,
            is_whole,
        };
        pairing.with_edits(edits, &mut Vec::new())
    }

    /// Tries the key itself, and then each of its later words.
    fn match_one_piece(&self, key: &str, edits: u8, is_whole: bool) -> Option<Range<usize>> {
        let pattern = self.pieces[0].pattern();
        let at_start = Fit::new(&pattern, key, 0..key.len(), is_whole);
        if at_start.edits <= edits {
            return Some(at_start.range);
        }
        if is_whole || !self.keys_have_words {
            return None;
        }
        let later_words = words(key).filter(|word| word.start > 0);
        let mut fits = later_words.map(|word| Fit::new(&pattern, key, word, is_whole));
        fits.find(|fit| fit.edits <= edits).map(|fit| fit.range)
    }
}

/// How well a piece fits some bytes of a key.
struct Fit {
    edits: u8,
    /// The bytes that it matches with those edits.
    range: Range<usize>,
}

impl Fit {
    /// Compares a pattern with all of `key[range]` if `is_whole`, or else with its nearest start.
    fn new(pattern: &Pattern, key: &str, range: Range<usize>, is_whole: bool) -> Self {
        let distance = pattern.distance(key[range.clone()].as_bytes());
        if is_whole {
            Self {
                edits: distance.whole,
                range,
            }
        } else {
            Self {
                edits: distance.prefix,
                range: range.start..range.start + distance.prefix_len,
            }
        }
    }
}

/// Gives each piece a different word of one key.
///
/// At most two pieces can be mistyped. It tries each choice of those and of their words, and then
/// pairs the other pieces greedily.
struct Pairing<'a> {
    pieces: &'a [Piece],
    /// The pattern of each piece, made when it is first needed. Empty if no edit is allowed.
    patterns: Vec<OnceCell<Pattern>>,
    key: &'a str,
    words: &'a [Range<usize>],
    /// Whether a piece has to match all of its word.
    is_whole: bool,
}

/// A piece and the word that it was given, by their indexes.
#[derive(Clone)]
struct Pair {
    piece: usize,
    word: usize,
    /// The bytes of the key that the piece matches.
    range: Range<usize>,
}

impl Pairing<'_> {
    /// Completes a pairing that has the pairs in `mistyped`, with up to `edits` more edits. Those go
    /// only to later pieces, so that no choice is tried twice.
    fn with_edits(&self, edits: u8, mistyped: &mut Vec<Pair>) -> Option<Vec<Range<usize>>> {
        if let Some(ranges) = self.without_edits(mistyped.clone()) {
            return Some(ranges);
        }
        if edits == 0 {
            return None;
        }

        let first_piece = mistyped.last().map_or(0, |pair| pair.piece + 1);
        for piece in first_piece..self.pieces.len() {
            let pattern = self.patterns[piece].get_or_init(|| self.pieces[piece].pattern());
            for (word, word_range) in self.words.iter().enumerate() {
                let fit = Fit::new(pattern, self.key, word_range.clone(), self.is_whole);
                if !(1..=edits).contains(&fit.edits) || is_taken(mistyped, word) {
                    continue;
                }
                mistyped.push(Pair {
                    piece,
                    word,
                    range: fit.range,
                });
                if let Some(ranges) = self.with_edits(edits - fit.edits, mistyped) {
                    return Some(ranges);
                }
                mistyped.pop();
            }
        }
        None
    }

    /// Pairs the pieces that are not in `pairs` yet, with no edit.
    ///
    /// Each takes the first free word that fits, which is never a mistake. The longest pieces choose
    /// first, and a shorter piece that fits one of the words of a longer piece fits all of them.
    fn without_edits(&self, mut pairs: Vec<Pair>) -> Option<Vec<Range<usize>>> {
        for (piece, Piece(text)) in self.pieces.iter().enumerate() {
            if pairs.iter().any(|pair| pair.piece == piece) {
                continue;
            }
            let word = (0..self.words.len())
                .find(|&word| self.fits_exactly(text, word) && !is_taken(&pairs, word))?;
            let start = self.words[word].start;
            pairs.push(Pair {
                piece,
                word,
                range: start..start + text.len(),
            });
        }
        pairs.sort_unstable_by_key(|pair| pair.word);
        Some(pairs.into_iter().map(|pair| pair.range).collect())
    }

    fn fits_exactly(&self, piece: &str, word: usize) -> bool {
        let word = &self.key[self.words[word].clone()];
        if self.is_whole {
            word == piece
        } else {
            word.starts_with(piece)
        }
    }
}

fn is_taken(pairs: &[Pair], word: usize) -> bool {
    pairs.iter().any(|pair| pair.word == word)
}
