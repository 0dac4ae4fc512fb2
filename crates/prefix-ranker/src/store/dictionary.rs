use super::parts::Parts;
use super::slots::{Place, Slots};
use crate::ranking::{EntryState, Part, Presence};
use crate::segment::{self, Draft, KeyRules, Labels, Name, Record, Segment, Strings};
use crate::{EntryId, Error};

pub(crate) const MAX_ENTRIES: u64 = 250_000_000;
pub(crate) const MAX_BYTES: u64 = 4_000_000_000;

/// The entries, with their ids, payloads and states. It knows nothing of learning.
#[derive(Clone)]
pub(crate) struct Dictionary<T> {
    key_rules: KeyRules,
    parts: Parts,
    slots: Slots<T>,
    /// Of keys and texts, counted against the limit so that no later merge can fail.
    bytes: u64,
}

fn check_limits(entries: u64, bytes: u64) -> Result<(), Error> {
    if entries > MAX_ENTRIES {
        return Err(Error::TooManyEntries { entries });
    }
    if bytes > MAX_BYTES {
        Err(Error::TooMuchText { bytes })
    } else {
        Ok(())
    }
}

/// An extra row counts a byte more, so that even empty ones are limited.
fn size_of_extra(keys: &Strings) -> u64 {
    keys.size() + u64::from(keys.len())
}

/// What a record takes in all, and the keys of its extra rows.
fn measure(key_rules: &KeyRules, record: &Record) -> (u64, Strings) {
    let mut extra = Strings::default();
    key_rules.extra_keys(record, &mut extra);
    (record.size() + size_of_extra(&extra), extra)
}

impl<T> Dictionary<T> {
    /// `fill` is given a function that takes each record and its payload.
    pub(crate) fn build(
        key_rules: KeyRules,
        fill: impl FnOnce(
            &KeyRules,
            &mut dyn FnMut(Record, T) -> Result<(), Error>,
        ) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut draft, mut given, mut bytes) = (Draft::default(), Vec::new(), 0);
        fill(&key_rules, &mut |record, payload| {
            bytes += record.size();
            check_limits(given.len() as u64 + 1, bytes)?;
            draft.push(Record {
                slot: draft.len(),
                ..record
            });
            given.push(Some(payload));
            Ok(())
        })?;
        let mut payloads = Vec::with_capacity(given.len());
        let draft = draft.sorted(|index| {
            payloads.push(given[index as usize].take());
            payloads.len() as u32 - 1
        });
        let segment = draft.freeze(&key_rules, |extra| {
            bytes += size_of_extra(extra);
            check_limits(0, bytes)
        })?;
        Self::new(key_rules, segment, payloads)
    }

    /// The segment's entries are in the slots of their numbers.
    pub(crate) fn new(
        key_rules: KeyRules,
        segment: Segment,
        payloads: Vec<Option<T>>,
    ) -> Result<Self, Error> {
        let bytes = segment.text_size();
        check_limits(segment.len().into(), bytes)?;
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
        &self.parts
    }

    #[inline]
    pub(crate) fn segment(&self, place: Place) -> &Segment {
        self.parts[place.part as usize].segment()
    }

    #[inline]
    pub(crate) fn record(&self, place: Place) -> Record<'_> {
        self.segment(place).record(place.entry)
    }

    #[inline]
    pub(crate) fn state(&self, place: Place) -> EntryState {
        self.parts[place.part as usize].state(place.entry)
    }

    #[inline]
    pub(crate) fn is_listed(&self, place: Place) -> bool {
        self.state(place).presence == Presence::Listed
    }

    #[inline]
    pub(crate) fn slot(&self, place: Place) -> u32 {
        self.segment(place).slot(place.entry)
    }

    #[inline]
    pub(crate) fn id(&self, place: Place) -> EntryId {
        self.slots.id(self.slot(place))
    }

    /// Where an entry is, hidden or not.
    #[inline]
    pub(crate) fn place(&self, id: EntryId) -> Option<Place> {
        self.slots.find(id)
    }

    #[inline]
    pub(crate) fn payload(&self, place: Place) -> &T {
        self.slots
            .payload(self.slot(place))
            .expect("an entry keeps its slot")
    }

    pub(crate) fn payload_mut(&mut self, place: Place) -> &mut T {
        self.slots
            .payload_mut(self.slot(place))
            .expect("an entry keeps its slot")
    }

    /// Those of each part's `entries` that are not removed.
    #[inline]
    pub(crate) fn places<'a, I: Iterator<Item = u32>>(
        &'a self,
        entries: impl Fn(&'a Part) -> I,
    ) -> impl Iterator<Item = Place> {
        let all =
            self.parts.iter().zip(0..).flat_map(move |(from, part)| {
                entries(from).map(move |entry| Place { part, entry })
            });
        all.filter(|&place| self.state(place).presence != Presence::Removed)
    }

    #[inline]
    pub(crate) fn find(&self, name: Name) -> Option<Place> {
        let is_named = |part: &Part, entry: &u32| part.segment().name(*entry).id == name.id;
        self.places(|part| {
            part.segment()
                .namesakes(name)
                .take_while(move |entry| is_named(part, entry))
        })
        .next()
    }

    /// The entries of this key and text, whatever their ids.
    pub(crate) fn namesakes(&self, key: &str, text: &str) -> Vec<Place> {
        let folded = self.key_rules.fold(key);
        let name = Name::new(&folded, key, text, None);
        self.places(|part| part.segment().namesakes(name)).collect()
    }

    pub(crate) fn with_text(&self, text: &str) -> Vec<Place> {
        let mut places = self.namesakes(text, text);
        places.extend(self.places(|part| part.segment().shown_as(text.as_bytes())));
        places
    }

    /// Adds a record whose name is new.
    pub(super) fn insert(&mut self, record: Record, payload: T) -> Result<Place, Error> {
        let (size, extra) = measure(&self.key_rules, &record);
        check_limits(self.slots.len() as u64 + 1, self.bytes + size)?;
        self.bytes += size;
        let record = Record {
            slot: self.slots.occupy(payload),
            ..record
        };
        Ok(self
            .parts
            .insert(&self.key_rules, record, &extra, |slot, place| {
                self.slots.set_place(slot, place)
            }))
    }

    /// Gives an entry another weight and more labels, which moves it to the top part.
    pub(super) fn revise(
        &mut self,
        place: Place,
        weight: u64,
        more: Labels,
    ) -> Result<Place, Error> {
        let (old, state) = (self.record(place), self.state(place));
        let labels = if more.0.is_empty() {
            old.labels.0.to_vec()
        } else {
            old.labels.united(more)
        };
        if weight == old.weight && labels == old.labels.0 {
            return Ok(place);
        }
        let mut copy = Draft::default();
        copy.push(Record {
            weight,
            labels: Labels(&labels),
            ..old
        });
        let (record, old_size) = (copy.record(0), measure(&self.key_rules, &old).0);
        let (size, extra) = measure(&self.key_rules, &record);
        check_limits(0, self.bytes.saturating_sub(old_size) + size)?;
        self.bytes = self.bytes.saturating_sub(old_size) + size;

        let mut moved = |slot, place| self.slots.set_place(slot, place);
        self.parts.remove(place, &mut moved);
        let place = self.parts.insert(&self.key_rules, record, &extra, moved);
        self.parts.set_state(place, state);
        Ok(place)
    }

    pub(super) fn remove(&mut self, place: Place) -> Option<T> {
        let slot = self.slot(place);
        self.bytes = self
            .bytes
            .saturating_sub(measure(&self.key_rules, &self.record(place)).0);
        self.parts
            .remove(place, |slot, place| self.slots.set_place(slot, place));
        self.slots.vacate(slot)
    }

    #[inline]
    pub(super) fn set_state(&mut self, place: Place, state: EntryState) {
        self.parts.set_state(place, state);
    }

    /// One segment of the entries that `keep` chooses, in the slots of their numbers, and where
    /// each was.
    pub(crate) fn merged(&self, keep: impl Fn(Place) -> bool) -> (Segment, Vec<Place>) {
        let mut places = Vec::new();
        let merged = segment::merge(
            &Vec::from_iter(self.parts.iter().map(Part::segment)),
            |part, entry| {
                let place = Place {
                    part: part as u32,
                    entry,
                };
                (self.state(place).presence != Presence::Removed && keep(place)).then(|| {
                    places.push(place);
                    places.len() as u32 - 1
                })
            },
        );
        (merged, places)
    }

    pub(crate) fn memory_usage(&self) -> usize {
        self.slots.memory_usage() + self.parts.iter().map(Part::memory_usage).sum::<usize>()
    }

    /// Panics unless the parts are in order, and each entry is found by its id and by its name.
    #[cfg(test)]
    pub(crate) fn check(&self) {
        self.parts.iter().for_each(Part::check);
        let places = Vec::from_iter(self.places(|part| 0..part.segment().len()));
        for &place in &places {
            assert_eq!(
                [
                    self.place(self.id(place)),
                    self.find(self.record(place).name)
                ],
                [Some(place); 2]
            );
        }
        let sizes = places
            .iter()
            .map(|&place| measure(&self.key_rules, &self.record(place)).0);
        assert_eq!((self.slots.len(), self.bytes), (places.len(), sizes.sum()));
    }
}

#[test]
fn the_limits_can_be_reached_and_not_passed() {
    assert_eq!(check_limits(MAX_ENTRIES, MAX_BYTES), Ok(()));
    assert!(check_limits(MAX_ENTRIES + 1, 0).is_err() && check_limits(0, MAX_BYTES + 1).is_err());
}
