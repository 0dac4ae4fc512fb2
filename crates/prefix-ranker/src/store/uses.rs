//! The uses of entries, whether those are in the dictionary or absent.

use std::sync::Arc;

use super::full_name::FullName;
use super::learning::Store;
use super::slots::Place;
use super::usage::Usage;
use crate::ranking::Heat;

impl<T> Store<T> {
    #[inline]
    pub(crate) fn uses(&self, place: Place) -> u64 {
        match self.timed_usage(place) {
            Some(usage) => usage.uses,
            None => self.dictionary.state(place).heat.uses(),
        }
    }

    #[inline]
    fn usage(&self, place: Place) -> Usage {
        match self.timed_usage(place) {
            Some(usage) => usage.clone(),
            None => Usage::undated(self.uses(place)),
        }
    }

    /// Returns the usage of each entry that has uses, whether it is listed, hidden or absent.
    pub(crate) fn usages(&self) -> impl Iterator<Item = (FullName, Usage)> {
        let places = self.dictionary.used_places().into_iter();
        let present = places.map(|place| (self.full_name(place), self.usage(place)));
        let absent = self.absent_usages.iter();
        let all = present.chain(absent.map(|(name, usage)| (name.clone(), usage.clone())));
        all.map(|(name, usage)| (name, usage.summed_up(self.half_life)))
    }

    /// Adds one use, at a time if that is known. Returns the uses that the entry has then.
    #[inline]
    pub(crate) fn record_use(&mut self, place: Place, time: Option<u64>) -> u64 {
        if let Some(time) = time {
            self.note_time(time);
        }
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
        self.set_usage(place, self.usage(place).without_use(time, self.half_life));
        self.uses(place)
    }

    pub(crate) fn set_uses(&mut self, place: Place, uses: u64) {
        self.set_usage(place, self.usage(place).scaled_to(uses));
    }

    pub(crate) fn halve_uses(&mut self) {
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
    pub(crate) fn forget_uses(&mut self, latest_time: Option<u64>) {
        for place in self.dictionary.used_places() {
            self.set_usage(place, Usage::default());
        }
        self.absent_usages = Arc::default();
        self.latest_time = latest_time;
    }

    /// Adds uses to the entry of a name, or keeps them until it arrives. Their time must be no later
    /// than the latest known. Without an external id, the name may stand for its heaviest namesake.
    pub(crate) fn add_usage_by_name(&mut self, name: FullName, usage: Usage) {
        if usage.uses == 0 {
            return;
        }
        let mut place = self.find(&name);
        if place.is_none() && name.external_id.is_none() {
            place = self.dictionary.heaviest_namesake(&name.key, &name.text);
        }
        if let Some(place) = place {
            self.add_usage(place, usage);
        } else {
            let usage = usage.dated(self.latest_time);
            Arc::make_mut(&mut self.absent_usages).insert(name, usage);
        }
    }

    #[inline]
    pub(super) fn add_usage(&mut self, place: Place, more: Usage) {
        let more = more.dated(self.latest_time);
        self.set_usage(place, self.usage(place).plus(more, self.half_life));
    }

    /// Every change of a present entry's uses ends here, which keeps its heat in step with them.
    #[inline]
    pub(super) fn set_usage(&mut self, place: Place, usage: Usage) {
        let usage = usage.dated(self.latest_time);
        self.dictionary.set_heat(place, usage.heat(self.half_life));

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
        for place in self.dictionary.used_places() {
            self.set_usage(place, self.usage(place));
        }
        for usage in Arc::make_mut(&mut self.absent_usages).values_mut() {
            *usage = std::mem::take(usage).dated(Some(time));
        }
    }
}
