//! The uses of entries, whether those are in the dictionary or absent.

use std::sync::Arc;

use super::learning::Store;
use super::names::entry_name;
use super::slots::Place;
use super::usage::Usage;
use crate::ranking::{Heat, Paged};
use crate::{EntryName, Faded, LearnedEntry, Lesson};

impl<T> Store<T> {
    #[inline]
    pub(crate) fn uses(&self, place: Place) -> u64 {
        match self.timed_usage(place) {
            Some(usage) => usage.uses,
            None => self.dictionary.state(place).heat.uses(),
        }
    }

    #[inline]
    pub(super) fn usage(&self, place: Place) -> Usage {
        match self.timed_usage(place) {
            Some(usage) => usage.clone(),
            None => Usage::undated(self.uses(place)),
        }
    }

    pub(crate) fn latest_time(&self) -> Option<u64> {
        self.latest_time
    }

    /// If heats are logarithms, returns that of one use at the time of asking, or else at the latest.
    #[inline]
    pub(crate) fn logarithm_of_fresh_use(&self, time: Option<u64>) -> Option<f64> {
        let half_life = self.half_life?;
        let latest_time = self.latest_time?;
        let fresh_use = Faded::new(1.0, time.unwrap_or(latest_time))?;
        Some(fresh_use.logarithm_at_time_zero(half_life))
    }

    /// Adds one use, at a time if that is known. Returns the uses that the entry has then.
    #[inline]
    pub(crate) fn record_use(&mut self, place: Place, time: Option<u64>) -> u64 {
        if let Some(time) = time {
            self.note_time(time);
        }
        self.journal.note(|| {
            let name = entry_name(self.dictionary.record(place).name);
            lesson_of_use(name.into_owned(), time.or(self.latest_time))
        });

        // Most rankers know no time, and then a use is only counted.
        if self.latest_time.is_none() {
            let uses = self.uses(place).saturating_add(1);
            self.dictionary.set_heat(place, Heat::of_uses(uses));
            return uses;
        }
        self.add_usage(place, Usage::undated(1).dated(time));
        self.uses(place)
    }

    /// Takes back the use at a time, or else the latest. Returns the uses that the entry has then.
    pub(crate) fn undo_use(&mut self, place: Place, time: Option<u64>) -> u64 {
        self.journal.end();
        self.set_usage(place, self.usage(place).without_use(time, self.half_life));
        self.uses(place)
    }

    pub(crate) fn set_uses(&mut self, place: Place, uses: u64) {
        self.journal.end();
        self.set_usage(place, self.usage(place).scaled_to(uses));
    }

    pub(crate) fn halve_uses(&mut self) {
        self.journal.end();
        for place in self.dictionary.used_places() {
            self.set_uses(place, self.uses(place) / 2);
        }
        let absent_usages = Arc::make_mut(&mut self.absent_usages);
        for usage in absent_usages.values_mut() {
            *usage = usage.scaled_to(usage.uses / 2);
        }
        absent_usages.retain(|_, usage| usage.uses > 0);
    }

    /// Forgets all uses and their times. `latest_time` is that of the uses which are to replace them.
    pub(super) fn forget_uses(&mut self, latest_time: Option<u64>) {
        let mut places = self.dictionary.used_places();
        places.sort_unstable();
        let heats: Vec<_> = places.iter().map(|&place| (place, Heat::UNUSED)).collect();
        self.dictionary.set_heats(&heats);
        self.timed_usages = Paged::new(0);
        self.absent_usages = Arc::default();
        self.latest_time = latest_time;
    }

    #[inline]
    pub(super) fn add_usage(&mut self, place: Place, more: Usage) {
        let more = more.dated(self.latest_time);
        self.set_usage(place, self.usage(place).plus(more, self.half_life));
    }

    /// Changes the uses of a present entry, and keeps its heat in step with them.
    #[inline]
    pub(super) fn set_usage(&mut self, place: Place, usage: Usage) {
        let usage = usage.dated(self.latest_time);
        self.dictionary.set_heat(place, usage.heat(self.half_life));
        self.keep_times(place, usage);
    }

    /// Stores what an entry's heat does not tell of its usage.
    #[inline]
    pub(super) fn keep_times(&mut self, place: Place, usage: Usage) {
        // A usage without a time is written only to replace one that had a time.
        if usage.time().is_some() || self.timed_usage(place).is_some() {
            let slot = self.dictionary.slot(place);
            *self.timed_usages.get_mut(slot as usize) = usage;
        }
    }

    /// Returns the usage of an entry whose uses have a time.
    #[inline]
    fn timed_usage(&self, place: Place) -> Option<&Usage> {
        // Until a time is known there is none, and the entry's slot need not be read.
        self.latest_time?;
        let slot = self.dictionary.slot(place);
        let usage = self.timed_usages.get(slot as usize)?;
        usage.time().is_some().then_some(usage)
    }

    fn note_time(&mut self, time: u64) {
        let is_first_time = self.latest_time.is_none();
        self.latest_time = self.latest_time.max(Some(time));
        if !is_first_time {
            return;
        }

        // The uses so far count at this time. Left without one, they would be taken for new by each
        // later reader of what was learned.
        self.journal.end();
        for place in self.dictionary.used_places() {
            self.set_usage(place, self.usage(place));
        }
        for usage in Arc::make_mut(&mut self.absent_usages).values_mut() {
            *usage = std::mem::take(usage).dated(Some(time));
        }
    }
}

fn lesson_of_use(name: EntryName<'static>, time: Option<u64>) -> Lesson<'static> {
    let mut entry = LearnedEntry::new(name);
    entry.uses = 1;
    entry
        .faded
        .extend(time.and_then(|time| Faded::new(1.0, time)));
    Lesson::Entry(entry)
}
