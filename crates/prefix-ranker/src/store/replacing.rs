//! Finding, replacing and removing entries by the caller's ids alone.

use super::learning::Store;
use super::slots::Place;
use super::usage::Usage;
use crate::Error;
use crate::ranking::Presence;
use crate::segment::{Record, as_text};

impl<T> Store<T> {
    /// Returns the heaviest listed entry that has an external id.
    pub(crate) fn find_by_id(&self, external_id: &str) -> Option<Place> {
        let places = self.dictionary.with_external_id(external_id);
        let listed = places.filter(|&place| self.dictionary.is_listed(place));
        self.dictionary.heaviest_of(listed)
    }

    /// Removes all entries that have an external id, and returns the payload of the heaviest.
    pub(crate) fn remove_by_id(&mut self, external_id: &str) -> Option<T> {
        let places = self.dictionary.with_external_id(external_id);
        let heaviest = self.dictionary.heaviest_of(places)?;
        let payload = self.remove(heaviest);
        for slot in self.slots_with_id(external_id) {
            self.remove(self.dictionary.place_of_slot(slot));
        }
        payload
    }

    /// Puts a record, which has this external id, in the place of all entries that have it. It gets
    /// what was learned about them.
    pub(crate) fn replace_by_id(
        &mut self,
        external_id: &str,
        record: Record,
        payload: T,
    ) -> Result<Place, Error> {
        let same_name = self.dictionary.find(record.name);
        let with_id = self.dictionary.with_external_id(external_id);
        let Some(old_place) = same_name.or_else(|| self.dictionary.heaviest_of(with_id)) else {
            return self.insert_new(record, payload);
        };

        // All that may fail comes first, but what depends on the old names has to be read before it.
        let mut pins = Vec::new();
        for place in self.dictionary.with_external_id(external_id) {
            pins.extend(self.pins_of(place));
        }
        let was_hidden = !self.dictionary.is_listed(old_place);
        let was_only_added = self.is_only_added(old_place);
        let as_added = was_only_added.then(|| self.added_with_its_record(old_place));

        let place = self.dictionary.replace(old_place, record)?;
        *self.dictionary.payload_mut(place) = payload;
        if let Some(added) = as_added {
            self.list_as_added(place, added);
        }

        if same_name.is_none() {
            self.journal.end();
            self.follow_rename(place, record, was_hidden);
        }
        let place = self.absorb_others(place, external_id);
        for typed in pins {
            self.put_pin(typed, self.name(place).into_owned());
        }
        Ok(place)
    }

    /// A renamed entry gets what was learned under its new name. It stays hidden if it was, unless
    /// that would hide others too, since it is texts that are hidden.
    fn follow_rename(&mut self, place: Place, record: Record, was_hidden: bool) {
        let text = as_text(record.name.text);
        if was_hidden && self.dictionary.places_with_text(text).len() == 1 {
            self.hide(text);
        }
        let presence = if self.hidden_texts.contains(text) {
            Presence::Hidden
        } else {
            Presence::Listed
        };
        self.dictionary.set_presence(place, presence);
        self.claim_absent_usages(place, record.name);
    }

    /// Removes the other entries of an external id, and gives their uses to the one that is kept.
    /// Returns its place.
    fn absorb_others(&mut self, kept: Place, external_id: &str) -> Place {
        let kept_slot = self.dictionary.slot(kept);
        for slot in self.slots_with_id(external_id) {
            if slot == kept_slot {
                continue;
            }
            let other = self.dictionary.place_of_slot(slot);
            let usage = self.usage(other);
            self.remove(other);
            if usage != Usage::default() {
                self.add_usage(self.dictionary.place_of_slot(kept_slot), usage);
            }
        }
        self.dictionary.place_of_slot(kept_slot)
    }

    /// Returns slots, since a removal may move any entry.
    fn slots_with_id(&self, external_id: &str) -> Vec<u32> {
        let places = self.dictionary.with_external_id(external_id);
        places.map(|place| self.dictionary.slot(place)).collect()
    }
}
