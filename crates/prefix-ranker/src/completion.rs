//! An entry as a query gives it: a place in the ranker, from which each field is read when asked for.

use std::fmt;

use crate::matching::Hit;
use crate::segment::{LabelKind, Record, Segment, as_text};
use crate::store::{Place, Store};
use crate::{Asked, EntryId, Highlight};

/// An entry, borrowed from its ranker.
///
/// `T` is the type of its payload. `Q` is [`Asked`] if [`Ranker::search`](crate::Ranker::search)
/// found it: then it remembers what was typed, and has a [`highlight`](Self::highlight). [`without_query`](Self::without_query)
/// turns it into a completion like any other.
pub struct Completion<'a, T = (), Q = ()> {
    store: &'a Store<T>,
    place: Place,
    edits: u8,
    query: Q,
}

impl<'a, T> Completion<'a, T> {
    #[inline]
    pub(crate) fn new(store: &'a Store<T>, place: Place) -> Self {
        Self {
            store,
            place,
            edits: 0,
            query: (),
        }
    }

    #[inline]
    pub(crate) fn with_edits(self, edits: u8) -> Self {
        Self { edits, ..self }
    }
}

impl<'a, T, Q> Completion<'a, T, Q> {
    /// Returns the id that names it in the calls that change a ranker.
    #[inline]
    pub fn id(&self) -> EntryId {
        self.store.dictionary().id(self.place)
    }

    /// Returns what is shown.
    #[inline]
    pub fn text(&self) -> &'a str {
        as_text(self.segment().text(self.place.entry))
    }

    /// Returns its own key: what is typed, as it was given, before folding.
    #[inline]
    pub fn key(&self) -> &'a str {
        as_text(self.record().name.key)
    }

    /// Returns its key with the spaces that [`Entry::with_code`](crate::Entry::with_code) took out,
    /// if any.
    pub fn code(&self) -> &'a str {
        let record = self.record();
        record.code().unwrap_or_else(|| as_text(record.name.key))
    }

    /// Returns the id of your own that it was given.
    pub fn external_id(&self) -> Option<&'a str> {
        self.segment().external_id(self.place.entry).map(as_text)
    }

    /// Returns its other keys, as they were given.
    pub fn aliases(&self) -> impl Iterator<Item = &'a str> + use<'a, T, Q> {
        self.record().labels.of_kind(LabelKind::Alias)
    }

    /// Returns its tags.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a, T, Q> {
        self.record().labels.of_kind(LabelKind::Tag)
    }

    /// Returns the dictionary's weight.
    #[inline]
    pub fn weight(&self) -> u64 {
        self.segment().weight(self.place.entry)
    }

    /// Returns how many uses are recorded, however they have faded.
    #[inline]
    pub fn uses(&self) -> u64 {
        self.store.uses(self.place)
    }

    /// Returns the value that it carries.
    #[inline]
    pub fn payload(&self) -> &'a T {
        self.store.dictionary().payload(self.place)
    }

    /// Returns how many typos it took to match. That is 0 unless typos were allowed.
    #[inline]
    pub fn edits(&self) -> usize {
        self.edits.into()
    }

    #[inline]
    fn segment(&self) -> &'a Segment {
        self.store.dictionary().segment(self.place)
    }

    fn record(&self) -> Record<'a> {
        self.store.dictionary().record(self.place)
    }
}

impl<'a, 'q, T> Completion<'a, T, Asked<'q>> {
    pub(crate) fn of_hit(store: &'a Store<T>, hit: Hit, query: Asked<'q>) -> Self {
        Self {
            store,
            place: hit.place,
            edits: hit.edits,
            query,
        }
    }

    /// Returns the same entry, with its [`edits`](Self::edits), as the other calls give it. It then
    /// borrows only the ranker, and no longer what was typed.
    ///
    /// ```
    /// use prefix_ranker::{Completion, Query, Ranker, Typos};
    ///
    /// fn meant<'a>(ranker: &'a Ranker, typed: &str) -> Option<Completion<'a>> {
    ///     let typed = typed.to_lowercase();
    ///     let found = ranker.search(Query::new(&typed).typos(Typos::One)).next()?;
    ///     Some(found.without_query())
    /// }
    /// let ranker = Ranker::new(["harbour"])?;
    /// let found = meant(&ranker, "Harbuor").expect("a match");
    /// assert_eq!((found.text(), found.edits()), ("harbour", 1));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn without_query(self) -> Completion<'a, T> {
        Completion {
            store: self.store,
            place: self.place,
            edits: self.edits,
            query: (),
        }
    }

    /// Returns which key matched the query best, and which bytes of it.
    ///
    /// It folds the entry's keys again, so ask only for what you show.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let munich = Entry::new("Munich").with_alias("München");
    /// let ranker = Ranker::builder().fold_loosely().build([munich])?;
    /// let highlight = ranker.search("munc").next().expect("a match").highlight();
    /// assert_eq!(&highlight.key[highlight.ranges[0].clone()], "Münc");
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn highlight(&self) -> Highlight<'a> {
        Highlight::new(self.store, self.place, &self.query)
    }
}

// Deriving these two would demand a payload that can be copied, although it is only borrowed.
impl<T, Q: Copy> Clone for Completion<'_, T, Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, Q: Copy> Copy for Completion<'_, T, Q> {}

impl<T, Q> fmt::Debug for Completion<'_, T, Q> {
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
