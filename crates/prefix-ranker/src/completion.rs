use std::fmt;

use crate::EntryId;
use crate::matching::Hit;
use crate::segment::{KeyRules, LabelKind, Record, text};
use crate::store::Store;

/// An entry, borrowed from its ranker.
pub struct Completion<'a, T = ()> {
    store: &'a Store<T>,
    hit: Hit,
}

impl<'a, T> Completion<'a, T> {
    #[inline]
    pub(crate) fn new(store: &'a Store<T>, hit: Hit) -> Self {
        Self { store, hit }
    }

    pub(crate) fn record(&self) -> Record<'a> {
        self.store.dictionary().record(self.hit.place)
    }

    pub(crate) fn key_rules(&self) -> &'a KeyRules {
        self.store.dictionary().key_rules()
    }

    /// Returns the id that names it in the calls that change a ranker.
    #[inline]
    pub fn id(&self) -> EntryId {
        self.store.dictionary().id(self.hit.place)
    }

    /// Returns what is shown.
    #[inline]
    pub fn text(&self) -> &'a str {
        text(
            self.store
                .dictionary()
                .segment(self.hit.place)
                .text(self.hit.place.entry),
        )
    }

    /// Returns its own key: what is typed, as it was given, before folding.
    #[inline]
    pub fn key(&self) -> &'a str {
        text(self.record().name.key)
    }

    /// Returns the id of your own that it was given.
    pub fn external_id(&self) -> Option<&'a str> {
        self.record().name.id.map(text)
    }

    /// Returns its other keys, as they were given.
    pub fn aliases(&self) -> impl Iterator<Item = &'a str> + use<'a, T> {
        self.record().labels.of_kind(LabelKind::Alias)
    }

    /// Returns its tags.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a, T> {
        self.record().labels.of_kind(LabelKind::Tag)
    }

    /// Returns the dictionary's weight.
    #[inline]
    pub fn weight(&self) -> u64 {
        self.store
            .dictionary()
            .segment(self.hit.place)
            .weight(self.hit.place.entry)
    }

    /// Returns how many uses are recorded, however they have faded.
    #[inline]
    pub fn uses(&self) -> u64 {
        self.store.habit(self.hit.place).uses
    }

    /// Returns the value that it carries.
    #[inline]
    pub fn payload(&self) -> &'a T {
        self.store.dictionary().payload(self.hit.place)
    }

    /// Returns how many typos it took to match. That is 0 unless typos were allowed.
    #[inline]
    pub fn edits(&self) -> usize {
        self.hit.edits.into()
    }
}

impl<T> Clone for Completion<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Completion<'_, T> {}

impl<T> fmt::Debug for Completion<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completion")
            .field("key", &self.key())
            .field("text", &self.text())
            .field("weight", &self.weight())
            .field("uses", &self.uses())
            .field("edits", &self.edits())
            .finish_non_exhaustive()
    }
}
