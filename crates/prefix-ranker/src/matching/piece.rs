//! The pieces of what was typed, and how well one fits a word or a key.

use std::cmp::Reverse;
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::automaton::Pattern;

/// What is looked up in the rows: one typed word, or all that was typed. It is folded.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) text: String,
    /// How often it was typed.
    pub(super) copies: usize,
    /// Made when a typo is first looked for.
    pattern: OnceLock<Pattern>,
}

/// How well a piece fits a text.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) edits: u8,
    /// How many of the text's first bytes it matches with those edits.
    pub(super) len: usize,
}

impl Piece {
    pub(super) fn letter_count(&self) -> usize {
        self.text.chars().count()
    }

    pub(super) fn pattern(&self) -> &Pattern {
        self.pattern.get_or_init(|| Pattern::new(&self.text))
    }

    /// Compares it with all of a text if `is_whole`, or else with the text's nearest start. Returns
    /// `None` if that takes more than `most_edits`.
    pub(super) fn fit(&self, text: &str, most_edits: u8, is_whole: bool) -> Option<Fit> {
        if most_edits == 0 {
            let len = self.text.len();
            let fits = text.starts_with(&self.text) && (!is_whole || text.len() == len);
            return fits.then_some(Fit { edits: 0, len });
        }

        let distance = self.pattern().distance(text.as_bytes(), most_edits);
        let fit = if is_whole {
            Fit {
                edits: distance.whole,
                len: text.len(),
            }
        } else {
            Fit {
                edits: distance.prefix,
                len: distance.prefix_len,
            }
        };
        (fit.edits <= most_edits).then_some(fit)
    }
}

/// All pieces of what was typed. Equal ones are kept once, and so are compared with a word once.
#[derive(Clone)]
pub(super) struct Pieces {
    /// In the order of [`longest_first`].
    distinct: SmallVec<[Piece; 1]>,
    /// Their lengths in bytes, descending, and each once.
    lengths: SmallVec<[usize; 4]>,
    /// The index of each piece, in the order in which they were typed.
    typed_order: SmallVec<[usize; 4]>,
}

impl Pieces {
    pub(super) fn new(typed: &[&str]) -> Self {
        let mut texts: SmallVec<[&str; 4]> = SmallVec::from_slice(typed);
        texts.sort_unstable_by_key(|&text| longest_first(text.as_bytes()));
        let mut distinct = SmallVec::new();
        let mut lengths = SmallVec::new();
        for equal in texts.chunk_by(|one, other| one == other) {
            lengths.push(equal[0].len());
            distinct.push(Piece {
                text: equal[0].to_owned(),
                copies: equal.len(),
                pattern: OnceLock::new(),
            });
        }
        lengths.dedup();
        let mut pieces = Self {
            distinct,
            lengths,
            typed_order: SmallVec::new(),
        };
        let indexes = typed
            .iter()
            .filter_map(|text| pieces.index_of(text.as_bytes()));
        pieces.typed_order = indexes.collect();
        pieces
    }

    /// Returns each piece once, the longest first.
    pub(super) fn distinct(&self) -> &[Piece] {
        &self.distinct
    }

    /// Returns the number of pieces, with all their copies.
    pub(super) fn count(&self) -> usize {
        self.typed_order.len()
    }

    /// Returns the index of each piece, in the order in which they were typed.
    pub(super) fn typed_order(&self) -> &[usize] {
        &self.typed_order
    }

    /// Returns the indexes of the pieces that a word starts with, the longest first.
    pub(super) fn starts_of(&self, word: &str) -> impl Iterator<Item = usize> {
        let lengths = self.lengths.iter();
        let starts = lengths.filter_map(|&len| word.as_bytes().get(..len));
        starts.filter_map(|start| self.index_of(start))
    }

    fn index_of(&self, text: &[u8]) -> Option<usize> {
        let compare =
            |piece: &Piece| longest_first(piece.text.as_bytes()).cmp(&longest_first(text));
        self.distinct.binary_search_by(compare).ok()
    }
}

fn longest_first(text: &[u8]) -> (Reverse<usize>, &[u8]) {
    (Reverse(text.len()), text)
}
