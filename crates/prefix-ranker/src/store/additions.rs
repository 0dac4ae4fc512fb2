//! The entries that the user added.

use std::borrow::Cow;
use std::sync::Arc;

use super::learning::{Added, Store};
use super::names::entry_name;
use super::slots::Place;
use crate::segment::{LabelKind, Labels, Record};
use crate::{Error, LearnedEntry, Lesson};

impl<T> Store<T> {
    /// Returns whether an entry is there only because the user added it.
    pub(crate) fn is_only_added(&self, place: Place) -> bool {
        matches!(self.added_at(place), Some(Added::Alone))
    }

    /// Returns the weight and the labels that an entry was added with, if it was.
    pub(super) fn as_added(&self, place: Place) -> Option<(u64, Labels<'_>)> {
        match self.added_at(place)? {
            Added::Alone => {
                let record = self.dictionary.record(place);
                Some((record.weight, record.labels))
            }
            Added::AlsoInDictionary(own) => Some((own.weight, Labels::new(&own.labels))),
        }
    }

    /// Lists an entry as added, and inserts it unless it is there. An entry that was added before
    /// keeps its weight. If the dictionary lacks it, it gains the labels.
    pub(crate) fn add(&mut self, mut record: Record, payload: T) -> Result<Place, Error> {
        let place = match self.dictionary.find(record.name) {
            None => {
                let place = self.insert_new(record, payload)?;
                self.list_as_added(place, Added::Alone);
                place
            }
            Some(place) => match self.added_at(place) {
                None => {
                    self.list_as_added(place, Added::also_in_dictionary(record));
                    place
                }
                Some(Added::AlsoInDictionary(_)) => return Ok(place),
                Some(Added::Alone) if record.labels.is_empty() => return Ok(place),
                Some(Added::Alone) => {
                    // The weights of lessons add up, so this one must bring none.
                    record.weight = 0;
                    let weight = self.dictionary.record(place).weight;
                    self.dictionary.revise(place, weight, record.labels)?
                }
            },
        };
        self.journal.note(|| lesson_of_adding(record));
        Ok(place)
    }

    pub(super) fn list_as_added(&mut self, place: Place, added: Added) {
        let slot = self.dictionary.slot(place);
        Arc::make_mut(&mut self.added).insert(slot, added);
    }

    /// Takes an entry off the list of the added ones, and leaves it in the dictionary.
    pub(super) fn unlist_as_added(&mut self, place: Place) {
        if self.added_at(place).is_some() {
            let slot = self.dictionary.slot(place);
            Arc::make_mut(&mut self.added).remove(&slot);
        }
    }

    pub(super) fn added_at(&self, place: Place) -> Option<&Added> {
        self.added.get(&self.dictionary.slot(place))
    }
}

fn lesson_of_adding(record: Record) -> Lesson<'static> {
    let copies = |kind| {
        let labels = record.labels.of_kind(kind);
        labels.map(|label| Cow::Owned(label.to_owned())).collect()
    };
    let mut entry = LearnedEntry::new(entry_name(record.name).into_owned());
    entry.added = Some(record.weight);
    entry.aliases = copies(LabelKind::Alias);
    entry.tags = copies(LabelKind::Tag);
    entry.code = record.code().map(|code| Cow::Owned(code.to_owned()));
    Lesson::Entry(entry)
}
