//! Copies all that was learned out of a store, and into one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::course::Course;
use super::learning::{Added, Store};
use super::names::{entry_name, meant_by};
use super::slots::Place;
use super::usage::Usage;
use crate::ranking::Presence;
use crate::segment::{LabelKind, Name, as_text};
use crate::{EntryName, Error, LearnedEntry, Lesson, Mark};

/// Copying out.
impl<T> Store<T> {
    /// Returns a lesson for each entry in the order of names, each hidden text, and each pin.
    pub(crate) fn lessons(&self) -> impl Iterator<Item = Lesson<'_>> {
        let mut places: BTreeSet<Place> = self.dictionary.used_places().into_iter().collect();
        let added_slots = self.added.keys();
        places.extend(added_slots.map(|&slot| self.dictionary.place_of_slot(slot)));

        let mut entries = Vec::new();
        for place in places {
            entries.push(self.learned_about(place));
        }
        for (name, usage) in self.absent_usages.iter() {
            let mut entry = LearnedEntry::new(name.borrowed());
            self.fill_in_usage(&mut entry, usage.clone());
            entries.push(entry);
        }
        entries.sort_by(|one, other| one.name.cmp(&other.name));

        let hidden = self.hidden_texts.iter();
        let hidden = hidden.map(|text| Lesson::Hide(text.into()));
        let pins: BTreeMap<_, _> = self.all_pins().collect();
        let pins = pins.into_iter().map(|(typed, name)| Lesson::Pin {
            typed: typed.into(),
            name: name.borrowed(),
        });
        let entries = entries.into_iter().map(Lesson::Entry);
        entries.chain(hidden).chain(pins)
    }

    pub(crate) fn lessons_since(&self, mark: Mark) -> Option<&[Lesson<'static>]> {
        self.journal.since(mark)
    }

    fn learned_about(&self, place: Place) -> LearnedEntry<'_> {
        let mut entry = LearnedEntry::new(self.name(place));
        if let Some((weight, labels)) = self.as_added(place) {
            let of_kind = |kind| labels.of_kind(kind).map(Cow::Borrowed).collect();
            entry.added = Some(weight);
            entry.aliases = of_kind(LabelKind::Alias);
            entry.tags = of_kind(LabelKind::Tag);
            entry.code = labels.code_of(entry.name.key.as_bytes()).map(Cow::Borrowed);
        }
        self.fill_in_usage(&mut entry, self.usage(place));
        entry
    }

    /// The latest sum comes first, and then the others in order of time.
    fn fill_in_usage(&self, entry: &mut LearnedEntry, usage: Usage) {
        let mut usage = usage.summed_up(self.half_life);
        entry.uses = usage.uses;
        entry.faded.extend(usage.sums.pop());
        entry.faded.extend(usage.sums);
    }
}

/// Copying in.
impl<T> Store<T> {
    /// Replaces all that was learned. `payload` is given the name of each added entry that
    /// the store lacks. If a lesson is an error, nothing has changed.
    pub(crate) fn teach<'l, E: From<Error>>(
        &mut self,
        lessons: impl Iterator<Item = Result<Lesson<'l>, E>>,
        payload: impl FnMut(Name) -> T,
    ) -> Result<Mark, E> {
        let mut course = Course::read(self.dictionary.key_rules(), lessons)?;
        self.journal.end();
        self.set_hidden_texts(&course.hidden_texts);
        self.pins = Arc::default();
        for (typed, name) in std::mem::take(&mut course.pins) {
            self.put_pin(typed, name);
        }

        // The uses come last, because they may be those of added entries.
        self.forget_uses(course.latest_time());
        let slots = self.set_added(&course, payload)?;
        self.set_usages(&course, &slots);

        let mark = self.journal.start();
        if course.has_undated_uses() && self.latest_time.is_some() {
            // Those uses count at the latest time, which any further lesson could move.
            self.journal.end();
        }
        Ok(mark)
    }

    /// Ends the journal that teaching began.
    pub(crate) fn end_journal(&mut self) {
        self.journal.end();
    }

    /// Makes the added entries those of a course. Returns the slot of each, by its index there.
    fn set_added(
        &mut self,
        course: &Course,
        payload: impl FnMut(Name) -> T,
    ) -> Result<Vec<Option<u32>>, Error> {
        let mut slots = vec![None; course.len() as usize];
        let mut present = Vec::new();
        let mut missing = Vec::new();
        for index in 0..course.len() {
            if !course.is_added(index) {
                continue;
            }
            match self.dictionary.find(course.record(index).name) {
                Some(place) => present.push((self.dictionary.slot(place), index)),
                None => missing.push(index),
            }
        }
        self.retain_added(&present.iter().map(|&(slot, _)| slot).collect());

        // An entry that stays added keeps its id and its payload.
        for (slot, index) in present {
            let record = course.record(index);
            let place = self.dictionary.place_of_slot(slot);
            if self.is_only_added(place) {
                self.dictionary.replace(place, record)?;
            } else {
                self.list_as_added(place, Added::also_in_dictionary(record));
            }
            slots[index as usize] = Some(slot);
        }

        let records = missing.iter().map(|&index| course.record(index));
        let new_slots = self.dictionary.insert_sorted(records, payload)?;
        let mut newly_added = new_slots.iter().map(|&slot| (slot, Added::Alone)).collect();
        Arc::make_mut(&mut self.added).append(&mut newly_added);
        for (index, slot) in missing.into_iter().zip(new_slots) {
            slots[index as usize] = Some(slot);
            let text = || as_text(course.record(index).name.text);
            if !self.hidden_texts.is_empty() && self.hidden_texts.contains(text()) {
                let place = self.dictionary.place_of_slot(slot);
                self.dictionary.set_presence(place, Presence::Hidden);
            }
        }
        Ok(slots)
    }

    /// Takes back the adding of each entry whose slot is not among these.
    fn retain_added(&mut self, kept: &BTreeSet<u32>) {
        let dropped = self.added.keys().filter(|slot| !kept.contains(slot));
        for slot in dropped.copied().collect::<Vec<_>>() {
            let place = self.dictionary.place_of_slot(slot);
            let was_only_added = self.is_only_added(place);
            self.unlist_as_added(place);
            if was_only_added {
                self.dictionary.remove(place);
            }
        }
    }

    /// Gives the uses of a course to the entries, which have none. `slots` are those that are known.
    fn set_usages(&mut self, course: &Course, slots: &[Option<u32>]) {
        let latest_time = self.latest_time;
        let usage_of = |index: u32| course.usage(index).clone().dated(latest_time);

        let mut present: Vec<(Place, u32)> = Vec::new();
        let mut absent = BTreeMap::new();
        for (index, slot) in (0..).zip(slots) {
            if course.usage(index).uses == 0 {
                continue;
            }
            let name = || course.record(index).name;
            let place = match *slot {
                Some(slot) => Some(self.dictionary.place_of_slot(slot)),
                None => meant_by(&self.dictionary, name()),
            };
            match place {
                Some(place) => present.push((place, index)),
                None => {
                    absent.insert(entry_name(name()).into_owned(), usage_of(index));
                }
            }
        }
        self.absent_by_id = Arc::new(by_external_id(absent.keys()));
        self.absent_usages = Arc::new(absent);

        // Several names may mean one entry.
        present.sort_unstable();
        let mut heats = Vec::with_capacity(present.len());
        for same_entry in present.chunk_by(|(one, _), (other, _)| one == other) {
            let (place, first) = same_entry[0];
            let mut usage = usage_of(first).with_few_sums(self.half_life);
            for &(_, index) in &same_entry[1..] {
                usage = usage.plus(usage_of(index), self.half_life);
            }
            heats.push((place, usage.heat(self.half_life)));
            self.keep_times(place, usage);
        }
        self.dictionary.set_heats(&heats);
    }
}

fn by_external_id<'a>(
    names: impl Iterator<Item = &'a EntryName<'static>>,
) -> BTreeMap<String, Vec<EntryName<'static>>> {
    let mut by_id: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for name in names {
        if let Some(id) = &name.external_id {
            by_id.entry(id.to_string()).or_default().push(name.clone());
        }
    }
    by_id
}
