//! Reads the entries of some large spans in an order that soon brings up their best scores, and
//! knows the most that any unread one can score. This is Fagin's threshold algorithm.
//!
//! A score grows with an entry's uses and its weight, and depends on the kind of row that matched.
//! Time changes the order of the scores, but not these two: the order of the used entries by their
//! heat, and for each kind of row, the order by weight. An unread entry is no hotter than the next
//! by heat, and no heavier than the next of its kind.

use std::ops::Range;

use smallvec::SmallVec;

use super::merge::Merge;
use super::scorer::{Scorer, Standing, Worths};
use crate::ranking::{Heat, Part};
use crate::segment::{Heaviest, Kinds, Span};
use crate::store::Place;

/// Reading one entry by heat takes about as long as listing so many rows.
const ROWS_PER_STEP: usize = 16;

/// The unread entries of some spans of one part.
#[derive(Clone)]
pub(super) struct Frontier<'a> {
    parts: &'a [Part],
    part: u32,
    /// One for each kind of row that can match.
    by_weight: Vec<ByWeight<'a>>,
    /// `None` once no unread entry is used.
    by_heat: Option<Box<ByHeat<'a>>>,
    /// The index in `by_weight` of the greatest bound, unless all entries are read.
    best: Option<usize>,
}

#[derive(Clone)]
struct ByWeight<'a> {
    entries: Heaviest<'a>,
    /// No unread entry stands above this by a row of this kind. It is `None` if there is none.
    bound: Option<Standing<'a>>,
}

#[derive(Clone)]
struct ByHeat<'a> {
    next: Standing<'a>,
    later: Merge,
    /// The rows of the spans, ascending.
    rows: SmallVec<[Range<u32>; 1]>,
    /// How many more steps were taken by heat than by weight.
    steps_ahead: usize,
}

impl<'a> Frontier<'a> {
    /// The spans are ascending, and do not overlap.
    #[inline]
    pub(super) fn new(
        parts: &'a [Part],
        part: u32,
        spans: &[Span],
        scorer: &Scorer,
        worths: &Worths,
    ) -> Self {
        let segment = parts[part as usize].segment();
        let mut kinds = Kinds::default();
        for node in spans.iter().filter_map(|span| span.node()) {
            kinds = kinds.union(segment.kinds_under(node));
        }
        let kinds = kinds.intersection(worths.kinds);

        let mut by_weight = Vec::with_capacity(kinds.len());
        for kind in kinds.iter() {
            let mut entries = Heaviest::new(segment, kind);
            for &span in spans {
                entries.push_span(span);
            }
            by_weight.push(ByWeight {
                entries,
                bound: None,
            });
        }

        let mut frontier = Self {
            parts,
            part,
            by_weight,
            by_heat: ByHeat::new(parts, part, spans),
            best: None,
        };
        frontier.update_bounds(0..frontier.by_weight.len(), scorer, worths);
        frontier
    }

    /// Returns a standing that no unread entry is above, unless there is none.
    #[inline]
    pub(super) fn bound(&self) -> Option<&Standing<'a>> {
        self.by_weight[self.best?].bound.as_ref()
    }

    /// Takes a step that may lower the bound. Returns the entry that it read, if that is listed,
    /// with the score of its rows that were found.
    #[inline]
    pub(super) fn step(&mut self, scorer: &Scorer, worths: &Worths) -> Option<Standing<'a>> {
        let best = self.best?;
        // Which of the two orders lowers the bound sooner cannot be known, so both get equal time.
        if let Some(by_heat) = &mut self.by_heat {
            let cost = 1 + self.by_weight[best].entries.rows_in_next_step() / ROWS_PER_STEP;
            if by_heat.steps_ahead < cost {
                return self.step_by_heat(scorer, worths);
            }
            by_heat.steps_ahead -= cost;
        }

        let entries = &mut self.by_weight[best].entries;
        let kinds = Kinds::of(entries.kind());
        let entry = entries.step();
        self.update_bounds(best..best + 1, scorer, worths);

        let entry = entry.filter(|&entry| self.parts[self.part as usize].is_listed(entry))?;
        let mut standing = Standing::unscored(self.parts, Place::new(self.part, entry));
        standing.score = scorer.best_score(worths, kinds, &standing);
        Some(standing)
    }

    fn step_by_heat(&mut self, scorer: &Scorer, worths: &Worths) -> Option<Standing<'a>> {
        let by_heat = self.by_heat.as_mut()?;
        let mut standing = by_heat.next;
        let kinds = by_heat.kinds_of_next().intersection(worths.kinds);
        standing.score = scorer.best_score(worths, kinds, &standing);

        by_heat.steps_ahead += 1;
        match next_used(self.parts, &mut by_heat.later) {
            Some(next) => by_heat.next = next,
            None => self.by_heat = None,
        }
        self.update_bounds(0..self.by_weight.len(), scorer, worths);
        (!kinds.is_empty()).then_some(standing)
    }

    /// Works out the bounds of some of `by_weight` anew, and finds the greatest of all.
    #[inline]
    fn update_bounds(&mut self, changed: Range<usize>, scorer: &Scorer, worths: &Worths) {
        let segment = self.parts[self.part as usize].segment();
        let hottest = self.by_heat.as_ref().map(|by_heat| by_heat.next);
        let most_uses = hottest.map_or(0.0, |hottest| scorer.uses(hottest.heat));
        for by_weight in &mut self.by_weight[changed] {
            let Some((entry, weight)) = by_weight.entries.bound() else {
                by_weight.bound = None;
                continue;
            };
            // Equal scores go by rank, and no unread entry ranks before this one.
            let mut bound = hottest.unwrap_or(Standing {
                score: 0.0,
                heat: Heat::UNUSED,
                weight,
                place: Place::new(self.part, entry),
                segment,
            });
            let worth = worths.by_kind[by_weight.entries.kind().index()];
            bound.score = scorer.score(worth, most_uses, weight);
            by_weight.bound = Some(bound);
        }

        let indexes = 0..self.by_weight.len();
        self.best = indexes.max_by_key(|&index| &self.by_weight[index].bound);
    }
}

impl<'a> ByHeat<'a> {
    /// Returns `None` if no entry of the spans is used.
    #[inline]
    fn new(parts: &'a [Part], part: u32, spans: &[Span]) -> Option<Box<Self>> {
        if !parts[part as usize].has_changed() {
            return None;
        }
        let mut later = Merge::default();
        for &span in spans {
            later.push(parts, part, span);
        }
        Some(Box::new(Self {
            next: next_used(parts, &mut later)?,
            later,
            rows: spans.iter().map(|span| span.rows()).collect(),
            steps_ahead: 0,
        }))
    }

    /// Returns the kinds of the rows that the next entry has in the spans.
    fn kinds_of_next(&self) -> Kinds {
        let rows = self.next.segment.rows();
        rows.kinds_in(self.next.place.entry, &self.rows)
    }
}

/// Used entries rank before all others, so the first unused one ends them.
fn next_used<'a>(parts: &'a [Part], by_rank: &mut Merge) -> Option<Standing<'a>> {
    let next = Standing::unscored(parts, by_rank.next(parts)?);
    (next.heat != Heat::UNUSED).then_some(next)
}
