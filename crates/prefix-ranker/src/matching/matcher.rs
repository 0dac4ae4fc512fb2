//! Finds the entries that match in one reading.
//!
//! For one piece, the rows that it begins are the matches. For several words the rows only give
//! candidates, each of which has to be *checked*.

use super::lookup::{Lookup, Spans, entries_in};
use super::reading::{MatchRules, Reading, SCREENING_PIECES};
use super::scorer::{Rating, Scorer, Standing};
use super::stages::{Stage, Stages, WholeKeys};
use super::tag_filter::{PrefixRows, TagFilter};
use super::word_candidates::word_candidates;
use crate::ranking::Part;
use crate::segment::Kinds;
use crate::store::Place;

#[derive(Clone)]
pub(super) struct Matcher<'a> {
    parts: &'a [Part],
    pub(super) reading: Reading,
    pub(super) filter: TagFilter,
    whole_keys: WholeKeys,
    /// By words, the rows that each of the longest pieces begins.
    piece_rows: Vec<PrefixRows>,
}

/// An entry that passed a check, in the first stage in which it does.
#[derive(Clone, Copy)]
pub(super) struct Checked<'a> {
    pub(super) stage: Stage,
    pub(super) standing: Standing<'a>,
}

impl<'a> Matcher<'a> {
    #[inline]
    pub(super) fn new(
        parts: &'a [Part],
        reading: Reading,
        filter: TagFilter,
        whole_keys: WholeKeys,
    ) -> Self {
        let mut piece_rows = Vec::new();
        if reading.is_by_words() {
            for piece in reading.pieces.distinct().iter().take(SCREENING_PIECES) {
                piece_rows.push(PrefixRows::new(parts, piece.text.as_bytes()));
            }
        }
        Self {
            parts,
            reading,
            filter,
            whole_keys,
            piece_rows,
        }
    }

    #[inline]
    pub(super) fn stages(&self) -> Stages {
        Stages {
            whole_keys: self.whole_keys,
            allowed_edits: self.reading.allowed_edits,
        }
    }

    /// Returns the rows of a stage's matches or, by words, of its candidates.
    #[inline]
    pub(super) fn spans(&self, stage: Stage) -> Spans {
        if self.reading.is_by_words() {
            return self.candidates(stage.edits);
        }
        let piece = self.reading.longest_piece();
        self.lookup().in_stage(piece, stage, self.whole_keys)
    }

    /// Returns the entries that match in any stage, in no order. Some may come several times.
    pub(super) fn all_matches(&self, scorer: &Scorer) -> Vec<Place> {
        if self.reading.is_by_words() {
            let matches = self.scan(scorer, self.reading.allowed_edits);
            return matches.map(|found| found.standing.place).collect();
        }
        let mut places = Vec::new();
        for stage in self.stages().all() {
            let kinds = self.reading.worths(scorer.relevance, stage.edits).kinds;
            places.extend(entries_in(self.parts, &self.spans(stage), kinds));
        }
        places.retain(|&place| self.filter.admits(self.parts, place));
        places
    }

    /// Checks all candidates for up to `most_edits`, in no order.
    pub(super) fn scan(
        &self,
        scorer: &Scorer,
        most_edits: u8,
    ) -> impl Iterator<Item = Checked<'a>> {
        let places = entries_in(self.parts, &self.candidates(most_edits), Kinds::ALL);
        let admitted = places
            .into_iter()
            .filter(|&place| self.filter.admits(self.parts, place));
        admitted.filter_map(move |place| self.check(scorer, place, most_edits))
    }

    /// Returns the best match of any of an entry's keys by words, if that is within `most_edits`.
    pub(super) fn check(
        &self,
        scorer: &Scorer,
        place: Place,
        most_edits: u8,
    ) -> Option<Checked<'a>> {
        if self.pieces_lacking(place) > usize::from(most_edits) {
            return None;
        }
        let mut rules = MatchRules {
            most_edits,
            whole_keys: self.whole_keys,
            relevance: scorer.relevance,
        };
        let mut best: Option<Checked> = None;
        let segment = self.parts[place.part as usize].segment();
        for (spelling, kind) in segment.spellings(place.entry) {
            let Some(found) = self.reading.match_words(spelling, kind, rules) else {
                continue;
            };
            let stage = found.stage;
            let mut standing = Standing::unscored(self.parts, place);
            standing.score = scorer.score(found.worth, scorer.uses(standing.heat), standing.weight);
            let rating = Rating::new(stage, standing.score);
            if best.is_none_or(|best| rating > Rating::new(best.stage, best.standing.score)) {
                best = Some(Checked { stage, standing });
                rules.most_edits = stage.edits;
            }
        }
        best
    }

    /// Returns how many of the longest pieces begin no row of an entry. Each of those takes an edit,
    /// and finding them reads no key.
    fn pieces_lacking(&self, place: Place) -> usize {
        let pieces = self.reading.pieces.distinct().iter().zip(&self.piece_rows);
        let lacking = pieces.filter(|(_, rows)| !rows.include(self.parts, place));
        lacking.map(|(piece, _)| piece.copies).sum()
    }

    fn candidates(&self, most_edits: u8) -> Spans {
        word_candidates(self.lookup(), &self.reading.pieces, most_edits)
    }

    #[inline]
    fn lookup(&self) -> Lookup<'_> {
        Lookup {
            parts: self.parts,
            scopes: self.filter.scopes(),
        }
    }
}
