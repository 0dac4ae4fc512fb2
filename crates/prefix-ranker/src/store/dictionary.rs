//! The entries, with their ids, payloads and states. It knows nothing of learning.
//!
//! No two entries that are not removed have the same name, and each has a slot that knows its place.

use std::cmp::Reverse;

use super::limits::{check_bytes, check_entries, check_labels_to_extend};
use super::parts::Parts;
use super::slots::{Place, Slots};
use crate::ranking::{EntryState, Heat, Part, Presence};
use crate::segment::{self, Draft, ExtraKeys, KeyHash, KeyRules, Labels, Name, Record, Segment};
use crate::{EntryId, Error};

#[derive(Clone)]
pub(crate) struct Dictionary<T> {
    key_rules: KeyRules,
    parts: Parts,
    slots: Slots<T>,
    /// The bytes of all entries and their extra rows, as they count against the limit.
    bytes: u64,
}

/// Making one, and reading it.
impl<T> Dictionary<T> {
    /// Makes a dictionary of one segment, in which each entry's slot is its number.
    pub(crate) fn new(
        key_rules: KeyRules,
        segment: Segment,
        payloads: Vec<Option<T>>,
    ) -> Result<Self, Error> {
        let bytes = segment.text_size();
        check_entries(segment.len().into())?;
        check_bytes(bytes)?;
        Ok(Self {
            key_rules,
            parts: Parts::new(segment),
            slots: Slots::new(payloads),
            bytes,
        })
    }

    pub(crate) fn empty(key_rules: KeyRules) -> Self {
        Self {
            key_rules,
            parts: Parts::default(),
            slots: Slots::new(Vec::new()),
            bytes: 0,
        }
    }

    #[inline]
    pub(crate) fn key_rules(&self) -> &KeyRules {
        &self.key_rules
    }

    #[inline]
    pub(crate) fn parts(&self) -> &[Part] {
        self.parts.as_slice()
    }

    #[inline]
    pub(crate) fn segment(&self, place: Place) -> &Segment {
        self.parts()[place.part as usize].segment()
    }

    #[inline]
    pub(crate) fn record(&self, place: Place) -> Record<'_> {
        self.segment(place).record(place.entry)
    }

    #[inline]
    pub(super) fn state(&self, place: Place) -> EntryState {
        self.parts()[place.part as usize].state(place.entry)
    }

    #[inline]
    pub(crate) fn is_listed(&self, place: Place) -> bool {
        self.state(place).presence == Presence::Listed
    }

    #[inline]
    fn is_removed(&self, place: Place) -> bool {
        self.state(place).presence == Presence::Removed
    }

    #[inline]
    pub(super) fn slot(&self, place: Place) -> u32 {
        self.segment(place).slot(place.entry)
    }

    #[inline]
    pub(crate) fn id(&self, place: Place) -> EntryId {
        self.slots.id(self.slot(place))
    }

    /// Returns where an entry is, even if it is hidden.
    #[inline]
    pub(crate) fn place(&self, id: EntryId) -> Option<Place> {
        self.slots.place(id)
    }

    /// Returns where the entry of an occupied slot is.
    #[inline]
    pub(super) fn place_of_slot(&self, slot: u32) -> Place {
        self.slots.place_of_slot(slot)
    }

    #[inline]
    pub(crate) fn payload(&self, place: Place) -> &T {
        self.slots
            .payload(self.slot(place))
            .expect("an entry keeps its slot")
    }

    /// Returns one segment of the entries that `keep` chooses, and the place that each has here. In
    /// that segment, each entry's slot is its number.
    pub(crate) fn merged(&self, keep: impl Fn(Place) -> bool) -> (Segment, Vec<Place>) {
        let segments: Vec<_> = self.parts().iter().map(Part::segment).collect();
        let mut places = Vec::new();
        let merged = segment::merge(&segments, |source, new_entry| {
            let place = Place::new(source.segment, source.entry);
            if self.is_removed(place) || !keep(place) {
                return None;
            }
            places.push(place);
            Some(new_entry)
        });
        (merged, places)
    }

    pub(super) fn memory_usage(&self) -> usize {
        let parts: usize = self.parts().iter().map(Part::memory_usage).sum();
        parts + self.slots.memory_usage()
    }
}

/// Finding entries. All of these find hidden entries too, and no removed ones.
impl<T> Dictionary<T> {
    #[inline]
    pub(crate) fn find(&self, name: Name) -> Option<Place> {
        let key = KeyHash::of(name.folded);
        for (index, part) in (0..).zip(self.parts()) {
            if !part.segment().may_have_key(key) {
                continue;
            }
            for entry in part.segment().entries_named(name) {
                let place = Place::new(index, entry);
                if !self.is_removed(place) {
                    return Some(place);
                }
            }
        }
        None
    }

    /// Of the entries with this key and text, returns the one that ranks first if none is used.
    pub(crate) fn heaviest_namesake(&self, key: &str, text: &str) -> Option<Place> {
        self.heaviest_of(self.namesakes(key, text).into_iter())
    }

    /// Of some entries, returns the one that ranks first if none is used.
    pub(super) fn heaviest_of(&self, places: impl Iterator<Item = Place>) -> Option<Place> {
        places.min_by_key(|&place| {
            let record = self.record(place);
            (Reverse(record.weight), record.name)
        })
    }

    pub(super) fn with_external_id(&self, external_id: &str) -> impl Iterator<Item = Place> {
        self.places(move |part| part.segment().with_external_id(external_id.as_bytes()))
    }

    pub(crate) fn places_with_text(&self, text: &str) -> Vec<Place> {
        // The rows find the entries whose key is their text. The others are indexed apart.
        let mut places = self.namesakes(text, text);
        places.extend(self.places(|part| part.segment().shown_as(text.as_bytes())));
        places
    }

    pub(crate) fn all_places(&self) -> impl Iterator<Item = Place> {
        self.places(|part| 0..part.segment().len())
    }

    /// Returns the entries that have uses. Changing their uses does not move them.
    pub(super) fn used_places(&self) -> Vec<Place> {
        self.places(Part::used_entries).collect()
    }

    /// Returns the entries with this key and text, whatever their external ids.
    fn namesakes(&self, key: &str, text: &str) -> Vec<Place> {
        let folded_key = self.key_rules.fold(key);
        let name = Name::new(&folded_key, key, text, None);
        self.places(|part| part.segment().namesakes_from(name))
            .collect()
    }

    /// Returns the places of the entries that `choose` gives for each part, without the removed ones.
    #[inline]
    fn places<'a, I: Iterator<Item = u32>>(
        &'a self,
        choose: impl Fn(&'a Part) -> I,
    ) -> impl Iterator<Item = Place> {
        let chosen = (0..).zip(self.parts()).flat_map(move |(part_index, part)| {
            choose(part).map(move |entry| Place::new(part_index, entry))
        });
        chosen.filter(|&place| !self.is_removed(place))
    }
}

/// Changing it. Inserting, revising and removing may move any entry, and so end all earlier places.
impl<T> Dictionary<T> {
    /// Adds a record whose name is new.
    pub(super) fn insert(&mut self, mut record: Record, payload: T) -> Result<Place, Error> {
        check_entries(self.slots.len() as u64 + 1)?;
        let extra_keys = self.admit(&record, self.bytes)?;

        record.slot = self.slots.occupy(payload);
        let places = self.slots.places_mut();
        Ok(self.parts.insert(record, &extra_keys, places))
    }

    /// Adds records whose names are new, and which come in order of them. Returns their slots. If it
    /// fails, none is added.
    pub(super) fn insert_sorted<'r>(
        &mut self,
        records: impl ExactSizeIterator<Item = Record<'r>> + Clone,
        mut payload: impl FnMut(Name) -> T,
    ) -> Result<Vec<u32>, Error> {
        if records.len() == 0 {
            return Ok(Vec::new());
        }
        check_entries((self.slots.len() + records.len()) as u64)?;
        let mut slots = Vec::with_capacity(records.len());
        for record in records.clone() {
            slots.push(self.slots.occupy(payload(record.name)));
        }

        match self.freeze(records, &slots) {
            Ok(segment) => {
                self.bytes += segment.text_size();
                self.parts.push(segment, self.slots.places_mut());
                Ok(slots)
            }
            Err(error) => {
                for slot in slots {
                    self.slots.vacate(slot);
                }
                Err(error)
            }
        }
    }

    /// Makes a segment of sorted records, if the dictionary has room for them.
    fn freeze<'r>(
        &self,
        records: impl Iterator<Item = Record<'r>>,
        slots: &[u32],
    ) -> Result<Segment, Error> {
        let mut draft = Draft::default();
        let mut bytes = self.bytes;
        for (record, &slot) in records.zip(slots) {
            bytes += record.size();
            check_bytes(bytes)?;
            draft.push(Record { slot, ..record })?;
        }
        let check_size = |extra_size| check_bytes(bytes.saturating_add(extra_size));
        draft.freeze(&self.key_rules, check_size)
    }

    /// Counts a record against the limit on bytes, beside those of the other entries, and returns
    /// the keys of its extra rows. If it fails, nothing has changed.
    fn admit(&mut self, record: &Record, other_bytes: u64) -> Result<ExtraKeys, Error> {
        let bytes = other_bytes + record.size();
        let check_size = |extra_size| check_bytes(bytes.saturating_add(extra_size));
        let mut extra_keys = ExtraKeys::default();
        let extra_size = self
            .key_rules
            .push_extra_keys(record, &mut extra_keys, check_size)?;
        self.bytes = bytes + extra_size;
        Ok(extra_keys)
    }

    /// Gives an entry another weight and more labels, and returns its place.
    pub(super) fn revise(
        &mut self,
        place: Place,
        weight: u64,
        more_labels: Labels,
    ) -> Result<Place, Error> {
        let old = self.record(place);
        let labels = if more_labels.is_empty() {
            old.labels.packed().to_vec()
        } else {
            let united = old.labels.united(more_labels);
            if united.len() > old.labels.packed().len() {
                check_labels_to_extend(old.labels)?;
            }
            united
        };
        if weight == old.weight && labels == old.labels.packed() {
            return Ok(place);
        }

        // The old record borrows from a segment that its removal may drop, so it is copied out.
        let mut copy = Draft::default();
        copy.push(Record {
            weight,
            labels: Labels::new(&labels),
            ..old
        })?;
        self.replace(place, copy.record(0))
    }

    /// Gives an entry another record, whose name no other entry has, and returns its place. A
    /// segment's entries cannot change, so it is removed and inserted, with the same slot and state.
    pub(super) fn replace(&mut self, place: Place, mut record: Record) -> Result<Place, Error> {
        let old = self.record(place);
        if old.name == record.name && old.weight == record.weight && old.labels == record.labels {
            return Ok(place);
        }
        record.slot = old.slot;
        let extra_keys = self.admit(&record, self.bytes_without(place))?;

        let state = self.state(place);
        self.parts.remove(place, self.slots.places_mut());
        let new_place = self
            .parts
            .insert(record, &extra_keys, self.slots.places_mut());
        self.parts.set_state(new_place, state);
        Ok(new_place)
    }

    /// Removes an entry, and returns its payload.
    pub(super) fn remove(&mut self, place: Place) -> Option<T> {
        let slot = self.slot(place);
        self.bytes = self.bytes_without(place);
        self.parts.remove(place, self.slots.places_mut());
        self.slots.vacate(slot)
    }

    #[inline]
    pub(super) fn set_heat(&mut self, place: Place, heat: Heat) {
        let presence = self.state(place).presence;
        self.parts.set_state(place, EntryState { heat, presence });
    }

    /// Sets the heats of some entries, which come in order of their places.
    pub(super) fn set_heats(&mut self, heats: &[(Place, Heat)]) {
        self.parts.set_heats(heats);
    }

    /// Hides an entry, or lists it again.
    pub(super) fn set_presence(&mut self, place: Place, presence: Presence) {
        let heat = self.state(place).heat;
        self.parts.set_state(place, EntryState { heat, presence });
    }

    pub(super) fn payload_mut(&mut self, place: Place) -> &mut T {
        self.slots
            .payload_mut(self.slot(place))
            .expect("an entry keeps its slot")
    }

    fn bytes_without(&self, place: Place) -> u64 {
        // An index that lies may have stored fewer bytes than its entries are worth.
        self.bytes.saturating_sub(self.size_of_entry(place))
    }

    fn size_of_entry(&self, place: Place) -> u64 {
        self.segment(place).text_size_of(place.entry)
    }
}

#[cfg(test)]
impl<T> Dictionary<T> {
    /// Panics unless the parts are in order, and each entry is found by its id and by its name.
    pub(crate) fn check(&self) {
        for part in self.parts() {
            part.check();
        }
        let mut entries = 0;
        let mut bytes = 0;
        for place in self.all_places() {
            assert_eq!(self.place(self.id(place)), Some(place));
            assert_eq!(self.find(self.record(place).name), Some(place));
            entries += 1;
            bytes += self.size_of_entry(place);
        }
        assert_eq!(self.slots.len(), entries);
        assert_eq!(self.bytes, bytes);
    }
}
