//! A dictionary, and what was learned about it, kept apart.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::dictionary::Dictionary;
use super::slots::Place;
use super::usage::Usage;
use crate::ranking::{EntryState, Paged, Presence};
use crate::segment::{Labels, Name, Record, text};
use crate::{EntryId, Error, Faded};

/// A key, a text and an id.
pub(crate) type FullName = (String, String, Option<String>);

fn full_name(name: Name) -> FullName {
    (
        text(name.key).into(),
        text(name.text).into(),
        name.id.map(|id| text(id).into()),
    )
}

/// All that was learned.
#[derive(Default)]
pub(crate) struct Lessons {
    pub(crate) habits: BTreeMap<FullName, Usage>,
    /// With their weights.
    pub(crate) added: BTreeMap<FullName, u64>,
    pub(crate) hidden: BTreeSet<String>,
}

#[derive(Clone, Copy)]
struct Added {
    weight: u64,
    is_in_dictionary: bool,
}

#[derive(Clone)]
pub(crate) struct Store<T> {
    dictionary: Dictionary<T>,
    half_life: Option<u64>,
    /// The latest time known. With it and a half-life, all uses have times.
    clock: Option<u64>,
    /// By slot, the habits that have a time. The uses of any other entry are its heat.
    timed: Paged<Usage, 128>,
    /// Those of entries that are absent. Clones share these three until one changes them.
    dormant: Arc<BTreeMap<FullName, Usage>>,
    added: Arc<BTreeMap<FullName, Added>>,
    hidden: Arc<BTreeSet<String>>,
}

impl<T> Store<T> {
    pub(crate) fn new(dictionary: Dictionary<T>, half_life: Option<u64>) -> Self {
        let (dormant, added, hidden) = Default::default();
        Self {
            dictionary,
            half_life,
            clock: None,
            timed: Paged::new(0),
            dormant,
            added,
            hidden,
        }
    }

    #[inline]
    pub(crate) fn dictionary(&self) -> &Dictionary<T> {
        &self.dictionary
    }

    pub(crate) fn payload_mut(&mut self, place: Place) -> &mut T {
        self.dictionary.payload_mut(place)
    }

    /// Puts a record into the dictionary. If its name is there, `weigh` makes one of both weights.
    pub(crate) fn insert(
        &mut self,
        record: Record,
        payload: T,
        weigh: fn(u64, u64) -> u64,
    ) -> Result<Place, Error> {
        let Some(place) = self.dictionary.find(record.name) else {
            return self.insert_new(record, payload);
        };
        // The weight that an entry was added with yields to the dictionary's.
        let was_only_added = self.is_only_added(place);
        let weight = if was_only_added {
            record.weight
        } else {
            weigh(self.dictionary.record(place).weight, record.weight)
        };
        let place = self.dictionary.revise(place, weight, record.labels)?;
        if was_only_added {
            Arc::make_mut(&mut self.added)
                .entry(full_name(record.name))
                .and_modify(|added| added.is_in_dictionary = true);
        }
        *self.dictionary.payload_mut(place) = payload;
        Ok(place)
    }

    fn insert_new(&mut self, record: Record, payload: T) -> Result<Place, Error> {
        let place = self.dictionary.insert(record, payload)?;
        if !self.hidden.is_empty() && self.is_hidden(text(record.name.text)) {
            self.set_presence(place, Presence::Hidden);
        }
        if !self.dormant.is_empty() {
            for name in [
                record.name,
                Name {
                    id: None,
                    ..record.name
                },
            ]
            .map(full_name)
            {
                let waiting = self
                    .dormant
                    .contains_key(&name)
                    .then(|| Arc::make_mut(&mut self.dormant).remove(&name));
                waiting
                    .flatten()
                    .into_iter()
                    .for_each(|habit| self.add_habit(place, habit));
            }
        }
        Ok(place)
    }

    pub(crate) fn is_only_added(&self, place: Place) -> bool {
        let added = (!self.added.is_empty()).then(|| {
            self.added
                .get(&full_name(self.dictionary.record(place).name))
        });
        added.flatten().is_some_and(|added| !added.is_in_dictionary)
    }

    pub(crate) fn set_weight(&mut self, place: Place, weight: u64) -> Option<u64> {
        let old = self.dictionary.record(place).weight;
        // With no new label it takes no more room, so this cannot fail.
        self.dictionary
            .revise(place, weight, Labels::default())
            .ok()
            .map(|_| old)
    }

    pub(crate) fn remove(&mut self, place: Place) -> Option<T> {
        if !self.added.is_empty() {
            Arc::make_mut(&mut self.added).remove(&full_name(self.dictionary.record(place).name));
        }
        self.set_habit(place, Usage::default());
        self.dictionary.remove(place)
    }

    /// Adds an entry of the user's own, unless it is there. `payload` is called only then.
    pub(crate) fn add(
        &mut self,
        record: Record,
        payload: impl FnOnce() -> T,
    ) -> Result<Place, Error> {
        let known = self.dictionary.find(record.name);
        let place = known.map_or_else(|| self.insert_new(record, payload()), Ok)?;
        let added = Added {
            weight: record.weight,
            is_in_dictionary: known.is_some(),
        };
        Arc::make_mut(&mut self.added)
            .entry(full_name(record.name))
            .or_insert(added);
        Ok(place)
    }

    pub(crate) fn is_hidden(&self, text: &str) -> bool {
        self.hidden.contains(text)
    }

    /// Returns how many entries that changed.
    pub(crate) fn set_hidden(&mut self, text: &str, is_hidden: bool) -> usize {
        if self.is_hidden(text) == is_hidden {
            return 0;
        }
        let (hidden, places) = (
            Arc::make_mut(&mut self.hidden),
            self.dictionary.with_text(text),
        );
        _ = if is_hidden {
            hidden.insert(text.into())
        } else {
            hidden.remove(text)
        };
        places.iter().for_each(|&place| {
            self.set_presence(
                place,
                if is_hidden {
                    Presence::Hidden
                } else {
                    Presence::Listed
                },
            )
        });
        places.len()
    }

    fn set_presence(&mut self, place: Place, presence: Presence) {
        self.dictionary.set_state(
            place,
            EntryState {
                presence,
                ..self.dictionary.state(place)
            },
        );
    }

    #[inline]
    pub(crate) fn habit(&self, place: Place) -> Usage {
        let timed = self
            .clock
            .and_then(|_| self.timed.get(self.dictionary.slot(place) as usize));
        let plain = || Usage {
            uses: self.dictionary.state(place).heat,
            faded: None,
        };
        timed
            .copied()
            .filter(|habit| habit.faded.is_some())
            .unwrap_or_else(plain)
    }

    #[inline]
    fn set_habit(&mut self, place: Place, habit: Usage) {
        let habit = habit.dated(self.clock.filter(|_| self.half_life.is_some()));
        if habit.faded.is_some() || self.habit(place).faded.is_some() {
            *self.timed.get_mut(self.dictionary.slot(place) as usize) = habit;
        }
        self.dictionary.set_state(
            place,
            EntryState {
                heat: habit.heat(self.half_life),
                ..self.dictionary.state(place)
            },
        );
    }

    #[inline]
    fn add_habit(&mut self, place: Place, more: Usage) {
        let more = more.dated(self.clock.filter(|_| self.half_life.is_some()));
        self.set_habit(place, self.habit(place).plus(more, self.half_life));
    }

    /// Returns the uses that it has then.
    #[inline]
    pub(crate) fn record_use(&mut self, place: Place, time: Option<u64>) -> u64 {
        time.into_iter().for_each(|time| self.note_time(time));
        self.add_habit(
            place,
            Usage {
                uses: 1,
                faded: time.and_then(|time| Faded::new(1.0, time)),
            },
        );
        self.habit(place).uses
    }

    pub(crate) fn set_uses(&mut self, place: Place, uses: u64) {
        self.set_habit(place, self.habit(place).scaled_to(uses));
    }

    pub(crate) fn halve_uses(&mut self) {
        self.used()
            .into_iter()
            .for_each(|place| self.set_uses(place, self.habit(place).uses / 2));
        Arc::make_mut(&mut self.dormant).retain(|_, habit| {
            *habit = habit.scaled_to(habit.uses / 2);
            habit.uses > 0
        });
    }

    /// The uses that had no time get the first that is known.
    fn note_time(&mut self, time: u64) {
        let was_unknown = self.clock.is_none();
        self.clock = self.clock.max(Some(time));
        if was_unknown && self.half_life.is_some() {
            self.used()
                .into_iter()
                .for_each(|place| self.set_habit(place, self.habit(place)));
        }
    }

    fn used(&self) -> Vec<Place> {
        self.dictionary.places(|part| part.used()).collect()
    }

    pub(crate) fn lessons(&self) -> Lessons {
        let habit = |place| {
            (
                full_name(self.dictionary.record(place).name),
                self.habit(place),
            )
        };
        Lessons {
            habits: self
                .used()
                .into_iter()
                .map(habit)
                .chain(BTreeMap::clone(&self.dormant))
                .collect(),
            added: self
                .added
                .iter()
                .map(|(name, added)| (name.clone(), added.weight))
                .collect(),
            hidden: BTreeSet::clone(&self.hidden),
        }
    }

    pub(crate) fn set_lessons(
        &mut self,
        lessons: Lessons,
        mut payload: impl FnMut(&str, &str) -> T,
    ) -> Result<(), Error> {
        let changed = Vec::from_iter(self.hidden.symmetric_difference(&lessons.hidden).cloned());
        changed
            .iter()
            .for_each(|text| _ = self.set_hidden(text, lessons.hidden.contains(text)));
        self.used()
            .into_iter()
            .for_each(|place| self.set_habit(place, Usage::default()));
        self.dormant = Arc::default();
        self.clock = lessons
            .habits
            .values()
            .filter_map(|habit| Some(habit.faded?.time()))
            .max();

        for (name, added) in Arc::unwrap_or_clone(std::mem::take(&mut self.added)) {
            if lessons.added.get(&name) == Some(&added.weight) {
                Arc::make_mut(&mut self.added).insert(name, added);
            } else if let Some(place) = self.find(&name).filter(|_| !added.is_in_dictionary) {
                self.dictionary.remove(place);
            }
        }
        for ((key, text, id), weight) in lessons.added {
            let folded = self.dictionary.key_rules().fold(&key);
            let name = Name::new(&folded, &key, &text, id.as_deref());
            self.add(
                Record {
                    name,
                    labels: Labels::default(),
                    weight,
                    slot: 0,
                },
                || payload(&key, &text),
            )?;
        }
        for (name, habit) in lessons
            .habits
            .into_iter()
            .filter(|(_, habit)| habit.uses > 0)
        {
            match self
                .find(&name)
                .or_else(|| self.heaviest(&name.0, &name.1).filter(|_| name.2.is_none()))
            {
                Some(place) => self.add_habit(place, habit),
                None => _ = Arc::make_mut(&mut self.dormant).insert(name, habit),
            }
        }
        Ok(())
    }

    fn find(&self, (key, text, id): &FullName) -> Option<Place> {
        let has_id = |&place: &Place| {
            self.dictionary.record(place).name.id == id.as_deref().map(str::as_bytes)
        };
        self.dictionary
            .namesakes(key, text)
            .into_iter()
            .find(has_id)
    }

    /// Of the entries with this key and text, the one that ranks first if none is used.
    pub(crate) fn heaviest(&self, key: &str, text: &str) -> Option<Place> {
        self.dictionary
            .namesakes(key, text)
            .into_iter()
            .min_by_key(|&place| {
                let record = self.dictionary.record(place);
                (std::cmp::Reverse(record.weight), record.name.id)
            })
    }

    /// The place of an entry that is not hidden.
    #[inline]
    pub(crate) fn listed(&self, id: EntryId) -> Option<Place> {
        self.dictionary
            .place(id)
            .filter(|&place| self.dictionary.is_listed(place))
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let names = self.dormant.keys().chain(self.added.keys());
        let texts = names
            .flat_map(|(key, text, id)| [key, text].into_iter().chain(id))
            .chain(&*self.hidden);
        let learned: usize = texts
            .map(|text| text.capacity() + 2 * size_of::<String>())
            .sum();
        learned + self.dictionary.memory_usage() + self.timed.memory_usage()
    }
}
