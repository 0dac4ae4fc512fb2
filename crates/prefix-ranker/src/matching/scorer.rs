//! Turns a match into a score, and orders matches by it. See [`Relevance`] for the formula.

use std::cmp::{Ordering, Reverse};

use super::stages::Stage;
use crate::Relevance;
use crate::ranking::{Heat, Part};
use crate::segment::{Kind, Kinds, Segment};
use crate::store::Place;

/// Uses that are asked about long before their time are worth no more, so that scores stay finite.
const MOST_USES: f64 = 1e300;

/// The two factors of a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Worth {
    pub(super) key: f64,
    pub(super) place: f64,
}

/// The worth of a match with each kind of row, for the kinds that can match at all.
#[derive(Clone)]
pub(super) struct Worths {
    pub(super) kinds: Kinds,
    pub(super) by_kind: [Worth; Kind::COUNT],
}

/// All that a score depends on, besides the entry and how it matched.
#[derive(Clone, Copy)]
pub(super) struct Scorer<'a> {
    pub(super) relevance: &'a Relevance,
    /// If uses fade, the logarithm in the heat of one use that is made at the time of asking.
    fresh_use: Option<f64>,
    greatest_weight: u64,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(parts: &[Part], relevance: &'a Relevance, fresh_use: Option<f64>) -> Self {
        Self {
            relevance,
            fresh_use,
            greatest_weight: parts.iter().map(Part::greatest_weight).max().unwrap_or(0),
        }
    }

    /// Returns the faded uses of a heat. They never fall as the heat rises.
    #[inline]
    pub(super) fn uses(&self, heat: Heat) -> f64 {
        match self.fresh_use {
            Some(fresh_use) if heat != Heat::UNUSED => {
                (heat.logarithm() - fresh_use).exp2().min(MOST_USES)
            }
            _ => heat.uses() as f64,
        }
    }

    /// It never falls as any of its arguments rises, so bounds on those give a bound on it.
    #[inline]
    pub(super) fn score(&self, worth: Worth, uses: f64, weight: u64) -> f64 {
        // Only a hidden entry, which may stand in for others in a bound, is above the greatest.
        let weight = weight.min(self.greatest_weight);
        let share = (weight as f64 + 1.0) / (self.greatest_weight as f64 + 1.0);
        worth.key * (uses + worth.place * self.relevance.prior * share)
    }

    /// Returns the score of an entry's best match among some kinds of row.
    #[inline]
    pub(super) fn best_score(&self, worths: &Worths, kinds: Kinds, entry: &Standing) -> f64 {
        let uses = self.uses(entry.heat);
        let mut best: f64 = 0.0;
        for kind in kinds.iter() {
            best = best.max(self.score(worths.by_kind[kind.index()], uses, entry.weight));
        }
        best
    }
}

/// How good one of an entry's matches is. The greater is better: an earlier stage, and then a
/// greater score.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rating {
    stage: Reverse<Stage>,
    score: f64,
}

impl Rating {
    pub(super) fn new(stage: Stage, score: f64) -> Self {
        let stage = Reverse(stage);
        Self { stage, score }
    }
}

/// Where an entry stands among the matches of a stage. The greater standing comes first: that of
/// the greater score, and then that of the better rank among completions.
#[derive(Clone, Copy)]
pub(super) struct Standing<'a> {
    pub(super) score: f64,
    pub(super) heat: Heat,
    pub(super) weight: u64,
    pub(super) place: Place,
    pub(super) segment: &'a Segment,
}

impl<'a> Standing<'a> {
    /// Returns an entry's standing with the score 0.
    #[inline]
    pub(super) fn unscored(parts: &'a [Part], place: Place) -> Self {
        let part = &parts[place.part as usize];
        Self {
            score: 0.0,
            heat: part.state(place.entry).heat,
            weight: part.segment().weight(place.entry),
            place,
            segment: part.segment(),
        }
    }

    fn compare_names(&self, other: &Self) -> Ordering {
        if self.place.part == other.place.part {
            let rows = self.segment.rows();
            return rows
                .own_row(self.place.entry)
                .cmp(&rows.own_row(other.place.entry));
        }
        let name = self.segment.name(self.place.entry);
        name.cmp(&other.segment.name(other.place.entry))
    }
}

impl Ord for Standing<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.score
            .total_cmp(&other.score)
            .then_with(|| (self.heat, self.weight).cmp(&(other.heat, other.weight)))
            .then_with(|| self.compare_names(other).reverse())
    }
}

impl PartialOrd for Standing<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Standing<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Standing<'_> {}
