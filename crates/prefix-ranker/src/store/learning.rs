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
use crate::ranking::{Paged, Presence};
use crate::segment::{Labels, Name, Record, as_text};
use crate::{EntryId, Error};

/// The collections behind an `Arc` are shared with clones until one side changes them.
#[derive(Clone)]
pub(crate) struct Store<T> {
    pub(super) dictionary: Dictionary<T>,
    pub(super) half_life: Option<u64>,
    /// The latest time that any use was given. Once there is one, all uses have times.
    pub(super) latest_time: Option<u64>,
    /// By slot, the usage of each present entry whose uses have a time. Any other present entry
    /// takes no room here: its heat is its number of uses.
    pub(super) timed_usages: Paged<Usage, 128>,
    /// The usage of the entries that the dictionary lacks.
    pub(super) absent_usages: Arc<BTreeMap<FullName, Usage>>,
    pub(super) added: Arc<BTreeMap<FullName, Added>>,
    pub(super) hidden_texts: Arc<BTreeSet<String>>,
}

/// What is known of an entry that the user added.
#[derive(Clone, Copy)]
pub(super) struct Added {
    /// The weight that it was added with, which counts only while the dictionary lacks it.
    pub(super) weight: u64,
    /// Whether the dictionary has it too, so that it would stay if it were no longer added.
    pub(super) is_in_dictionary: bool,
}

/// What becomes of the weight of an entry that is inserted again.
#[derive(Clone, Copy)]
pub(crate) enum OnRepeat {
    AddWeights,
    ReplaceWeight,
}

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
    pub(super) fn insert_new(&mut self, record: Record, payload: T) -> Result<Place, Error> {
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

    pub(super) fn full_name(&self, place: Place) -> FullName {
        FullName::of(self.dictionary.record(place).name)
    }

    pub(super) fn find(&self, name: &FullName) -> Option<Place> {
        let folded_key = self.dictionary.key_rules().fold(&name.key);
        self.dictionary.find(name.with_folded_key(&folded_key))
    }
}
