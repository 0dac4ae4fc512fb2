//! The entries that come first for what is typed. A pin holds a name, so its entry may be absent.

use std::sync::Arc;

use super::learning::Store;
use super::names::{meant_by, with_folded_key};
use super::slots::Place;
use crate::{EntryName, Lesson};

impl<T> Store<T> {
    /// Returns the listed entry that is pinned to a folded text.
    #[inline]
    pub(crate) fn pinned_place(&self, folded: &str) -> Option<Place> {
        let names = self.pins.get(folded)?.values();
        let mut places = names.filter_map(|name| self.place_meant_by(name));
        places.find(|&place| self.dictionary.is_listed(place))
    }

    pub(crate) fn pin(&mut self, typed: &str, place: Place) {
        self.unpin(typed);
        let name = self.name(place).into_owned();
        self.journal.note(|| Lesson::Pin {
            typed: typed.to_owned().into(),
            name: name.clone(),
        });
        self.put_pin(typed.to_owned(), name);
    }

    /// Takes back the pin of a text, in every spelling. Returns whether there was one.
    pub(crate) fn unpin(&mut self, typed: &str) -> bool {
        let folded = self.dictionary.key_rules().fold(typed);
        let Some(spellings) = Arc::make_mut(&mut self.pins).remove(&*folded) else {
            return false;
        };
        for spelling in spellings.into_keys() {
            self.journal.note(|| Lesson::Unpin(spelling.into()));
        }
        true
    }

    pub(super) fn all_pins(&self) -> impl Iterator<Item = (&String, &EntryName<'static>)> {
        self.pins.values().flatten()
    }

    pub(super) fn put_pin(&mut self, typed: String, name: EntryName<'static>) {
        let folded = self.dictionary.key_rules().fold(&typed).into_owned();
        let spellings = Arc::make_mut(&mut self.pins).entry(folded).or_default();
        spellings.insert(typed, name);
    }

    /// Returns what is typed for each pin of an entry.
    pub(super) fn pins_of(&self, place: Place) -> Vec<String> {
        let own = self.name(place);
        let mut found = Vec::new();
        for (typed, name) in self.all_pins() {
            // Comparing first spares most pins a lookup.
            let shares_id = own.external_id.is_some() && name.external_id == own.external_id;
            let may_be_meant = shares_id || name.text == own.text;
            if may_be_meant && self.place_meant_by(name) == Some(place) {
                found.push(typed.clone());
            }
        }
        found
    }

    /// Takes back the pins of an entry, and no other spelling of them.
    pub(super) fn remove_pins_of(&mut self, place: Place) {
        for typed in self.pins_of(place) {
            let folded = self.dictionary.key_rules().fold(&typed);
            let pins = Arc::make_mut(&mut self.pins);
            if let Some(spellings) = pins.get_mut(&*folded) {
                spellings.remove(&typed);
                if spellings.is_empty() {
                    pins.remove(&*folded);
                }
            }
        }
    }

    fn place_meant_by(&self, name: &EntryName) -> Option<Place> {
        let folded_key = self.dictionary.key_rules().fold(&name.key);
        meant_by(&self.dictionary, with_folded_key(name, &folded_key))
    }
}
