//! The ranker. It folds what it is given, turns ids into places and back, and leaves the work to the
//! layers: `matching` answers queries, and `store` makes changes.

mod builder;
mod changing;
mod learning;
mod uses;

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use crate::matching::Merge;
use crate::matching::rank_of;
use crate::ranking::Part;
use crate::segment::Name;
use crate::store::{Place, Store};
use crate::{
    Completion, Completions, Entry, EntryId, Error, Matches, Prefixes, Query, Relevance, Typos,
    index,
};
pub use builder::Builder;

/// Entries that complete prefixes, in rank order. `T` is the type of their payloads.
///
/// The order of [`Self::completions`] is most uses, then greatest weight, then folded key, then key as
/// given, then text, then external id. [`Self::search`] goes by [`Relevance`] first. No query sees a
/// hidden entry, and its uses stay as they are until it is brought back.
///
/// A clone copies the payloads and shares all else until one side changes it. The first change of a
/// shared deep-rank index, or of the added, hidden or pinned entries, copies that.
///
/// The costs below are for a ranker as it was built or opened. Inserts leave it in O(log n) parts,
/// and a query asks each.
///
/// ```
/// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
/// ranker.pick("ti", 1);
/// assert!(ranker.completions("t").map(|c| c.text()).eq(["time", "tea", "tide"]));
/// # Ok::<(), prefix_ranker::Error>(())
/// ```
#[derive(Clone)]
pub struct Ranker<T = ()> {
    store: Store<T>,
    note: Arc<str>,
}

impl Ranker {
    /// Returns a builder, which sets the options for a ranker of any payload.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Writes its dictionary as an index, which [`Builder::open`] uses in place. The index has
    /// the hidden entries too, and nothing that was learned.
    ///
    /// Takes O(n) time.
    ///
    /// # Errors
    ///
    /// If the writer fails, or the machine is big-endian.
    pub fn write_to(&self, writer: impl Write) -> io::Result<()> {
        self.write_with(writer, |(), _| ())
    }
}

/// Making one, and asking it.
impl<T> Ranker<T> {
    /// Builds a ranker that does not fold, from strings, pairs of a string and a weight, or
    /// [`Entry`] values. See [`Builder::build`].
    ///
    /// # Errors
    ///
    /// If the entries are past a ranker's limits.
    pub fn new<'a>(
        entries: impl IntoIterator<Item = impl Into<Entry<'a, T>>>,
    ) -> Result<Self, Error> {
        Builder::default().build(entries)
    }

    fn from_store(store: Store<T>) -> Self {
        Self {
            store,
            note: Arc::default(),
        }
    }

    /// Returns the number of entries.
    pub fn len(&self) -> usize {
        self.parts()
            .iter()
            .map(|part| part.listed_count() as usize)
            .sum()
    }

    /// Returns whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns how many entries have a key that starts with `prefix`. That is one prefix, spaces and
    /// all; for several words, count what [`Self::search`] gives.
    ///
    /// Takes O(len(prefix)) time.
    pub fn count(&self, prefix: &str) -> usize {
        self.completions(prefix).len()
    }

    /// Returns the completions of `prefix`, best first. `skip` and `nth` seek.
    ///
    /// The first ten take O(len(prefix)) time, and each later one O(log n). Going past the first
    /// hundred of a prefix for the first time builds its deep-rank index: see [`Self::prepare`].
    ///
    /// ```
    /// let ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let second_page: Vec<_> = ranker.completions("t").skip(2).take(2).map(|c| c.text()).collect();
    /// assert_eq!(second_page, ["time"]);
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    #[inline]
    pub fn completions(&self, prefix: &str) -> Completions<'_, T> {
        Completions::new(&self.store, prefix)
    }

    /// Returns what a string, or a [`Query`] with options, matches: a [pinned](Self::pin) entry,
    /// and then the others by fewest typos and by [`Relevance`]. With [`Builder::words`], several
    /// typed words match in any order: each has to begin a different word of one key, or be a tag.
    ///
    /// It is lazy: matches with one more typo are looked for only when those with fewer run out.
    ///
    /// ```
    /// use prefix_ranker::{Query, Ranker, Typos};
    ///
    /// let ranker = Ranker::new([("compiled", 9), ("compile", 5)])?;
    /// let meant = Query::new("copmile").typos(Typos::One).whole_only();
    /// assert!(ranker.search(meant).map(|found| found.text()).eq(["compile"]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn search<'q>(&self, query: impl Into<Query<'q>>) -> Matches<'_, 'q, T> {
        Matches::new(&self.store, &query.into(), None)
    }

    /// As [`Self::search`], with a signal of your own, such as distance or stock. It gives an entry a
    /// factor from 0 to 1 for its score, or `None` to leave it out. A factor outside that range is
    /// held to it, and one that is not a number counts as 0.
    ///
    /// The signal is asked at most once for an entry, and only while that entry could still come
    /// next. So the nearer to 1 its best factors are, the fewer entries are looked at.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let shop = |name, fame, km: f64| Entry::new(name).with_weight(fame).with_payload(km);
    /// let ranker = Ranker::new([shop("Bakery", 90, 30.0), shop("Bar", 50, 1.0), shop("Bank", 70, 900.0)])?;
    /// let near = ranker.search_with("Ba", |shop| {
    ///     let km = *shop.payload();
    ///     (km < 100.0).then(|| 1.0 / (1.0 + km))
    /// });
    /// assert!(near.map(|shop| shop.text()).eq(["Bar", "Bakery"]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn search_with<'a, 'q, S: FnMut(Completion<'a, T>) -> Option<f64>>(
        &'a self,
        query: impl Into<Query<'q>>,
        signal: S,
    ) -> Matches<'a, 'q, T, S> {
        Matches::new(&self.store, &query.into(), Some(signal))
    }

    /// Returns the entries whose keys begin `input`: for each length of it in bytes, from the least,
    /// those that take so much, in the order of [`Self::completions`]. Aliases count as keys.
    ///
    /// A start of the input matches if it folds to the key. Of several that fold alike, as with a
    /// combining accent, the longest counts.
    ///
    /// Takes one walk, as far as any key goes along with the input, and folds each start on the way.
    ///
    /// ```
    /// let ranker = prefix_ranker::Ranker::new(["to", "top", "topaz", "tor"])?;
    /// let mut found = Vec::new();
    /// for (len, entries) in ranker.prefixes_of("topmost") {
    ///     found.extend(entries.map(|entry| (len, entry.text())));
    /// }
    /// assert_eq!(found, [(2, "to"), (3, "top")]);
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn prefixes_of(&self, input: &str) -> Prefixes<'_, T> {
        self.prefixes_with_typos(input, Typos::Zero)
    }

    /// As [`Self::prefixes_of`], with typos in starts of up to 32 characters. For each length, the
    /// entries with fewer [`edits`](Completion::edits) come first, and an entry may match at several
    /// lengths. [`Typos::Auto`] goes by the length of the start.
    ///
    /// Takes as long as a search with typos.
    ///
    /// ```
    /// use prefix_ranker::{Ranker, Typos};
    ///
    /// let ranker = Ranker::new(["harbour"])?;
    /// let lens = ranker.prefixes_with_typos("harbuorwall", Typos::One).map(|(len, _)| len);
    /// assert!(lens.eq([7]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn prefixes_with_typos(&self, input: &str, typos: Typos) -> Prefixes<'_, T> {
        Prefixes::new(&self.store, input, typos)
    }

    /// Sets the factors of the order of [`Self::search`]. They are not stored in an index.
    pub fn set_relevance(&mut self, relevance: Relevance) {
        self.store.set_relevance(relevance);
    }

    /// Returns the completion of `prefix` at `rank`, or `None` if it has no more than `rank`.
    ///
    /// Takes O(len(prefix) + log n) time, but see [`Self::prepare`] for the first rank past 100.
    pub fn completion(&self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        let completions = Merge::of_prefix(self.parts(), self.fold(prefix).as_bytes());
        let place = completions.into_nth(self.parts(), rank)?;
        Some(Completion::new(&self.store, place))
    }

    /// Returns the rank of an entry among the completions of `prefix`, if it is one of them.
    ///
    /// Takes O(len(prefix) + log² n) time.
    ///
    /// ```
    /// let ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let time = ranker.find("time", "time").expect("it is there").id();
    /// assert_eq!((ranker.rank_of("ti", time), ranker.rank_of("te", time)), (Some(1), None));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn rank_of(&self, prefix: &str, id: EntryId) -> Option<usize> {
        let place = self.store.listed_place(id)?;
        rank_of(self.parts(), self.fold(prefix).as_bytes(), place)
    }

    /// Returns the entry with this id.
    ///
    /// Takes O(1) time.
    pub fn get(&self, id: EntryId) -> Option<Completion<'_, T>> {
        let place = self.store.listed_place(id)?;
        Some(Completion::new(&self.store, place))
    }

    /// Returns the entry with exactly this key and text. For an entry that was given no key, the
    /// key is its text. If all such entries have external ids, it returns the heaviest.
    ///
    /// Takes O(len(key) + log n) time, and a pass over the namesakes if all have ids.
    pub fn find(&self, key: &str, text: &str) -> Option<Completion<'_, T>> {
        let place = match self.place_of(key, text, None) {
            Some(place) => place,
            None => self.store.dictionary().heaviest_namesake(key, text)?,
        };
        self.unless_hidden(place)
    }

    /// As [`Self::find`], for the entry with this external id too.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let paris = |id, size| Entry::new("Paris").with_external_id(id).with_weight(size);
    /// let ranker = Ranker::new([paris("fr", 2100), paris("us", 25)])?;
    /// assert_eq!(ranker.find_namesake("Paris", "Paris", "us").map(|c| c.weight()), Some(25));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn find_namesake(
        &self,
        key: &str,
        text: &str,
        external_id: &str,
    ) -> Option<Completion<'_, T>> {
        let place = self.place_of(key, text, Some(external_id))?;
        self.unless_hidden(place)
    }

    /// Returns the entry with this external id, or the heaviest if several have it.
    ///
    /// Takes O(log n) time, after a first call that sorts the ids.
    pub fn find_by_id(&self, external_id: &str) -> Option<Completion<'_, T>> {
        let place = self.store.find_by_id(external_id)?;
        Some(Completion::new(&self.store, place))
    }

    /// Returns every entry, in no particular order.
    pub fn entries(&self) -> impl Iterator<Item = Completion<'_, T>> {
        let places = self.store.dictionary().all_places();
        places.filter_map(|place| self.unless_hidden(place))
    }

    /// Returns the entries that have this text, under any key, in no particular order.
    ///
    /// Takes O(log n) time, after a first call that sorts the entries whose key is not their text.
    pub fn entries_with_text(
        &self,
        text: &str,
    ) -> impl Iterator<Item = Completion<'_, T>> + use<'_, T> {
        let places = self.store.dictionary().places_with_text(text);
        places
            .into_iter()
            .filter_map(|place| self.unless_hidden(place))
    }

    /// Builds the deep-rank index of a prefix ahead, so that no query has to. Inserts and removals
    /// can discard it, so call this again after them.
    ///
    /// Takes O(c log c) time for its c completions.
    pub fn prepare(&self, prefix: &str) {
        let folded = self.fold(prefix);
        for part in self.parts() {
            if let Some(span) = part.segment().span(folded.as_bytes()) {
                part.prepare(span);
            }
        }
    }

    /// Builds ahead what a search with typos needs, so that the first such query does not have to.
    /// After many inserts or removals, call it again. A query that is
    /// [`whole_only`](crate::Query::whole_only) needs a second index. To build that ahead too, count the
    /// matches of one such query with typos.
    ///
    /// Takes a pass over the keys.
    pub fn prepare_typos(&self) {
        for part in self.parts() {
            part.segment().letters();
        }
    }

    /// Returns about how many bytes it holds, mapped or shared ones too, but none that payloads own.
    pub fn memory_usage(&self) -> usize {
        self.store.memory_usage()
    }

    /// Returns whether it folds keys.
    pub fn folds(&self) -> bool {
        !self.store.dictionary().key_rules().folding.is_none()
    }

    /// Sets a note for its index to carry, such as how the dictionary was read.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.note = Arc::from(note.into());
        self
    }

    /// Returns the note, which is empty unless one was set.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// As [`Ranker::write_to`], for [`Builder::open_with`]. `payload` is called for each entry in
    /// the order of their numbers, from 0, and may append bytes to store.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Error, Ranker};
    ///
    /// let ranker = Ranker::new([Entry::new("tide").with_payload(7_u8)])?;
    /// let mut file = Vec::new();
    /// ranker.write_with(&mut file, |payload, bytes| bytes.push(*payload))?;
    /// let opened = Ranker::builder().open_with(file, |_, bytes| Ok::<_, Error>(bytes[0]))?;
    /// assert_eq!(opened.completion("t", 0).map(|c| *c.payload()), Some(7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Ranker::write_to`], or if those bytes come to over 4 GB.
    pub fn write_with(
        &self,
        writer: impl Write,
        payload: impl FnMut(&T, &mut Vec<u8>),
    ) -> io::Result<()> {
        index::write(&self.store, &self.note, writer, payload)
    }

    #[inline]
    fn parts(&self) -> &[Part] {
        self.store.dictionary().parts()
    }

    #[inline]
    fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.store.dictionary().key_rules().fold(text)
    }

    /// Returns where the entry of exactly this name is, even if it is hidden.
    #[inline]
    fn place_of(&self, key: &str, text: &str, external_id: Option<&str>) -> Option<Place> {
        let folded_key = self.fold(key);
        let name = Name::new(&folded_key, key, text, external_id);
        self.store.dictionary().find(name)
    }

    #[inline]
    fn unless_hidden(&self, place: Place) -> Option<Completion<'_, T>> {
        let is_listed = self.store.dictionary().is_listed(place);
        is_listed.then(|| Completion::new(&self.store, place))
    }

    /// Panics unless all the invariants of the layers hold.
    #[cfg(test)]
    pub(crate) fn check(&self) {
        self.store.dictionary().check();
    }
}

impl<T> Default for Ranker<T> {
    /// An empty ranker that does not fold.
    fn default() -> Self {
        Builder::default().empty()
    }
}

impl<T> fmt::Debug for Ranker<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ranker")
            .field("len", &self.len())
            .field("key_rules", self.store.dictionary().key_rules())
            .finish_non_exhaustive()
    }
}
