//! Runs a query whose order goes by scores: takes the best candidate of the stage, asks what is
//! still open about it, and gives it once nothing is.
//!
//! Each answer can only lower a candidate's standing, and it then waits its turn again. So keys are
//! compared with several typed words, and the caller's signal is asked, only for the entries that
//! could still come next.
//!
//! Where few candidates pass their checks, ranking them is wasted. So once too many checks have
//! given nothing, the reading's candidates are *scanned* in no order. A scan of much of the dictionary
//! serves all later stages too, so that no reading takes much more than one such scan.

use std::collections::BTreeSet;

use super::candidates::{Candidate, Candidates, Status};
use super::lookup::rough_count;
use super::matcher::{Checked, Matcher};
use super::scorer::{Scorer, Standing};
use super::stages::{Hit, Stage, WholeKeys};
use crate::ranking::Part;
use crate::relevance::as_factor;
use crate::store::Place;

/// A reading is scanned after so many checks with no match given, and one more for each
/// [`CANDIDATES_PER_CHECK`] that it has. Matches that far apart are so few that a first page would
/// take most of the stage anyway. The small dictionaries of the tests are to take both ways.
const LEAST_CHECKS: usize = if cfg!(test) { 2 } else { 30 };
const CANDIDATES_PER_CHECK: usize = 16;

/// A scan serves all later stages too if its candidates are one in so many of all entries.
const LARGE_SCAN_SHARE: usize = 4;

/// Gives an entry a factor, or leaves it out.
pub(crate) type Signal<'s> = &'s mut dyn FnMut(Place) -> Option<f64>;

/// What a search has to heed besides its matches.
pub(super) struct Extras {
    pub(super) is_distinct: bool,
    pub(super) has_signal: bool,
    /// An entry that passes the filters, and comes first whether or not it matches.
    pub(super) pinned: Option<Place>,
}

#[derive(Clone)]
pub(super) struct ScoredSearch<'a> {
    parts: &'a [Part],
    scorer: Scorer<'a>,
    /// The first has the stages of the whole search. What borrows the ranker is kept in the standard
    /// collections, since a `SmallVec` would hold the borrow until it is dropped, and a caller could
    /// not record a use of a match within an `if let`.
    readers: Vec<Reader<'a>>,
    has_signal: bool,
    pinned: Option<Place>,

    /// The stage that is being read, and those of its candidates that are still to come.
    stage: Stage,
    candidates: Candidates<'a>,
    /// `None` once the last stage has begun.
    next_stage: Option<Stage>,
    /// The matches of later stages that a scan has found.
    found_ahead: Vec<Checked<'a>>,

    /// The entries whose best match has come up.
    settled: BTreeSet<Place>,
    /// If each text is wanted once, those that were given.
    given_texts: Option<BTreeSet<&'a [u8]>>,
    given_count: usize,
    is_finished: bool,
}

/// A reading, and how its checks have gone.
#[derive(Clone)]
struct Reader<'a> {
    matcher: Matcher<'a>,
    /// How many candidates it has in this stage, and those that were checked.
    candidate_count: usize,
    checked: BTreeSet<Place>,
    /// The checks since the search last gave a match.
    idle_checks: usize,
    /// Whether a scan has found its matches of all stages.
    is_exhausted: bool,
}

impl<'a> ScoredSearch<'a> {
    #[inline]
    pub(super) fn new(
        parts: &'a [Part],
        scorer: Scorer<'a>,
        matchers: impl Iterator<Item = Matcher<'a>>,
        extras: Extras,
    ) -> Self {
        let readers: Vec<Reader> = matchers
            .map(|matcher| Reader {
                matcher,
                candidate_count: 0,
                checked: BTreeSet::new(),
                idle_checks: 0,
                is_exhausted: false,
            })
            .collect();
        // No stage has begun. With no candidates, the first read begins `next_stage`.
        let first_stage = readers[0].matcher.stages().first();
        Self {
            parts,
            scorer,
            readers,
            has_signal: extras.has_signal,
            pinned: extras.pinned,
            stage: first_stage,
            candidates: Candidates::default(),
            next_stage: Some(first_stage),
            found_ahead: Vec::new(),
            settled: BTreeSet::new(),
            given_texts: extras.is_distinct.then(BTreeSet::new),
            given_count: 0,
            is_finished: false,
        }
    }

    /// Returns the next match.
    pub(super) fn next(&mut self, signal: Signal) -> Option<Hit> {
        if self.is_finished {
            return None;
        }
        if let Some(place) = self.pinned
            && self.settled.insert(place)
            && signal(place).is_some()
        {
            return self.give(place);
        }
        loop {
            let Some(candidate) = self.candidates.pop(&self.scorer) else {
                self.begin(self.next_stage?);
                continue;
            };
            if let Some(hit) = self.examine(candidate, signal) {
                return Some(hit);
            }
        }
    }

    /// Passes over so many matches, or all that are left. Returns how many it passed.
    pub(super) fn skip(&mut self, wanted: usize, signal: Signal) -> usize {
        if wanted >= self.entry_count() && !self.is_finished {
            self.is_finished = true;
            return self.count_all(signal).saturating_sub(self.given_count);
        }
        let mut skipped = 0;
        while skipped < wanted && self.next(signal).is_some() {
            skipped += 1;
        }
        skipped
    }

    fn begin(&mut self, stage: Stage) {
        self.stage = stage;
        self.next_stage = self.readers[0].matcher.stages().after(stage);
        self.candidates = Candidates::default();

        for (index, reader) in (0..).zip(&mut self.readers) {
            let reading = &reader.matcher.reading;
            if reader.is_exhausted || stage.edits > reading.allowed_edits {
                continue;
            }
            let spans = reader.matcher.spans(stage);
            if reading.is_by_words() {
                reader.candidate_count = rough_count(self.parts, &spans);
                reader.checked.clear();
            }
            let worths = reading.worths(self.scorer.relevance, stage.edits);
            self.candidates
                .push_spans(self.parts, &self.scorer, index, &worths, spans);
        }
        for found in self
            .found_ahead
            .extract_if(.., |found| found.stage == stage)
        {
            self.candidates.push(found.standing, Status::Matched);
        }
    }

    /// Asks the next question about the best candidate. Returns it if it is the next match.
    #[inline]
    fn examine(&mut self, candidate: Candidate<'a>, signal: Signal) -> Option<Hit> {
        let place = candidate.standing.place;
        match candidate.status {
            Status::Found(reading) => {
                let matcher = &self.readers[usize::from(reading)].matcher;
                if !matcher.filter.admits(self.parts, place) {
                    return None;
                }
                if matcher.reading.is_by_words() {
                    self.check(reading, place);
                    return None;
                }
                self.settle(candidate.standing, signal)
            }
            Status::Matched => self.settle(candidate.standing, signal),
            Status::Signalled => self.give(place),
        }
    }

    /// Compares an entry's keys with the words of a reading, and makes it a candidate if they match.
    fn check(&mut self, reading: u8, place: Place) {
        let reader = &mut self.readers[usize::from(reading)];
        if self.settled.contains(&place) || !reader.checked.insert(place) {
            return;
        }
        let found = reader.matcher.check(&self.scorer, place, self.stage.edits);
        if let Some(found) = found.filter(|found| found.stage == self.stage) {
            self.candidates.push(found.standing, Status::Matched);
        }

        reader.idle_checks += 1;
        if reader.idle_checks > LEAST_CHECKS + reader.candidate_count / CANDIDATES_PER_CHECK {
            self.scan(reading);
        }
    }

    /// Checks all candidates of a reading in this stage, and in all later ones if they are many.
    fn scan(&mut self, reading: u8) {
        self.candidates.drop_found_by(reading);
        let large_count = self.entry_count() / LARGE_SCAN_SHARE;
        let reader = &mut self.readers[usize::from(reading)];
        reader.is_exhausted = reader.candidate_count >= large_count;
        let most_edits = if reader.is_exhausted {
            reader.matcher.reading.allowed_edits
        } else {
            self.stage.edits
        };

        for found in reader.matcher.scan(&self.scorer, most_edits) {
            if found.stage == self.stage {
                self.candidates.push(found.standing, Status::Matched);
            } else if found.stage > self.stage && reader.is_exhausted {
                self.found_ahead.push(found);
            }
        }
    }

    /// Takes a match that no candidate stands above. If it is its entry's first, it is its best.
    #[inline]
    fn settle(&mut self, mut standing: Standing<'a>, signal: Signal) -> Option<Hit> {
        if !self.settled.insert(standing.place) {
            return None;
        }
        if !self.has_signal {
            return self.give(standing.place);
        }
        standing.score *= as_factor(signal(standing.place)?);
        self.candidates.push(standing, Status::Signalled);
        None
    }

    /// Returns an entry as the next match, unless its text was given and is wanted once.
    #[inline]
    fn give(&mut self, place: Place) -> Option<Hit> {
        let segment = self.parts[place.part as usize].segment();
        if let Some(texts) = &mut self.given_texts
            && !texts.insert(segment.text(place.entry))
        {
            return None;
        }
        self.given_count += 1;
        for reader in &mut self.readers {
            reader.idle_checks = 0;
        }
        let edits = self.stage.edits;
        Some(Hit { place, edits })
    }

    /// Counts the matches from the first on. Their order cannot change that number.
    fn count_all(&self, signal: Signal) -> usize {
        if let Some(count) = self.count_without_reading() {
            return count;
        }
        let mut places: Vec<Place> = self.pinned.into_iter().collect();
        for reader in &self.readers {
            places.extend(reader.matcher.all_matches(&self.scorer));
        }
        places.sort();
        places.dedup();
        places.retain(|&place| signal(place).is_some());
        if self.given_texts.is_none() {
            return places.len();
        }
        let text_of = |place: Place| self.parts[place.part as usize].segment().text(place.entry);
        let texts: BTreeSet<&[u8]> = places.into_iter().map(text_of).collect();
        texts.len()
    }

    /// Where the matches are just the completions of one prefix, the parts know their number.
    fn count_without_reading(&self) -> Option<usize> {
        let [Reader { matcher, .. }] = &self.readers[..] else {
            return None;
        };
        let stages = matcher.stages();
        let is_one_prefix = !matcher.reading.is_by_words()
            && stages.allowed_edits == 0
            && stages.whole_keys != WholeKeys::Only;
        let counts_all = matcher.filter.is_one_scope()
            && !self.has_signal
            && self.pinned.is_none()
            && self.given_texts.is_none();
        if !is_one_prefix || !counts_all {
            return None;
        }
        let spans = matcher.spans(stages.all().last()?).into_iter();
        Some(
            spans
                .map(|found| self.parts[found.part as usize].count(found.span) as usize)
                .sum(),
        )
    }

    fn entry_count(&self) -> usize {
        let counts = self.parts.iter().map(|part| part.listed_count() as usize);
        counts.sum()
    }
}
