//! What a ranker has learned, as plain data, and how that is copied out of a ranker and into one.

use std::collections::{BTreeMap, BTreeSet};

use crate::store::{FullName, Store, Usage};
use crate::{Error, Faded};

/// All that a ranker has learned, as plain data to store. Entries are named by `(key, text)`, or by
/// `(key, text, external id)`.
///
/// To restore one, fill in the fields of `Learned::default()`. It holds no payloads, aliases or tags.
/// Under the feature `serde` it is stored as lists of rows, which JSON can hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learned {
    /// The uses of each entry that has any, and no external id. If all the entries of a key and text
    /// have ids, they go to the heaviest.
    pub uses: BTreeMap<(String, String), u64>,
    /// The entries that were added, each with the weight that it has if the dictionary lacks it.
    pub added: BTreeMap<(String, String), u64>,
    /// The texts that are hidden, under every key and id.
    pub hidden: BTreeSet<String>,
    /// As `uses`, for the entries with an external id.
    pub uses_by_id: BTreeMap<(String, String, String), u64>,
    /// As `added`, for the entries with an external id.
    pub added_by_id: BTreeMap<(String, String, String), u64>,
    /// For the uses above that have times, their faded sum. The others count at the latest time here.
    pub faded: BTreeMap<(String, String, Option<String>), Faded>,
    /// Sums of other times, which add to those in `faded`. Adding them takes the half-life, so only
    /// a ranker that has none gives any.
    pub more_faded: BTreeMap<(String, String, Option<String>), Vec<Faded>>,
}

impl Learned {
    /// Copies all that a store has learned.
    pub(crate) fn of_store<T>(store: &Store<T>) -> Self {
        let mut learned = Self::default();
        for (name, usage) in store.usages() {
            learned.insert_usage(name, &usage);
        }
        for (name, weight) in store.added_entries() {
            learned.insert_added(name.clone(), weight);
        }
        learned.hidden = store.hidden_texts().clone();
        learned
    }

    /// Replaces all that a store has learned by this. `payload` is given the key and text of each
    /// added entry that the store lacks.
    pub(crate) fn teach<T>(
        &self,
        store: &mut Store<T>,
        mut payload: impl FnMut(&str, &str) -> T,
    ) -> Result<(), Error> {
        store.set_hidden_texts(&self.hidden);
        store.forget_uses(self.latest_time());

        // An entry that stays added is left where it is, so that it keeps its id and its payload.
        store.retain_added(|name, weight| self.added_weight(name) == Some(weight));
        for (name, weight) in self.added_entries() {
            store.add_by_name(&name, weight, || payload(&name.key, &name.text))?;
        }

        // The uses come last, because they may be those of added entries.
        for (name, usage) in self.usages() {
            store.add_usage_by_name(name, usage);
        }
        Ok(())
    }

    /// Returns the usage of each entry, with or without an external id.
    pub(crate) fn usages(&self) -> impl Iterator<Item = (FullName, Usage)> {
        numbers_by_name(&self.uses, &self.uses_by_id).map(|(name, uses)| {
            let usage = Usage::new(uses, self.faded_sums(&name));
            (name, usage)
        })
    }

    /// Returns each added entry, with or without an external id, and its weight.
    pub(crate) fn added_entries(&self) -> impl Iterator<Item = (FullName, u64)> {
        numbers_by_name(&self.added, &self.added_by_id)
    }

    /// Sets the usage of an entry. Returns whether it had none before.
    pub(crate) fn insert_usage(&mut self, name: FullName, usage: &Usage) -> bool {
        if let Some((&latest, earlier)) = usage.sums.split_last() {
            self.faded.insert(name.clone().into_tuple(), latest);
            if !earlier.is_empty() {
                self.more_faded
                    .insert(name.clone().into_tuple(), earlier.to_vec());
            }
        }
        insert_number(&mut self.uses, &mut self.uses_by_id, name, usage.uses)
    }

    /// Lists an entry as added. Returns whether it was not listed before.
    pub(crate) fn insert_added(&mut self, name: FullName, weight: u64) -> bool {
        insert_number(&mut self.added, &mut self.added_by_id, name, weight)
    }

    fn has_times(&self) -> bool {
        !self.faded.is_empty() || !self.more_faded.is_empty()
    }

    fn faded_sums(&self, name: &FullName) -> Vec<Faded> {
        let mut sums = Vec::new();
        // A lookup takes a copy of the name, which a ranker without times can do without.
        if self.has_times() {
            let name = name.clone().into_tuple();
            sums.extend(self.faded.get(&name));
            sums.extend(self.more_faded.get(&name).into_iter().flatten());
        }
        sums
    }

    fn added_weight(&self, name: &FullName) -> Option<u64> {
        let weight = match name.clone().into_tuple() {
            (key, text, None) => self.added.get(&(key, text)),
            (key, text, Some(id)) => self.added_by_id.get(&(key, text, id)),
        };
        weight.copied()
    }

    /// Returns the latest time of any uses. A faded sum of an entry that is not among the uses does
    /// not count.
    fn latest_time(&self) -> Option<u64> {
        if !self.has_times() {
            return None;
        }
        self.usages().filter_map(|(_, usage)| usage.time()).max()
    }
}

/// A number for each of some entries that have no external id, by key and text.
type NumbersWithoutId = BTreeMap<(String, String), u64>;
/// A number for each of some entries, by key, text and external id.
type NumbersWithId = BTreeMap<(String, String, String), u64>;

/// Reads a pair of maps as one.
fn numbers_by_name(
    without_id: &NumbersWithoutId,
    with_id: &NumbersWithId,
) -> impl Iterator<Item = (FullName, u64)> {
    let without_id = without_id
        .iter()
        .map(|((key, text), &number)| (FullName::new(key, text, None), number));
    let with_id = with_id
        .iter()
        .map(|((key, text, id), &number)| (FullName::new(key, text, Some(id)), number));
    without_id.chain(with_id)
}

/// Puts a number into whichever of a pair of maps is for its name. Returns whether the name is new.
fn insert_number(
    without_id: &mut NumbersWithoutId,
    with_id: &mut NumbersWithId,
    name: FullName,
    number: u64,
) -> bool {
    let replaced = match name.into_tuple() {
        (key, text, None) => without_id.insert((key, text), number),
        (key, text, Some(id)) => with_id.insert((key, text, id), number),
    };
    replaced.is_none()
}
