//! The entries that the user added.

use std::sync::Arc;

use super::full_name::FullName;
use super::learning::{Added, Store};
use super::slots::Place;
use super::usage::Usage;
use crate::Error;
use crate::segment::{Labels, Record};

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
