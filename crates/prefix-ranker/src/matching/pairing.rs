//! Gives each typed piece a different word of one key, with the fewest edits in all.
//!
//! That is an assignment problem, whose total may be two at most. First, as many pieces as possible
//! get a word that they fit exactly. Each piece that is left over costs at least one edit, so a key
//! with more than two fails at once. The others are added one at a time, each by the cheapest *chain*
//! of moves: it takes a word, whose owner takes another, and so on until a free word is taken. As in
//! the Hungarian method, the pairing is then the cheapest one for the pieces that it has.
//!
//! The exact pairs take a few binary searches for each word. A chain compares, at worst, each
//! distinct piece with each word a few times.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::piece::{Fit, Pieces};
use crate::segment::words;

/// A list with an item for each word or each piece. Few keys have more words than fit inline.
type List<T> = SmallVec<[T; 8]>;

pub(super) struct Pairing<'a> {
    pieces: &'a Pieces,
    /// Whether a piece has to match all of its word, and no word may be left over.
    is_whole: bool,
    words: List<Word<'a>>,
    /// The edits of all pairs together.
    edits: u8,
}

struct Word<'a> {
    text: &'a str,
    /// Where it starts in the key.
    start: usize,
    owner: Option<Owner>,
}

/// The piece that has a word, by its index.
#[derive(Clone, Copy)]
struct Owner {
    piece: usize,
    fit: Fit,
}

/// A link of a chain: a piece takes a word.
#[derive(Clone, Copy)]
struct Move {
    word: usize,
    taker: Owner,
    /// The edits of all pairs, after the chain up to here.
    edits: u8,
}

impl<'a> Pairing<'a> {
    /// Returns the cheapest pairing, unless it takes more than `most_edits`.
    pub(super) fn cheapest(
        pieces: &'a Pieces,
        key: &'a str,
        most_edits: u8,
        is_whole: bool,
    ) -> Option<Self> {
        let mut pairing = Self {
            pieces,
            is_whole,
            words: List::new(),
            edits: 0,
        };
        for range in words(key) {
            pairing.words.push(Word {
                start: range.start,
                text: &key[range],
                owner: None,
            });
        }
        let spare_words = pairing.words.len().checked_sub(pieces.count())?;
        if is_whole && spare_words > 0 {
            return None;
        }

        let unpaired_copies = pairing.pair_exactly();
        let unpaired_count = u8::try_from(unpaired_copies.iter().sum::<usize>()).ok()?;
        // One edit is held back for each piece, until its turn comes.
        let mut allowed_edits = most_edits.checked_sub(unpaired_count)?;
        for (piece, &copies) in unpaired_copies.iter().enumerate() {
            for _ in 0..copies {
                allowed_edits += 1;
                pairing.add(piece, allowed_edits)?;
            }
        }
        Some(pairing)
    }

    pub(super) fn edits(&self) -> u8 {
        self.edits
    }

    /// Returns the bytes of the key that the pieces match, ascending.
    pub(super) fn ranges(&self) -> Vec<Range<usize>> {
        let range_of = |word: &Word| Some(word.start..word.start + word.owner?.fit.len);
        self.words.iter().filter_map(range_of).collect()
    }

    /// Pairs the pieces with neighbouring words, in the order in which they were typed, if that takes
    /// no more edits. Returns where the first such run of words starts in the key.
    pub(super) fn line_up(&mut self) -> Option<usize> {
        let mut firsts = 0..=self.words.len() - self.pieces.count();
        let (first, owners) = firsts.find_map(|first| Some((first, self.owners_from(first)?)))?;
        for (index, word) in self.words.iter_mut().enumerate() {
            let offset = index.checked_sub(first);
            word.owner = offset.and_then(|offset| owners.get(offset)).copied();
        }
        Some(self.words[first].start)
    }

    /// Fits the pieces to the words from `first` on, unless that takes more than the present edits.
    fn owners_from(&self, first: usize) -> Option<List<Owner>> {
        let mut owners = List::new();
        let mut spare_edits = self.edits;
        for (&piece, word) in self.pieces.typed_order().iter().zip(&self.words[first..]) {
            let fit = self.pieces.distinct()[piece].fit(word.text, spare_edits, self.is_whole)?;
            spare_edits -= fit.edits;
            owners.push(Owner { piece, fit });
        }
        Some(owners)
    }

    /// Makes as many pairs as can be made with no edit. Returns, for each piece, how many of its
    /// copies got no word.
    ///
    /// Each word goes to the longest piece that fits it and still needs one. That is never a mistake,
    /// since a shorter piece that fits this word also fits all other words of the longer piece.
    fn pair_exactly(&mut self) -> List<usize> {
        let pieces = self.pieces.distinct();
        let mut unpaired_copies: List<usize> = pieces.iter().map(|piece| piece.copies).collect();
        for word in &mut self.words {
            for piece in self.pieces.starts_of(word.text) {
                let len = pieces[piece].text.len();
                if unpaired_copies[piece] > 0 && (!self.is_whole || len == word.text.len()) {
                    let fit = Fit { edits: 0, len };
                    word.owner = Some(Owner { piece, fit });
                    unpaired_copies[piece] -= 1;
                    break;
                }
            }
        }
        unpaired_copies
    }

    /// Adds a copy of a piece by the cheapest chain, unless all pairs then take more than `most_edits`.
    fn add(&mut self, newcomer: usize, most_edits: u8) -> Option<()> {
        let mut ousted_by = smallvec![None; self.pieces.distinct().len()];
        let last_move = self.find_chain(newcomer, most_edits, &mut ousted_by)?;
        self.edits = last_move.edits;

        let mut link = Some(last_move);
        while let Some(Move { word, taker, .. }) = link {
            self.words[word].owner = Some(taker);
            link = ousted_by[taker.piece];
        }
        Some(())
    }

    /// Returns the last move of the cheapest chain that starts with `newcomer`. The moves before it are
    /// left in `ousted_by`, which has the cheapest known move that takes a word from each piece.
    ///
    /// This is a search for a shortest path, in which a piece is tried again whenever it is ousted
    /// more cheaply. That happens a few times at most, since the edits are so few.
    fn find_chain(
        &self,
        newcomer: usize,
        mut most_edits: u8,
        ousted_by: &mut List<Option<Move>>,
    ) -> Option<Move> {
        let mut cheapest = None;
        let mut to_try: List<usize> = smallvec![newcomer];
        let mut tried_count = 0;
        while let Some(&piece) = to_try.get(tried_count) {
            tried_count += 1;
            let edits_before = ousted_by[piece].map_or(self.edits, |ousting| ousting.edits);

            for word in 0..self.words.len() {
                let Some(next) = self.try_move(piece, word, edits_before, most_edits) else {
                    continue;
                };
                if let Some(Owner { piece: ousted, .. }) = self.words[word].owner {
                    let is_cheaper = ousted_by[ousted].is_none_or(|known| next.edits < known.edits);
                    if is_cheaper && ousted != newcomer {
                        ousted_by[ousted] = Some(next);
                        to_try.push(ousted);
                    }
                } else if next.edits <= self.edits + 1 {
                    // No chain is cheaper, since the newcomer costs at least one edit.
                    return Some(next);
                } else if next.edits <= most_edits {
                    cheapest = Some(next);
                    most_edits = next.edits - 1;
                }
            }
        }
        cheapest
    }

    /// Returns the move of a piece to a word, if a chain with it could end within `most_edits`.
    fn try_move(
        &self,
        piece: usize,
        word: usize,
        edits_before: u8,
        most_edits: u8,
    ) -> Option<Move> {
        let Word { text, owner, .. } = self.words[word];
        if owner.is_some_and(|owner| owner.piece == piece) {
            return None;
        }
        // Ousting a mistyped piece gives its edits back. So a chain may run over on its way, by as
        // many edits as the pairs have.
        let spare_edits = (most_edits + self.edits).checked_sub(edits_before)?;
        let fit =
            self.pieces.distinct()[piece].fit(text, spare_edits.min(most_edits), self.is_whole)?;
        let given_back = owner.map_or(0, |owner| owner.fit.edits);
        Some(Move {
            word,
            taker: Owner { piece, fit },
            edits: (edits_before + fit.edits).saturating_sub(given_back),
        })
    }
}
