//! What a ranker has learned, kept apart from its dictionary.

use std::collections::{BTreeMap, BTreeSet};

use crate::ranking::Row;
use crate::store::parts::Place;
use crate::{Completion, Entry, EntryId, Error, Ranker};

/// All that a ranker has learned, as plain data to store. Entries are named by `(key, text)`.
///
/// To restore one, fill in the fields of `Learned::default()`. It holds no payloads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learned {
    /// The uses of each entry that has any.
    pub uses: BTreeMap<(String, String), u64>,
    /// The entries that were added, each with the weight that it has if the dictionary lacks it.
    pub added: BTreeMap<(String, String), u64>,
    /// The texts that are hidden, under every key.
    pub hidden: BTreeSet<String>,
}

type Name = (String, String);

fn name(key: &str, text: &str) -> Name {
    (key.to_owned(), text.to_owned())
}

/// What was learned and is not in the tiers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lessons {
    /// The uses of entries that are hidden or absent.
    pub(crate) dormant: BTreeMap<Name, u64>,
    added: BTreeMap<Name, Added>,
    /// The entries of each hidden text, by key.
    pub(crate) hidden: BTreeMap<String, BTreeMap<String, Hidden>>,
}

#[derive(Clone, Copy, Debug)]
struct Added {
    weight: u64,
    is_in_dictionary: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hidden {
    pub(crate) weight: u64,
    pub(crate) slot: u32,
}

impl Lessons {
    /// Hands over the uses kept for an entry that is coming back.
    pub(crate) fn wake(&mut self, key: &str, text: &str) -> u64 {
        if self.dormant.is_empty() { 0 } else { self.dormant.remove(&name(key, text)).unwrap_or(0) }
    }

    pub(crate) fn forget(&mut self, key: &str, text: &str) {
        self.wake(key, text);
        if !self.added.is_empty() {
            self.added.remove(&name(key, text));
        }
    }

    /// The name of the hidden entry with such a slot.
    pub(crate) fn hidden_name(&self, is_slot: impl Fn(u32) -> bool) -> Option<Name> {
        self.hidden.iter().find_map(|(text, keys)| {
            keys.iter().find(|(_, entry)| is_slot(entry.slot)).map(|(key, _)| name(key, text))
        })
    }

    /// Notes that the dictionary has this entry, and returns whether it was only added until now.
    pub(crate) fn move_to_dictionary(&mut self, key: &str, text: &str) -> bool {
        let added = (!self.added.is_empty()).then(|| self.added.get_mut(&name(key, text)));
        added.flatten().is_some_and(|added| !std::mem::replace(&mut added.is_in_dictionary, true))
    }

    pub(crate) fn hidden_entry(&mut self, key: &str, text: &str) -> Option<&mut Hidden> {
        self.hidden.get_mut(text)?.get_mut(key)
    }
}

/// Learning other than uses, and moving what was learned from one ranker to another.
impl<T> Ranker<T> {
    /// Adds an entry of the user's own, brings its text back if it was hidden, and returns its id.
    /// An entry that is there already stays as it is, but will outlast an edition that drops it.
    ///
    /// Takes as long as [`Self::insert`].
    ///
    /// # Errors
    ///
    /// If the ranker would be past its limits.
    pub fn add<'a>(&mut self, entry: impl Into<Entry<'a, T>>) -> Result<EntryId, Error> {
        let entry = entry.into();
        self.unhide(&entry.text);
        let (name, weight) = (name(entry.key(), &entry.text), entry.weight);
        let known = self.find(&name.0, &name.1).map(|known| known.id());
        let id = known.map_or_else(|| self.insert_new(entry), Ok)?;
        self.lessons
            .added
            .entry(name)
            .or_insert(Added { weight, is_in_dictionary: known.is_some() });
        Ok(id)
    }

    /// Hides a text under every key, in this edition of the dictionary and in later ones. Returns
    /// how many entries that hid. They keep their ids, weights, uses and payloads.
    ///
    /// Takes as long as [`Self::remove`], and a scan of the entries whose key is not their text.
    pub fn hide(&mut self, text: &str) -> usize {
        self.hide_all(&BTreeSet::from([text.to_owned()]))
    }

    /// Brings a hidden text back, and returns how many entries have it.
    ///
    /// Takes as long as [`Self::insert`] for each.
    pub fn unhide(&mut self, text: &str) -> usize {
        let entries = self.lessons.hidden.remove(text).unwrap_or_default();
        for (key, &Hidden { weight, slot }) in &entries {
            let (folded, uses) = (self.folding.apply(key), self.lessons.wake(key, text));
            self.tiers
                .insert(Row { folded: &folded, key, text, weight, uses, slot }, &mut self.slots);
        }
        entries.len()
    }

    /// Returns a copy of all that was learned, about absent entries too.
    pub fn learned(&self) -> Learned {
        let Lessons { dormant, added, hidden } = &self.lessons;
        let uses = self.used().map(|entry| (name(entry.key(), entry.text()), entry.uses()));
        Learned {
            uses: uses.chain(dormant.clone()).collect(),
            added: added.iter().map(|(name, added)| (name.clone(), added.weight)).collect(),
            hidden: hidden.keys().cloned().collect(),
        }
    }

    /// Replaces all that was learned by `learned`. Added entries get the default payload.
    ///
    /// # Errors
    ///
    /// As [`Self::set_learned_with`].
    pub fn set_learned(&mut self, learned: &Learned) -> Result<(), Error>
    where
        T: Default,
    {
        self.set_learned_with(learned, |_, _| T::default())
    }

    /// Replaces all that was learned by `learned`, which may come from another edition of the
    /// dictionary. `payload` gets the key and text of each added entry that the ranker lacks.
    ///
    /// # Errors
    ///
    /// If the added entries take the ranker past its limits. It then holds only a part of `learned`.
    pub fn set_learned_with(
        &mut self,
        learned: &Learned,
        mut payload: impl FnMut(&str, &str) -> T,
    ) -> Result<(), Error> {
        for text in self.lessons.hidden.keys().cloned().collect::<Vec<_>>() {
            self.unhide(&text);
        }
        for id in self.used().map(|entry| entry.id()).collect::<Vec<_>>() {
            self.set_uses(id, 0);
        }
        self.lessons.dormant.clear();
        for (name, added) in std::mem::take(&mut self.lessons.added) {
            let id = self.find(&name.0, &name.1).map(|entry| entry.id());
            if learned.added.get(&name) == Some(&added.weight) {
                self.lessons.added.insert(name, added);
            } else if let Some(id) = id.filter(|_| !added.is_in_dictionary) {
                self.remove(id);
            }
        }

        for (name, &weight) in &learned.added {
            let (key, text) = name;
            let is_in_dictionary = self.find(key, text).is_some();
            if !is_in_dictionary {
                let entry = Entry::new(text).with_key(key).with_weight(weight);
                self.insert_new(entry.with_payload(payload(key, text)))?;
            }
            self.lessons.added.entry(name.clone()).or_insert(Added { weight, is_in_dictionary });
        }
        for (name, &uses) in learned.uses.iter().filter(|(_, uses)| **uses > 0) {
            match self.find(&name.0, &name.1).map(|entry| entry.id()) {
                Some(id) => self.set_uses(id, uses),
                None => self.lessons.dormant.insert(name.clone(), uses),
            };
        }
        self.hide_all(&learned.hidden);
        Ok(())
    }

    fn hide_all(&mut self, texts: &BTreeSet<String>) -> usize {
        let typed_as_shown = texts.iter().filter_map(|text| self.find(text, text));
        let tiers = self.tiers.iter().enumerate().filter(|_| !texts.is_empty());
        let typed_otherwise = tiers.flat_map(|(index, tier)| {
            let rows = tier.rows().with_own_text();
            let found = rows.filter(|&(at, text)| tier.is_live(at) && texts.contains(text));
            found.map(move |(position, _)| Place { tier: index, position })
        });
        let entries = typed_as_shown.chain(typed_otherwise.map(|place| self.at(place)));
        let ids: Vec<EntryId> = entries.map(|entry| entry.id()).collect();

        for text in texts {
            self.lessons.hidden.entry(text.clone()).or_default();
        }
        for &id in &ids {
            let Some(place) = self.place_of(id) else { continue };
            let Row { key, text, weight, uses, slot, .. } = self.tiers.row(place);
            let entries = self.lessons.hidden.entry(text.to_owned()).or_default();
            entries.insert(key.to_owned(), Hidden { weight, slot });
            self.lessons.dormant.extend((uses > 0).then(|| (name(key, text), uses)));
            self.tiers.remove(place, &mut self.slots);
        }
        ids.len()
    }

    /// The entries that have uses.
    pub(crate) fn used(&self) -> impl Iterator<Item = Completion<'_, T>> {
        let tiers = self.tiers.iter().enumerate();
        tiers.flat_map(move |(tier, t)| {
            t.used().map(move |position| self.at(Place { tier, position }))
        })
    }
}
