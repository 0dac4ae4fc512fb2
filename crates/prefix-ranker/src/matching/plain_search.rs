//! Runs a query whose matches are in rank order within each stage, and of which each has one row.
//!
//! A stage's candidates are looked for only when those of the stage before have run out, so a
//! reader of the first few matches rarely pays for typos. Some candidates may have been given
//! already. If a search knows which those are, it skips by seeking. If not, it has to look at each
//! candidate that it skips.

use std::collections::{BTreeSet, VecDeque};

use super::matcher::Matcher;
use super::merge::Merge;
use super::rank::compare_ranks;
use super::stages::{Hit, Stage, WholeKeys};
use crate::ranking::Part;
use crate::store::Place;

#[derive(Clone)]
pub(super) struct PlainSearch<'a> {
    parts: &'a [Part],
    matcher: Matcher<'a>,
    /// The stage that is being read, and those of its candidates that are still to come.
    stage: Stage,
    candidates: Merge,
    /// `None` once the last stage has begun.
    next_stage: Option<Stage>,
    given: Given<'a>,
}

/// What a search remembers of the matches that it has given or skipped, so as to give none twice.
#[derive(Clone)]
enum Given<'a> {
    /// No candidate comes twice.
    Untracked,
    /// The candidates of a stage of whole keys come again in the next stage.
    /// These are the ones that are still to come again, in rank order.
    PendingRepeats(VecDeque<Place>),
    /// The query wants each text once. These are all texts that were given.
    Texts(BTreeSet<&'a [u8]>),
}

impl<'a> PlainSearch<'a> {
    pub(super) fn new(parts: &'a [Part], matcher: Matcher<'a>, is_distinct: bool) -> Self {
        let stages = matcher.stages();
        let given = if is_distinct {
            Given::Texts(BTreeSet::new())
        } else if stages.whole_keys == WholeKeys::First {
            Given::PendingRepeats(VecDeque::new())
        } else {
            Given::Untracked
        };

        // No stage has begun. With no candidates, the first read begins `next_stage`.
        let first_stage = stages.first();
        Self {
            parts,
            matcher,
            stage: first_stage,
            candidates: Merge::default(),
            next_stage: Some(first_stage),
            given,
        }
    }

    /// Returns the next match.
    pub(super) fn next(&mut self) -> Option<Hit> {
        while self.find_candidates() {
            if let Some(place) = self.take_candidate() {
                let edits = self.stage.edits;
                return Some(Hit { place, edits });
            }
        }
        None
    }

    /// Passes over so many matches, or all that are left. Returns how many it passed.
    pub(super) fn skip(&mut self, wanted: usize) -> usize {
        let mut skipped = 0;
        while skipped < wanted && self.find_candidates() {
            skipped += self.skip_within_stage(wanted - skipped);
        }
        skipped
    }

    /// Begins further stages until there is a candidate. Returns `false` if none has any.
    fn find_candidates(&mut self) -> bool {
        while self.candidates.len() == 0 {
            let Some(stage) = self.next_stage else {
                return false;
            };
            self.stage = stage;
            self.next_stage = self.matcher.stages().after(stage);
            self.candidates = Merge::default();
            for found in self.matcher.spans(stage) {
                self.candidates.push(self.parts, found.part, found.span);
            }
        }
        true
    }

    /// Uses up one candidate, and returns it if it was not given before.
    fn take_candidate(&mut self) -> Option<Place> {
        let place = self.candidates.next(self.parts)?;
        self.admit(place).then_some(place)
    }

    /// Returns whether a candidate was not given before, and notes it as given.
    fn admit(&mut self, place: Place) -> bool {
        match &mut self.given {
            Given::Untracked => true,
            Given::PendingRepeats(to_come_again) if self.stage.is_whole => {
                to_come_again.push_back(place);
                true
            }
            Given::PendingRepeats(to_come_again) => {
                // Both stages are in rank order, so only the first of these can be the candidate.
                let is_repeat = to_come_again.front() == Some(&place);
                if is_repeat {
                    to_come_again.pop_front();
                }
                !is_repeat
            }
            Given::Texts(texts) => {
                let text = self.parts[place.part as usize].segment().text(place.entry);
                texts.insert(text)
            }
        }
    }

    /// Uses up at least one candidate, in the quickest way that passes no more than `most` matches.
    /// Returns how many matches it passed.
    fn skip_within_stage(&mut self, most: usize) -> usize {
        let passes_whole_stage = most >= self.candidates.len();
        match &mut self.given {
            Given::Untracked => seek(self.parts, &mut self.candidates, most),
            Given::PendingRepeats(to_come_again) if !self.stage.is_whole => {
                seek_past_repeats(self.parts, &mut self.candidates, to_come_again, most)
            }
            Given::Texts(_) if passes_whole_stage => self.scan_rest_of_stage(),
            // Each candidate has to be noted in rank order. For pending repeats
            // this is the stage of whole keys.
            Given::PendingRepeats(_) | Given::Texts(_) => {
                usize::from(self.take_candidate().is_some())
            }
        }
    }

    /// Passes all candidates that are left in the stage, and returns how many were matches.
    ///
    /// Their order cannot change that number, so they are not ranked, which saves most of the time.
    /// The scan meets the candidates that were read before too, but admits none of them: each was
    /// noted as given.
    fn scan_rest_of_stage(&mut self) -> usize {
        let candidates = std::mem::take(&mut self.candidates);
        let candidates_left = candidates.len();
        let mut matches = 0;
        for place in candidates.into_unordered(self.parts) {
            if self.admit(place) {
                matches += 1;
            }
        }
        // Only an index with wrong counts has more matches than candidates.
        matches.min(candidates_left)
    }
}

/// Passes up to `most` candidates without looking at them, and returns how many.
fn seek(parts: &[Part], candidates: &mut Merge, most: usize) -> usize {
    let passed = most.min(candidates.len());
    candidates.skip(parts, passed);
    passed
}

/// As [`seek`], where `repeats` are the candidates that were given before, in rank order. Returns
/// how many others it passed, which may be fewer than `most` even if more are left.
fn seek_past_repeats(
    parts: &[Part],
    candidates: &mut Merge,
    repeats: &mut VecDeque<Place>,
    most: usize,
) -> usize {
    // Every repeat is still among the candidates. If all the others are to go, it does not matter
    // where the repeats are among them.
    let new_left = candidates.len().saturating_sub(repeats.len());
    if most >= new_left {
        *candidates = Merge::default();
        repeats.clear();
        return new_left;
    }

    // Pass `most` candidates. The repeats among those are the ones that rank no later than the last.
    let Some(last_passed) = candidates.nth(parts, most - 1) else {
        // Only an index with wrong counts runs out here.
        return 0;
    };
    let repeats_passed =
        repeats.partition_point(|&repeat| compare_ranks(parts, repeat, last_passed).is_le());
    repeats.drain(..repeats_passed);
    most.saturating_sub(repeats_passed)
}
