//! Runs a query of several typed words, whose candidates each have to be checked.
//!
//! Where many candidates match, the first few in rank order have all that a reader wants. Where few
//! do, ranking them is wasted. So a stage begins in rank order, and once too many candidates in a row
//! have failed, it *scans* them in no order and sorts just the matches. A scan of much of the
//! dictionary serves all later stages too, so that no query takes much more than one such scan.

use std::collections::BTreeSet;

use super::merge::Merge;
use super::rank::compare_ranks;
use super::stages::{Hit, Stage, Stages, WholeKeys};
use super::word_candidates::word_candidates;
use crate::Query;
use crate::ranking::Part;
use crate::segment::as_text;
use crate::store::Place;

/// A stage is scanned once so many candidates in a row have failed, and one more for each
/// [`CANDIDATES_PER_FAILURE`] that it has. Matches that far apart are so few that a first page would
/// take most of the stage anyway. The small dictionaries of the tests are to take both ways.
const LEAST_FAILURES: usize = if cfg!(test) { 2 } else { 30 };
const CANDIDATES_PER_FAILURE: usize = 16;

/// A scan serves all later stages too if its candidates are one in so many of all entries.
const LARGE_SCAN_SHARE: usize = 4;

#[derive(Clone)]
pub(super) struct WordSearch<'a> {
    parts: &'a [Part],
    stages: Stages,
    is_distinct: bool,
    /// The stage that is being read, and those of its candidates that are still to come.
    stage: Stage,
    candidates: Merge,
    /// The candidate that was read last. One that lies in several spans comes several times in a row.
    latest: Option<Place>,
    /// How many candidates have failed since the last match, and how many may before a scan.
    failures: usize,
    patience: usize,
    /// The matches that a scan has found and that are still to come, the best last.
    scanned: Vec<Match>,
    /// The first stage that has neither begun nor been scanned.
    next_stage: Option<Stage>,
    /// The matches that were given or skipped.
    given: BTreeSet<Identity<'a>>,
}

/// An entry, and the first stage in which it matches.
#[derive(Clone, Copy)]
struct Match {
    place: Place,
    stage: Stage,
}

/// What no two matches may share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    Entry(Place),
    Text(&'a [u8]),
}

impl<'a> WordSearch<'a> {
    pub(super) fn new(parts: &'a [Part], stages: Stages, query: &Query) -> Self {
        // No stage has begun. With no candidates, the first read begins `next_stage`.
        let first_stage = stages.first();
        Self {
            parts,
            stages,
            is_distinct: query.distinct,
            stage: first_stage,
            candidates: Merge::default(),
            latest: None,
            failures: 0,
            patience: 0,
            scanned: Vec::new(),
            next_stage: Some(first_stage),
            given: BTreeSet::new(),
        }
    }

    /// Returns the next match.
    pub(super) fn next(&mut self) -> Option<Hit> {
        self.next_of_many(0)
    }

    /// Passes over so many matches, or all that are left. Returns how many it passed.
    pub(super) fn skip(&mut self, wanted: usize) -> usize {
        if wanted >= self.entry_count() {
            return self.skip_all();
        }
        let mut skipped = 0;
        while skipped < wanted && self.next_of_many(wanted - skipped).is_some() {
            skipped += 1;
        }
        skipped
    }

    /// Returns the next match, for a reader who is known to want `further` more after it.
    fn next_of_many(&mut self, further: usize) -> Option<Hit> {
        loop {
            if let Some(Match { place, stage }) = self.scanned.pop() {
                if self.given.insert(self.identity(place)) {
                    let edits = stage.edits;
                    return Some(Hit { place, edits });
                }
            } else if self.candidates.len() == 0 {
                self.begin(self.next_stage?);
            } else if self.failures + further >= self.patience {
                self.scan_stage();
            } else if let Some(place) = self.take_candidate() {
                self.failures = 0;
                let edits = self.stage.edits;
                return Some(Hit { place, edits });
            } else {
                self.failures += 1;
            }
        }
    }

    fn begin(&mut self, stage: Stage) {
        self.stage = stage;
        self.next_stage = self.stages.after(stage);
        self.candidates = word_candidates(self.parts, &self.stages, stage.edits);
        self.latest = None;
        self.failures = 0;
        self.patience = LEAST_FAILURES + self.candidates.len() / CANDIDATES_PER_FAILURE;
    }

    /// Uses up one candidate, and returns it if it is a match that was not given before.
    fn take_candidate(&mut self) -> Option<Place> {
        let place = self.candidates.next(self.parts)?;
        let identity = self.identity(place);
        if self.latest == Some(place) || self.given.contains(&identity) {
            return None;
        }
        self.latest = Some(place);

        let Stage { edits, is_whole } = self.stage;
        let typed = &self.stages.typed;
        let mut keys = self.keys(place);
        if !keys.any(|key| typed.edits_by_words(key, edits, is_whole).is_some()) {
            return None;
        }
        self.given.insert(identity);
        Some(place)
    }

    /// Finds and sorts the matches that are left with as many edits as the stage has. If that is a
    /// large scan, it finds those with more edits too.
    fn scan_stage(&mut self) {
        let mut candidates = std::mem::take(&mut self.candidates);
        let mut most_edits = self.stage.edits;
        let is_large = candidates.len() >= self.entry_count() / LARGE_SCAN_SHARE;
        if is_large && most_edits < self.stages.typed.allowed_edits() {
            most_edits = self.stages.typed.allowed_edits();
            candidates = word_candidates(self.parts, &self.stages, most_edits);
        }

        let mut matches = self.scan(candidates, most_edits);
        matches.sort_unstable_by(|one, other| {
            let by_rank = || compare_ranks(self.parts, one.place, other.place);
            one.stage.cmp(&other.stage).then_with(by_rank).reverse()
        });
        self.scanned = matches;
        self.next_stage = self.stages.first_beyond(most_edits);
    }

    /// Passes all matches that are left, and returns how many. Their order cannot change that number,
    /// so one scan with all edits finds them, and they are not sorted.
    fn skip_all(&mut self) -> usize {
        let mut matches = std::mem::take(&mut self.scanned);
        if self.next_stage.is_some() || self.candidates.len() > 0 {
            let most_edits = self.stages.typed.allowed_edits();
            let candidates = word_candidates(self.parts, &self.stages, most_edits);
            matches = self.scan(candidates, most_edits);
            self.candidates = Merge::default();
            self.next_stage = None;
        }

        let given_before = self.given.len();
        for found in matches {
            self.given.insert(self.identity(found.place));
        }
        self.given.len() - given_before
    }

    /// Returns the candidates that match within `most_edits` and were not given, each once.
    fn scan(&self, candidates: Merge, most_edits: u8) -> Vec<Match> {
        let mut places: Vec<Place> = candidates.into_unordered(self.parts).collect();
        places.sort_unstable();
        places.dedup();

        let mut matches = Vec::new();
        for place in places {
            if !self.given.contains(&self.identity(place))
                && let Some(stage) = self.stage_of_entry(place, most_edits)
            {
                matches.push(Match { place, stage });
            }
        }
        matches
    }

    /// Returns the first stage in which any key of an entry matches, if that is within `most_edits`.
    fn stage_of_entry(&self, place: Place, mut most_edits: u8) -> Option<Stage> {
        let mut first: Option<Stage> = None;
        for key in self.keys(place) {
            let Some(stage) = self.stage_of_key(key, most_edits) else {
                continue;
            };
            if stage == self.stages.first() {
                return Some(stage);
            }
            if first.is_none_or(|first| stage < first) {
                first = Some(stage);
                most_edits = stage.edits;
            }
        }
        first
    }

    fn stage_of_key(&self, key: &str, most_edits: u8) -> Option<Stage> {
        let typed = &self.stages.typed;
        let whole_keys = self.stages.whole_keys;
        let edits = typed.edits_by_words(key, most_edits, whole_keys == WholeKeys::Only)?;
        let is_whole = match whole_keys {
            WholeKeys::Mixed => false,
            WholeKeys::First => typed.edits_by_words(key, edits, true).is_some(),
            WholeKeys::Only => true,
        };
        Some(Stage { edits, is_whole })
    }

    /// Returns an entry's folded key and aliases.
    fn keys(&self, place: Place) -> impl Iterator<Item = &'a str> + use<'a> {
        let segment = self.parts[place.part as usize].segment();
        segment.whole_keys(place.entry).map(as_text)
    }

    fn identity(&self, place: Place) -> Identity<'a> {
        if self.is_distinct {
            Identity::Text(self.parts[place.part as usize].segment().text(place.entry))
        } else {
            Identity::Entry(place)
        }
    }

    fn entry_count(&self) -> usize {
        let counts = self.parts.iter().map(|part| part.listed_count() as usize);
        counts.sum()
    }
}
