//! One way to take what was typed, and what a match is worth when it is taken so.

use std::ops::Range;

use super::pairing::Pairing;
use super::piece::{Piece, Pieces};
use super::scorer::{Worth, Worths};
use super::stages::{Stage, WholeKeys};
use crate::Relevance;
use crate::segment::{Form, Kind, Kinds, Term, first_letter_position};

/// How many of the longest pieces are looked for in a key before it is parted into words.
pub(super) const SCREENING_PIECES: usize = 4;

#[derive(Clone)]
pub(super) struct Reading {
    /// At least one, and just one unless it is by words.
    pub(super) pieces: Pieces,
    pub(super) manner: Manner,
    pub(super) allowed_edits: u8,
    /// Whether punctuation was typed that its one piece leaves out.
    pub(super) misses_punctuation: bool,
    /// The folded tags that some of the typed words are taken for. Those words are in no piece.
    pub(super) tags: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Manner {
    /// The piece begins a term.
    Piece,
    /// Likewise, but the piece is the typed words with nothing between them.
    Glued,
    /// Each piece begins a different word of one spelling of a key. That should also have each of
    /// these, which are what was typed with punctuation.
    Words { punctuated: Vec<String> },
}

/// How well one term matches.
pub(super) struct TermMatch {
    pub(super) stage: Stage,
    pub(super) worth: Worth,
    /// The bytes of its text that match, ascending.
    pub(super) ranges: Vec<Range<usize>>,
}

/// How well a spelling matches by words.
pub(super) struct WordMatch<'a> {
    pub(super) stage: Stage,
    pub(super) worth: Worth,
    pairing: Pairing<'a>,
}

/// The limits of a match, and its factors.
#[derive(Clone, Copy)]
pub(super) struct MatchRules<'a> {
    pub(super) most_edits: u8,
    pub(super) whole_keys: WholeKeys,
    pub(super) relevance: &'a Relevance,
}

impl Reading {
    /// Returns the longest piece, which is the only one unless it is by words.
    #[inline]
    pub(super) fn longest_piece(&self) -> &Piece {
        &self.pieces.distinct()[0]
    }

    #[inline]
    pub(super) fn is_by_words(&self) -> bool {
        matches!(self.manner, Manner::Words { .. })
    }

    /// Returns what a match with each kind of row is worth, if it takes so many edits. By words,
    /// a row only shows that its entry may match, and this is the most that it can be worth.
    #[inline]
    pub(super) fn worths(&self, relevance: &Relevance, edits: u8) -> Worths {
        let mut worths = Worths {
            kinds: Kinds::default(),
            by_kind: [Worth {
                key: 0.0,
                place: 0.0,
            }; Kind::COUNT],
        };
        for kind in Kinds::ALL.iter() {
            if let Some(place) = self.place_of_form(relevance, kind.form, edits) {
                worths.kinds = worths.kinds.union(Kinds::of(kind));
                worths.by_kind[kind.index()] =
                    self.worth(relevance, kind, place, self.misses_punctuation);
            }
        }
        worths
    }

    /// Returns `None` if no row of the form can match.
    #[inline]
    fn place_of_form(&self, relevance: &Relevance, form: Form, edits: u8) -> Option<f64> {
        match (&self.manner, form) {
            (Manner::Words { .. }, Form::Start | Form::LaterWord) => Some(1.0),
            (Manner::Words { .. }, Form::Glued | Form::Initials) => None,

            (Manner::Piece, Form::Start) => Some(1.0),
            (Manner::Piece, Form::LaterWord) => Some(relevance.later_word),
            // With a typo on top, these two would match nearly anything.
            (Manner::Piece, Form::Glued) => (edits == 0).then_some(relevance.glued),
            (Manner::Piece, Form::Initials) => (edits == 0).then_some(relevance.initials),

            (Manner::Glued, Form::Start | Form::Glued) => Some(relevance.glued),
            (Manner::Glued, Form::LaterWord) => Some(relevance.glued * relevance.later_word),
            (Manner::Glued, Form::Initials) => None,
        }
    }

    #[inline]
    fn worth(
        &self,
        relevance: &Relevance,
        kind: Kind,
        place: f64,
        misses_punctuation: bool,
    ) -> Worth {
        let mut worth = Worth { key: 1.0, place };
        if kind.is_alias {
            worth.key *= relevance.alias;
        }
        if misses_punctuation {
            worth.key *= relevance.missed_punctuation;
        }
        if !self.tags.is_empty() {
            worth.place *= relevance.typed_tag;
        }
        worth
    }

    /// Matches one term, as a search matches the row of that term.
    pub(super) fn match_term(&self, term: &Term, rules: MatchRules) -> Option<TermMatch> {
        if self.is_by_words() {
            if !term.is_whole || term.kind.form != Form::Start {
                return None;
            }
            let found = self.match_words(&term.text, term.kind, rules)?;
            return Some(TermMatch {
                stage: found.stage,
                worth: found.worth,
                ranges: found.pairing.ranges(),
            });
        }

        let piece = self.longest_piece();
        let fit_whole = |most_edits| {
            if !term.is_whole {
                return None;
            }
            piece.fit(&term.text, most_edits, true)
        };
        let mut is_whole = rules.whole_keys == WholeKeys::Only;
        let mut fit = if is_whole {
            fit_whole(rules.most_edits)?
        } else {
            piece.fit(&term.text, rules.most_edits, false)?
        };
        if rules.whole_keys == WholeKeys::First
            && let Some(whole_fit) = fit_whole(fit.edits)
        {
            fit = whole_fit;
            is_whole = true;
        }

        let edits = fit.edits;
        let place = self.place_of_form(rules.relevance, term.kind.form, edits)?;
        let matched = 0..fit.len;
        Some(TermMatch {
            stage: Stage { edits, is_whole },
            worth: self.worth(rules.relevance, term.kind, place, self.misses_punctuation),
            ranges: vec![matched],
        })
    }

    /// Gives each piece a word of its own in a spelling of a key.
    pub(super) fn match_words<'a>(
        &'a self,
        spelling: &'a str,
        kind: Kind,
        rules: MatchRules,
    ) -> Option<WordMatch<'a>> {
        if self.is_plainly_unlike(spelling, rules.most_edits) {
            return None;
        }
        let mut is_whole = rules.whole_keys == WholeKeys::Only;
        let mut pairing = Pairing::cheapest(&self.pieces, spelling, rules.most_edits, is_whole)?;
        let edits = pairing.edits();
        if rules.whole_keys == WholeKeys::First
            && let Some(whole) = Pairing::cheapest(&self.pieces, spelling, edits, true)
        {
            pairing = whole;
            is_whole = true;
        }

        let place = match pairing.line_up() {
            Some(start) if start <= first_letter_position(spelling) => 1.0,
            Some(_) => rules.relevance.later_word,
            None => rules.relevance.scattered,
        };
        let misses_punctuation = match &self.manner {
            Manner::Words { punctuated } => punctuated.iter().any(|text| !spelling.contains(text)),
            _ => false,
        };
        Some(WordMatch {
            stage: Stage { edits, is_whole },
            worth: self.worth(rules.relevance, kind, place, misses_punctuation),
            pairing,
        })
    }

    /// Most keys fail one of these tests, which are far quicker than finding their words.
    fn is_plainly_unlike(&self, key: &str, most_edits: u8) -> bool {
        // Each word takes a byte, and so does each gap between two. No gap has an ASCII letter.
        let most_gaps = key
            .bytes()
            .filter(|byte| !byte.is_ascii_alphabetic())
            .count();
        let most_words = key.len().div_ceil(2).min(most_gaps + 1);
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
}
