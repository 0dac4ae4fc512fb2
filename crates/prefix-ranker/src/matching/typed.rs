//! What was typed, folded and parted into words, and how one key matches it.

use std::cell::OnceCell;
use std::ops::Range;

use super::automaton::Pattern;
use crate::Query;
use crate::segment::{KeyRules, words};

/// The whole text, or one of its words.
#[derive(Clone)]
pub(crate) struct Piece(String);

impl Piece {
    pub(crate) fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub(crate) fn pattern(&self) -> Pattern {
        Pattern::new(&self.0)
    }
}

#[derive(Clone)]
pub(crate) struct Typed {
    /// At least one, and the longest first.
    pieces: Vec<Piece>,
    /// Whether each piece has to match a different word of one key. If not, there is only one.
    is_worded: bool,
    by_words: bool,
    allowed: u8,
}

impl Typed {
    pub(crate) fn new(key_rules: &KeyRules, query: &Query) -> Self {
        let folded = key_rules.fold(query.typed);
        let words = words(&folded).take_while(|_| key_rules.by_words);
        let mut pieces = Vec::from_iter(words.map(|word| Piece(folded[word].into())));
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.0.len()));
        let is_worded = match &pieces[..] {
            [] => false,
            [only] => only.0 != folded && (query.whole_first || query.whole_only),
            _ => true,
        };
        let allowed = query.typos.allowed(&folded);
        pieces.extend(pieces.is_empty().then(|| Piece(folded.into_owned())));
        Self {
            pieces,
            is_worded,
            by_words: key_rules.by_words,
            allowed,
        }
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(crate) fn is_worded(&self) -> bool {
        self.is_worded
    }

    pub(crate) fn allowed(&self) -> u8 {
        self.allowed
    }

    /// The parts of a folded key that match within so many edits, if it does.
    pub(crate) fn matches(
        &self,
        key: &str,
        edits: u8,
        is_whole: bool,
    ) -> Option<Vec<Range<usize>>> {
        if self.is_worded {
            // Most keys fail this, which is far quicker than finding their words.
            if self
                .pieces
                .iter()
                .filter(|piece| !key.contains(&piece.0))
                .count()
                > edits.into()
            {
                return None;
            }
            let words = Vec::from_iter(words(key));
            let fits = if is_whole {
                words.len() == self.pieces.len()
            } else {
                words.len() >= self.pieces.len()
            };
            let patterns = vec![OnceCell::new(); if edits > 0 { self.pieces.len() } else { 0 }];
            let pairing = Pairing {
                pieces: &self.pieces,
                patterns,
                key,
                words: &words,
                is_whole,
            };
            return fits.then(|| pairing.with_edits(edits, &mut Vec::new()))?;
        }
        let later_words = words(key).filter(|word| self.by_words && !is_whole && word.start > 0);
        let pattern = self.pieces[0].pattern();
        let matched =
            |part| Some(matched(&pattern, key, part, is_whole)).filter(|found| found.0 <= edits);
        std::iter::once(0..key.len())
            .chain(later_words)
            .find_map(matched)
            .map(|found| vec![found.1])
    }
}

/// The edits to a part of a key, or to its nearest start, and what of it that is.
fn matched(pattern: &Pattern, key: &str, part: Range<usize>, is_whole: bool) -> (u8, Range<usize>) {
    let distance = pattern.distance(key[part.clone()].as_bytes());
    if is_whole {
        (distance.whole, part)
    } else {
        (
            distance.prefix,
            part.start..part.start + distance.prefix_len,
        )
    }
}

/// Gives each typed word a different word of a key.
struct Pairing<'a> {
    pieces: &'a [Piece],
    patterns: Vec<OnceCell<Pattern>>,
    key: &'a str,
    words: &'a [Range<usize>],
    is_whole: bool,
}

/// The indexes of a piece and of its word, and what it matches of that.
type Pair = (usize, usize, Range<usize>);

impl Pairing<'_> {
    /// Tries each way of spending edits on the pieces after those in `mistyped`, which are two at most.
    fn with_edits(&self, edits: u8, mistyped: &mut Vec<Pair>) -> Option<Vec<Range<usize>>> {
        self.exactly(mistyped.clone()).or_else(|| {
            for piece in mistyped.last().map_or(0, |pair| pair.0 + 1)..if edits > 0 {
                self.pieces.len()
            } else {
                0
            } {
                let pattern = self.patterns[piece].get_or_init(|| self.pieces[piece].pattern());
                for (word, part) in self.words.iter().enumerate() {
                    let (spent, part) = matched(pattern, self.key, part.clone(), self.is_whole);
                    if (1..=edits).contains(&spent) && mistyped.iter().all(|pair| pair.1 != word) {
                        mistyped.push((piece, word, part));
                        if let Some(parts) = self.with_edits(edits - spent, mistyped) {
                            return Some(parts);
                        }
                        mistyped.pop();
                    }
                }
            }
            None
        })
    }

    /// Pairs the other pieces with no edit. Any free word will do, because the longest choose first,
    /// and a shorter piece that begins one of their words begins all of them.
    fn exactly(&self, mut pairs: Vec<Pair>) -> Option<Vec<Range<usize>>> {
        for (at, Piece(piece)) in self.pieces.iter().enumerate() {
            if pairs.iter().all(|pair| pair.0 != at) {
                let fits = |word: &str| {
                    if self.is_whole {
                        word == piece
                    } else {
                        word.starts_with(piece)
                    }
                };
                let is_free = |word: usize| pairs.iter().all(|pair| pair.1 != word);
                let word = (0..self.words.len())
                    .find(|&word| fits(&self.key[self.words[word].clone()]) && is_free(word))?;
                pairs.push((
                    at,
                    word,
                    self.words[word].start..self.words[word].start + piece.len(),
                ));
            }
        }
        pairs.sort_unstable_by_key(|pair| pair.1);
        Some(pairs.into_iter().map(|pair| pair.2).collect())
    }
}
