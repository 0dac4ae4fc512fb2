//! A dictionary, and what was learned about it: uses, added entries, hidden texts and pins.
//!
//! What was learned has to outlast an edition of the dictionary, so it is never mixed into it. An
//! entry that the user added is in the dictionary to be found, but is also listed here, so that it
//! can be told from the others. The uses of an entry that is absent wait here until it arrives.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::dictionary::Dictionary;
use super::journal::Journal;
use super::names::entry_name;
use super::slots::Place;
use super::usage::Usage;
use crate::ranking::{Paged, Presence};
use crate::segment::{Labels, Name, Record, as_text};
use crate::{EntryId, EntryName, Error, Relevance};

/// The collections behind an `Arc` are shared with clones until one side changes them.
#[derive(Clone)]
pub(crate) struct Store<T> {
    pub(super) dictionary: Dictionary<T>,
    pub(super) half_life: Option<u64>,
    relevance: Relevance,
    /// The latest time that any use was given. Once there is one, all uses have times.
    pub(super) latest_time: Option<u64>,
    /// By slot, the usage of each present entry whose uses have a time. Any other present entry
    /// takes no room here: its heat is its number of uses.
    pub(super) timed_usages: Paged<Usage, 128>,
    /// The usage of the entries that the dictionary lacks.
    pub(super) absent_usages: Arc<BTreeMap<EntryName<'static>, Usage>>,
    /// By external id, the names that were absent when it was taught. Some may have arrived since.
    pub(super) absent_by_id: Arc<BTreeMap<String, Vec<EntryName<'static>>>>,
    /// By slot, the entries that the user added.
    pub(super) added: Arc<BTreeMap<u32, Added>>,
    pub(super) hidden_texts: Arc<BTreeSet<String>>,
    pub(super) pins: Arc<Pins>,
    pub(super) journal: Journal,
}

/// Each pinned entry, by what is typed for it.
pub(super) type Spellings = BTreeMap<String, EntryName<'static>>;

/// The pins by the folded form of what is typed. One form has several spellings only if they were
/// pinned under another folding. They are all kept, for that one may be used again.
pub(super) type Pins = BTreeMap<String, Spellings>;

/// What is known of an entry that the user added.
#[derive(Clone)]
pub(super) enum Added {
    /// It is there for no other reason, so its record is what the user gave.
    Alone,
    /// It would stay if it were no longer added, and its record is the dictionary's.
    AlsoInDictionary(Box<AsAdded>),
}

/// What an entry was added with. It counts again in an edition that lacks the entry.
#[derive(Clone)]
pub(super) struct AsAdded {
    pub(super) weight: u64,
    /// Packed, as [`Labels`] reads them.
    pub(super) labels: Vec<u8>,
}

impl Added {
    /// Keeps what the user gave, for an entry that the dictionary has too.
    pub(super) fn also_in_dictionary(given: Record) -> Self {
        Self::AlsoInDictionary(Box::new(AsAdded {
            weight: given.weight,
            labels: given.labels.packed().to_vec(),
        }))
    }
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
            relevance: Relevance::default(),
            latest_time: None,
            timed_usages: Paged::new(0),
            absent_usages: Arc::default(),
            absent_by_id: Arc::default(),
            added: Arc::default(),
            hidden_texts: Arc::default(),
            pins: Arc::default(),
            journal: Journal::default(),
        }
    }

    #[inline]
    pub(crate) fn relevance(&self) -> &Relevance {
        &self.relevance
    }

    pub(crate) fn set_relevance(&mut self, relevance: Relevance) {
        self.relevance = relevance;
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
        let as_added = was_only_added.then(|| self.added_with_its_record(old_place));
        let place = self.dictionary.revise(old_place, weight, record.labels)?;
        *self.dictionary.payload_mut(place) = payload;
        if let Some(added) = as_added {
            self.list_as_added(place, added);
        }
        Ok(place)
    }

    /// Returns what to remember of an entry that is only added, before the dictionary takes it over.
    pub(super) fn added_with_its_record(&self, place: Place) -> Added {
        Added::also_in_dictionary(self.dictionary.record(place))
    }

    /// Inserts a record whose name is new, and applies what was learned about it in its absence.
    pub(super) fn insert_new(&mut self, record: Record, payload: T) -> Result<Place, Error> {
        let place = self.dictionary.insert(record, payload)?;

        // The tests for emptiness spare most inserts the work of preparing a lookup.
        if !self.hidden_texts.is_empty() && self.hidden_texts.contains(as_text(record.name.text)) {
            self.dictionary.set_presence(place, Presence::Hidden);
        }
        self.claim_absent_usages(place, record.name);
        Ok(place)
    }

    /// Gives an entry the uses that were waiting for it.
    pub(super) fn claim_absent_usages(&mut self, place: Place, name: Name) {
        if self.absent_usages.is_empty() {
            return;
        }
        self.claim_absent_usage(place, entry_name(name).into_owned());
        // Uses that name no external id go to the first namesake that arrives.
        let without_id = Name {
            external_id: None,
            ..name
        };
        self.claim_absent_usage(place, entry_name(without_id).into_owned());

        if let Some(former_name) = self.former_name(name) {
            self.claim_absent_usage(place, former_name);
        }
    }

    /// Returns the absent name that has an entry's external id, unless others share that.
    fn former_name(&self, name: Name) -> Option<EntryName<'static>> {
        let external_id = as_text(name.external_id?);
        let [former_name] = &self.absent_by_id.get(external_id)?[..] else {
            return None;
        };
        let is_shared = self
            .dictionary
            .with_external_id(external_id)
            .nth(1)
            .is_some();
        (!is_shared).then(|| former_name.clone())
    }

    /// Gives an entry the uses that were kept under a name, if there are any.
    fn claim_absent_usage(&mut self, place: Place, name: EntryName<'static>) {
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

        // No index holds an entry that is only added, so its weight is learned.
        if self.is_only_added(place) {
            self.journal.end();
        }
        Some(old_weight)
    }

    /// Removes an entry with its uses and pins, and from the added ones. Returns its payload.
    pub(crate) fn remove(&mut self, place: Place) -> Option<T> {
        self.journal.end();
        self.unlist_as_added(place);
        self.remove_pins_of(place);
        self.set_usage(place, Usage::default());
        self.dictionary.remove(place)
    }

    pub(crate) fn memory_usage(&self) -> usize {
        // The nodes of the trees are guessed at as much again as the fields that they hold.
        let string_size = |string: &str| string.len() + 2 * size_of::<String>();
        let name_size = |name: &EntryName| {
            let id = name.external_id.as_deref().unwrap_or_default();
            string_size(&name.key) + string_size(&name.text) + string_size(id)
        };
        let mut learned = self.added.len() * 2 * size_of::<(u32, Added)>();
        for name in self.absent_usages.keys() {
            learned += name_size(name);
        }
        for (id, names) in self.absent_by_id.iter() {
            learned += string_size(id) + names.iter().map(name_size).sum::<usize>();
        }
        for text in self.hidden_texts.iter() {
            learned += string_size(text);
        }
        for (typed, name) in self.all_pins() {
            learned += 2 * string_size(typed) + name_size(name);
        }
        learned + self.dictionary.memory_usage() + self.timed_usages.memory_usage()
    }

    pub(super) fn name(&self, place: Place) -> EntryName<'_> {
        entry_name(self.dictionary.record(place).name)
    }
}
