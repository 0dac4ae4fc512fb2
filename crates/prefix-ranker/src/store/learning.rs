//! A dictionary, and what was learned about it: uses, added entries and hidden texts.
//!
//! What was learned has to outlast an edition of the dictionary, so it is never mixed into it. An
//! entry that the user added is in the dictionary to be found, but is also listed here, so that it
//! can be told from the others. The uses of an entry that is absent wait here until it arrives.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::dictionary::Dictionary;
use super::full_name::FullName;
use super::slots::Place;
use super::usage::Usage;
use crate::ranking::{Heat, Paged, Presence};
use crate::segment::{Labels, Name, Record, as_text};
use crate::{EntryId, Error};

/// The collections behind an `Arc` are shared with clones until one side changes them.
#[derive(Clone)]
pub(crate) struct Store<T> {
    dictionary: Dictionary<T>,
    half_life: Option<u64>,
    /// The latest time that any use was given. Once there is one, all uses have times.
    latest_time: Option<u64>,
    /// By slot, the usage of each present entry whose uses have a time. Any other present entry
    /// takes no room here: its heat is its number of uses.
    timed_usages: Paged<Usage, 128>,
    /// The usage of the entries that the dictionary lacks.
    absent_usages: Arc<BTreeMap<FullName, Usage>>,
    added: Arc<BTreeMap<FullName, Added>>,
    hidden_texts: Arc<BTreeSet<String>>,
}

/// What is known of an entry that the user added.
#[derive(Clone, Copy)]
struct Added {
    /// The weight that it was added with, which counts only while the dictionary lacks it.
    weight: u64,
    /// Whether the dictionary has it too, so that it would stay if it were no longer added.
    is_in_dictionary: bool,
}

/// What becomes of the weight of an entry that is inserted again.
#[derive(Clone, Copy)]
pub(crate) enum OnRepeat {
    AddWeights,
    ReplaceWeight,
}

/// The dictionary, and changes to it.
impl<T> Store<T> {
    pub(crate) fn new(dictionary: Dictionary<T>, half_life: Option<u64>) -> Self {
        Self {
            dictionary,
            half_life,
            latest_time: None,
            timed_usages: Paged::new(0),
            absent_usages: Arc::default(),
            added: Arc::default(),
            hidden_texts: Arc::default(),
        }
    }

    #[inline]
    pub(crate) fn dictionary(&self) -> &Dictionary<T> {
        &self.dictionary
    }

    /// Returns where an entry is, unless it is hidden or removed.
    #[inline]
    pub(crate) fn listed_place(&self, id: EntryId) -> Option<Place> {
        let place = self.dictionary.place(id)?;
        self.dictionary.is_listed(place).then_some(place)
    }

    pub(crate) fn payload_mut(&mut self, place: Place) -> &mut T {
        self.dictionary.payload_mut(place)
    }

    /// Puts a record into the dictionary, or joins it with the entry of its name.
    pub(crate) fn insert(
        &mut self,
        record: Record,
        payload: T,
        on_repeat: OnRepeat,
    ) -> Result<Place, Error> {
        let Some(old_place) = self.dictionary.find(record.name) else {
            return self.insert_new(record, payload);
        };

        // The weight that the user added an entry with yields to the dictionary's.
        let was_only_added = self.is_only_added(old_place);
        let weight = match on_repeat {
            OnRepeat::AddWeights if !was_only_added => {
                let old_weight = self.dictionary.record(old_place).weight;
                old_weight.saturating_add(record.weight)
            }
            _ => record.weight,
        };
        let place = self.dictionary.revise(old_place, weight, record.labels)?;
        *self.dictionary.payload_mut(place) = payload;

        if was_only_added {
            let name = FullName::of(record.name);
            if let Some(added) = Arc::make_mut(&mut self.added).get_mut(&name) {
                added.is_in_dictionary = true;
            }
        }
        Ok(place)
    }

    /// Inserts a record whose name is new, and applies what was learned about it in its absence.
    fn insert_new(&mut self, record: Record, payload: T) -> Result<Place, Error> {
        let place = self.dictionary.insert(record, payload)?;

        // The tests for emptiness spare most inserts the work of preparing a lookup.
        if !self.hidden_texts.is_empty() && self.hidden_texts.contains(as_text(record.name.text)) {
            self.dictionary.set_presence(place, Presence::Hidden);
        }
        if !self.absent_usages.is_empty() {
            self.claim_absent_usage(place, record.name);
            // Uses that name no external id go to the first namesake that arrives.
            let without_id = Name {
                external_id: None,
                ..record.name
            };
            self.claim_absent_usage(place, without_id);
        }
        Ok(place)
    }

    /// Gives an entry the uses that were kept under a name, if there are any.
    fn claim_absent_usage(&mut self, place: Place, name: Name) {
        let name = FullName::of(name);
        // Looking first avoids copying a map that a clone shares, only to find nothing in it.
        if self.absent_usages.contains_key(&name)
            && let Some(usage) = Arc::make_mut(&mut self.absent_usages).remove(&name)
        {
            self.add_usage(place, usage);
        }
    }

    /// Sets an entry's weight, and returns the one that it had.
    pub(crate) fn set_weight(&mut self, place: Place, weight: u64) -> Option<u64> {
        let old_weight = self.dictionary.record(place).weight;
        // With no new label the entry takes no more room, so this cannot pass a limit.
        let place = self
            .dictionary
            .revise(place, weight, Labels::default())
            .ok()?;

        // No index holds an entry that is only added, so its weight has to be learned.
        if self.is_only_added(place) {
            let name = self.full_name(place);
            if let Some(added) = Arc::make_mut(&mut self.added).get_mut(&name) {
                added.weight = weight;
            }
        }
        Some(old_weight)
    }

    /// Removes an entry with its uses, and from the added ones. Returns its payload.
    pub(crate) fn remove(&mut self, place: Place) -> Option<T> {
        if !self.added.is_empty() {
            let name = self.full_name(place);
            Arc::make_mut(&mut self.added).remove(&name);
        }
        self.set_usage(place, Usage::default());
        self.dictionary.remove(place)
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let names = self.absent_usages.keys().chain(self.added.keys());
        let strings = names.flat_map(FullName::strings).chain(&*self.hidden_texts);
        // The nodes of the trees are guessed at as much again as the strings' own fields.
        let learned: usize = strings
            .map(|string| string.capacity() + 2 * size_of::<String>())
            .sum();
        learned + self.dictionary.memory_usage() + self.timed_usages.memory_usage()
    }

    fn full_name(&self, place: Place) -> FullName {
        FullName::of(self.dictionary.record(place).name)
    }

    fn find(&self, name: &FullName) -> Option<Place> {
        let folded_key = self.dictionary.key_rules().fold(&name.key);
        self.dictionary.find(name.with_folded_key(&folded_key))
    }
}

/// The entries that the user added.
impl<T> Store<T> {
    /// Returns each of them, with the weight that it was added with.
    pub(crate) fn added_entries(&self) -> impl Iterator<Item = (&FullName, u64)> {
        self.added.iter().map(|(name, added)| (name, added.weight))
    }

    /// Returns whether an entry is there only because the user added it.
    pub(crate) fn is_only_added(&self, place: Place) -> bool {
        if self.added.is_empty() {
            return false;
        }
        let added = self.added.get(&self.full_name(place));
        added.is_some_and(|added| !added.is_in_dictionary)
    }

    /// Lists an entry as added, and inserts it unless it is there. `payload` is called only then.
    pub(crate) fn add(
        &mut self,
        record: Record,
        payload: impl FnOnce() -> T,
    ) -> Result<Place, Error> {
        let known_place = self.dictionary.find(record.name);
        let place = match known_place {
            Some(place) => place,
            None => self.insert_new(record, payload())?,
        };
        let added = Added {
            weight: record.weight,
            is_in_dictionary: known_place.is_some(),
        };
        // If it was added before, what was noted then still holds.
        let name = FullName::of(record.name);
        Arc::make_mut(&mut self.added).entry(name).or_insert(added);
        Ok(place)
    }

    /// As [`Self::add`], for an entry that has no labels.
    pub(crate) fn add_by_name(
        &mut self,
        name: &FullName,
        weight: u64,
        payload: impl FnOnce() -> T,
    ) -> Result<Place, Error> {
        let folded_key = self.dictionary.key_rules().fold(&name.key);
        let record = Record {
            name: name.with_folded_key(&folded_key),
            labels: Labels::default(),
            weight,
            slot: 0,
        };
        self.add(record, payload)
    }

    /// Takes back the adding of each entry for whose name and weight `keep` does not hold.
    pub(crate) fn retain_added(&mut self, keep: impl Fn(&FullName, u64) -> bool) {
        let all_added = Arc::unwrap_or_clone(std::mem::take(&mut self.added));
        for (name, added) in all_added {
            if keep(&name, added.weight) {
                Arc::make_mut(&mut self.added).insert(name, added);
            } else if !added.is_in_dictionary
                && let Some(place) = self.find(&name)
            {
                self.set_usage(place, Usage::default());
                self.dictionary.remove(place);
            }
        }
    }
}

/// The hidden texts.
impl<T> Store<T> {
    pub(crate) fn hidden_texts(&self) -> &BTreeSet<String> {
        &self.hidden_texts
    }

    /// Hides a text, and returns how many entries that changed.
    pub(crate) fn hide(&mut self, text: &str) -> usize {
        if self.hidden_texts.contains(text) {
            return 0;
        }
        Arc::make_mut(&mut self.hidden_texts).insert(text.to_owned());
        self.set_presence_of_text(text, Presence::Hidden)
    }

    /// Brings a text back, and returns how many entries that changed.
    pub(crate) fn unhide(&mut self, text: &str) -> usize {
        if !self.hidden_texts.contains(text) {
            return 0;
        }
        Arc::make_mut(&mut self.hidden_texts).remove(text);
        self.set_presence_of_text(text, Presence::Listed)
    }

    /// Hides just these texts, and brings all others back.
    pub(crate) fn set_hidden_texts(&mut self, texts: &BTreeSet<String>) {
        let changed = self.hidden_texts.symmetric_difference(texts);
        let changed: Vec<String> = changed.cloned().collect();
        for text in &changed {
            if texts.contains(text) {
                self.hide(text);
            } else {
                self.unhide(text);
            }
        }
    }

    /// Returns how many entries have the text.
    fn set_presence_of_text(&mut self, text: &str, presence: Presence) -> usize {
        let places = self.dictionary.places_with_text(text);
        for &place in &places {
            self.dictionary.set_presence(place, presence);
        }
        places.len()
    }
}

/// The uses.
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
    fn add_usage(&mut self, place: Place, more: Usage) {
        let more = more.dated(self.latest_time);
        self.set_usage(place, self.usage(place).plus(more, self.half_life));
    }

    /// Every change of a present entry's uses ends here, which keeps its heat in step with them.
    #[inline]
    fn set_usage(&mut self, place: Place, usage: Usage) {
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
