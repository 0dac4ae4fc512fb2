use core::fmt;
use core::iter::FusedIterator;

use crate::even::Walker;
use crate::pick::{Pick, size_hint};
use crate::schedule::{Engine, Schedule};
use crate::weighted::Tournament;

/// The iterator that [`Schedule::picks`] returns.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Picks<'a> {
    schedule: &'a Schedule,
    next: u128,
    walker: Walker,
    tournament: Tournament,
}

impl<'a> Picks<'a> {
    pub(crate) fn new(schedule: &'a Schedule, from: u64) -> Self {
        Self {
            schedule,
            next: from.into(),
            walker: Walker::default(),
            tournament: Tournament::default(),
        }
    }

    /// The pick at `position`, which must exist and not be before the one last visited.
    #[inline]
    pub(crate) fn visit(&mut self, position: u64) -> Pick {
        let (source, standing) = match &self.schedule.engine {
            Engine::Even(rounds) => self.walker.visit(rounds, position),
            Engine::Weighted(weighted) => self.tournament.visit(weighted, position),
        };
        self.schedule.pick(position, source, standing)
    }
}

impl Iterator for Picks<'_> {
    type Item = Pick;

    #[inline]
    fn next(&mut self) -> Option<Pick> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Pick> {
        let position = self.next + skipped as u128;
        self.next = (position + 1).min(self.schedule.reach);
        (position < self.schedule.reach).then(|| self.visit(position as u64))
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(mut self) -> Option<Pick> {
        (self.next < self.schedule.reach).then(|| self.visit((self.schedule.reach - 1) as u64))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint(self.schedule.reach.saturating_sub(self.next))
    }
}

impl FusedIterator for Picks<'_> {}

impl fmt::Debug for Picks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picks")
            .field("next", &self.next)
            .finish_non_exhaustive()
    }
}
