use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use crate::matching::{Hit, Merge, rank_of};
use crate::ranking::Part;
use crate::segment::{Name, Span};
use crate::store::{Place, Store};
use crate::{
    Builder, Completion, Completions, Entry, EntryId, Error, Learned, Matches, Query, Typos, index,
};

/// Entries that complete prefixes, in rank order. `T` is the type of their payloads.
///
/// The order is most uses, then greatest weight, then folded key, then key as given, then text, then
/// external id. No query sees a hidden entry, and its uses stay as they are until it is brought back.
///
/// A clone copies the payloads and shares all else until one side changes it. The first change of a
/// shared deep-rank index, or of the set of added or hidden entries, copies that.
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

    /// Writes its dictionary as an index, which [`Builder::open`] uses in place. That has the hidden
    /// entries, and nothing that was learned.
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

    pub(crate) fn from_store(store: Store<T>, note: &str) -> Self {
        Self {
            store,
            note: note.into(),
        }
    }

    /// Returns the number of entries.
    pub fn len(&self) -> usize {
        self.parts().iter().map(|part| part.listed() as usize).sum()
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
        Completions::of_prefix(&self.store, prefix)
    }

    /// Returns the entries whose key starts within `typos` edits of `typed`: fewer edits first,
    /// then in the usual order, and none twice. Edits count the characters of the folded forms.
    /// With no more characters typed than edits allowed, everything matches.
    ///
    /// Takes time for each way of mistyping that the keys allow, and where entries have aliases or
    /// words, for each match. [`Self::search`] is lazy, and so quicker for the first few. The first
    /// query with typos takes a pass over the keys.
    ///
    /// ```
    /// let ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let found = ranker.completions_with_typos("tim", prefix_ranker::Typos::One);
    /// assert!(found.map(|c| (c.text(), c.edits())).eq([("time", 0), ("tide", 1)]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn completions_with_typos(&self, typed: &str, typos: Typos) -> Completions<'_, T> {
        Completions::with_typos(&self.store, typed, typos)
    }

    /// Returns what a string, or a [`Query`] with options, matches. With [`Builder::words`], several
    /// typed words match in any order: each has to begin a different word of one key.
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
        Matches::new(&self.store, query.into())
    }

    /// Returns the completion of `prefix` at `rank`, or `None` if it has no more than `rank`.
    ///
    /// Takes O(len(prefix) + log n) time, but see [`Self::prepare`] for the first rank past 100.
    pub fn completion(&self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        self.place_at(prefix, |_| rank).map(|place| self.at(place))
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
        rank_of(
            self.parts(),
            self.fold(prefix).as_bytes(),
            self.store.listed(id)?,
        )
    }

    /// Returns the entry with this id.
    ///
    /// Takes O(1) time.
    pub fn get(&self, id: EntryId) -> Option<Completion<'_, T>> {
        self.store.listed(id).map(|place| self.at(place))
    }

    /// Returns the entry with exactly this key and text. For an entry that was given no key, the
    /// key is its text. If all such entries have external ids, it returns the heaviest.
    ///
    /// Takes O(len(key) + log n) time.
    pub fn find(&self, key: &str, text: &str) -> Option<Completion<'_, T>> {
        self.listed(
            self.named(key, text, None)
                .or_else(|| self.store.heaviest(key, text))?,
        )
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
        self.listed(self.named(key, text, Some(external_id))?)
    }

    /// Returns every entry, in no particular order.
    pub fn entries(&self) -> impl Iterator<Item = Completion<'_, T>> {
        self.store
            .dictionary()
            .places(|part| 0..part.segment().len())
            .filter_map(|place| self.listed(place))
    }

    /// Returns the entries that have this text, under any key, in no particular order.
    ///
    /// Takes O(log n) time, after a first call that sorts the entries whose key is not their text.
    pub fn entries_with_text(
        &self,
        text: &str,
    ) -> impl Iterator<Item = Completion<'_, T>> + use<'_, T> {
        self.store
            .dictionary()
            .with_text(text)
            .into_iter()
            .filter_map(|place| self.listed(place))
    }

    /// Builds the deep-rank index of a prefix ahead, so that no query has to. Inserts and removals
    /// can discard it, so call this again after them.
    ///
    /// Takes O(c log c) time for its c completions.
    pub fn prepare(&self, prefix: &str) {
        self.spans(&self.fold(prefix))
            .for_each(|(part, span)| self.parts()[part as usize].prepare(span));
    }

    /// Returns about how many bytes it holds, mapped or shared ones too, but none that payloads own.
    pub fn memory_usage(&self) -> usize {
        self.store.memory_usage()
    }

    /// Returns whether it folds keys.
    pub fn folds(&self) -> bool {
        self.store.dictionary().key_rules().folding.is_some()
    }

    /// Sets a note for its index to carry, such as how the dictionary was read.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self::from_store(self.store, &note.into())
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
    /// let (ranker, mut file) = (Ranker::new([Entry::new("tide").with_payload(7_u8)])?, Vec::new());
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
    fn fold<'a>(&self, text: &'a str) -> std::borrow::Cow<'a, str> {
        self.store.dictionary().key_rules().fold(text)
    }

    fn spans(&self, folded: &str) -> impl Iterator<Item = (u32, Span)> {
        (0..)
            .zip(self.parts())
            .filter_map(|(index, part)| Some((index, part.segment().span(folded.as_bytes())?)))
    }

    /// The completion at the rank that `rank` makes of their number.
    #[inline]
    fn place_at(&self, prefix: &str, rank: impl FnOnce(usize) -> usize) -> Option<Place> {
        let prefix = self.fold(prefix);
        let mut merge = Merge::of_prefix(self.parts(), prefix.as_bytes());
        merge
            .nth(self.parts(), rank(merge.len()))
            .map(|hit| hit.place)
    }

    #[inline]
    fn named(&self, key: &str, text: &str, id: Option<&str>) -> Option<Place> {
        self.store
            .dictionary()
            .find(Name::new(&self.fold(key), key, text, id))
    }

    #[inline]
    fn at(&self, place: Place) -> Completion<'_, T> {
        Completion::new(&self.store, Hit { place, edits: 0 })
    }

    #[inline]
    fn listed(&self, place: Place) -> Option<Completion<'_, T>> {
        self.store
            .dictionary()
            .is_listed(place)
            .then(|| self.at(place))
    }
}

/// Changing the dictionary, hidden entries included. These changes are not learned, as those of
/// [`Self::add`] and [`Self::hide`] are.
impl<T> Ranker<T> {
    /// Puts an entry into the dictionary, and returns its id. If it is there already, the weights
    /// add up, the aliases and tags are joined, and the payload is replaced. If its text is hidden,
    /// so is the entry.
    ///
    /// Takes amortised O(len(key) log n) time.
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let tide = ranker.insert(("tide", 10))?;
    /// assert_eq!(ranker.get(tide).map(|c| c.weight()), Some(15));
    /// ranker.insert_or_replace(("tide", 1))?;
    /// assert_eq!(ranker.set_weight(tide, 3), Some(1));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the ranker would be past its limits.
    pub fn insert<'a>(&mut self, entry: impl Into<Entry<'a, T>>) -> Result<EntryId, Error> {
        self.put(entry.into(), u64::saturating_add)
    }

    /// As [`Self::insert`], but an entry that is there already gets the new weight.
    ///
    /// # Errors
    ///
    /// As [`Self::insert`].
    pub fn insert_or_replace<'a>(
        &mut self,
        entry: impl Into<Entry<'a, T>>,
    ) -> Result<EntryId, Error> {
        self.put(entry.into(), |_, new| new)
    }

    fn put(&mut self, entry: Entry<T>, weigh: fn(u64, u64) -> u64) -> Result<EntryId, Error> {
        let (entry, payload) = entry.without_payload();
        let place = self
            .store
            .insert(entry.record(&self.fold(entry.key())), payload, weigh)?;
        Ok(self.store.dictionary().id(place))
    }

    /// Takes an entry out, forgets what was learned about it, and returns its payload.
    ///
    /// Takes amortised O(len(key) log n) time.
    pub fn remove(&mut self, id: EntryId) -> Option<T> {
        self.store.remove(self.store.dictionary().place(id)?)
    }

    /// Sets an entry's weight, and returns the one that it had.
    ///
    /// Takes as long as [`Self::insert`].
    pub fn set_weight(&mut self, id: EntryId, weight: u64) -> Option<u64> {
        self.store
            .set_weight(self.store.dictionary().place(id)?, weight)
    }

    /// Returns the payload of an entry that is not hidden, to change it.
    pub fn payload_mut(&mut self, id: EntryId) -> Option<&mut T> {
        Some(self.store.payload_mut(self.store.listed(id)?))
    }
}

/// Recording uses. Each of these takes O(len(key)) time for each key, and O(log n) more for each
/// prefix of one that has a deep-rank index.
impl<T> Ranker<T> {
    /// Records a use of the completion of `prefix` at `rank`, or of the last if there are no more
    /// than `rank`, and returns it. Returns `None` if there is no completion at all.
    ///
    /// The rank is among [`Self::completions`]. For what [`Self::search`] or typos found, or a rank
    /// that must be exact, pass its id to [`Self::record_use`].
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// assert_eq!(ranker.pick("t", 99).map(|c| (c.text(), c.uses())), Some(("time", 1)));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    #[inline]
    pub fn pick(&mut self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        let place = self.place_at(prefix, |count| rank.min(count.saturating_sub(1)))?;
        // The caller will read the text. Asking for it now hides that wait behind the update.
        self.store
            .dictionary()
            .segment(place)
            .fetch([place.entry].into_iter());
        self.store.record_use(place, None);
        Some(self.at(place))
    }

    /// Adds one to an entry's uses, up to `u64::MAX`, and returns how many it has then. With a
    /// half-life, the use counts at the latest time known.
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let time = ranker.find("time", "time").expect("it is there").id();
    /// assert_eq!((ranker.record_use(time), ranker.rank_of("", time)), (Some(1), Some(0)));
    /// assert_eq!((ranker.undo_use(time), ranker.rank_of("", time)), (Some(0), Some(2)));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    #[inline]
    pub fn record_use(&mut self, id: EntryId) -> Option<u64> {
        let place = self.store.listed(id)?;
        Some(self.store.record_use(place, None))
    }

    /// As [`Self::record_use`], at a time in the unit of the [half-life](Builder::half_life).
    pub fn record_use_at(&mut self, id: EntryId, time: u64) -> Option<u64> {
        let place = self.store.listed(id)?;
        Some(self.store.record_use(place, Some(time)))
    }

    /// Takes one from an entry's uses, down to 0, and returns how many it has then. A faded sum is
    /// scaled in proportion, here and in the next two.
    pub fn undo_use(&mut self, id: EntryId) -> Option<u64> {
        let place = self.store.listed(id)?;
        let fewer = self.at(place).uses().saturating_sub(1);
        self.store.set_uses(place, fewer);
        Some(fewer)
    }

    /// Sets an entry's uses, and returns those that it had.
    pub fn set_uses(&mut self, id: EntryId, uses: u64) -> Option<u64> {
        let place = self.store.listed(id)?;
        let old = self.at(place).uses();
        self.store.set_uses(place, uses);
        Some(old)
    }

    /// Halves all uses, rounding down. That includes the uses kept for hidden and absent entries.
    ///
    /// Takes as long as [`Self::set_uses`] for each entry that has uses.
    pub fn halve_uses(&mut self) {
        self.store.halve_uses();
    }
}

/// Learning other than uses, and moving what was learned from one ranker to another.
impl<T> Ranker<T> {
    /// Adds an entry of the user's own, brings its text back if it was hidden, and returns its id.
    /// An entry that is there already stays as it is, but will outlast an edition that drops it.
    /// [`Learned`] does not keep its aliases, tags or payload.
    ///
    /// Takes as long as [`Self::insert`].
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// ranker.add("tiller")?;
    /// ranker.insert("timber")?;
    /// assert!(ranker.learned().added.keys().map(|(_key, text)| text).eq(["tiller"]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the ranker would be past its limits.
    pub fn add<'a>(&mut self, entry: impl Into<Entry<'a, T>>) -> Result<EntryId, Error> {
        let (entry, payload) = entry.into().without_payload();
        let place = self
            .store
            .add(entry.record(&self.fold(entry.key())), || payload)?;
        self.unhide(entry.text());
        Ok(self.store.dictionary().id(place))
    }

    /// Hides a text under every key and id, in this edition of the dictionary and in later ones.
    /// Returns how many entries that hid. They keep their ids, weights, uses and payloads.
    ///
    /// Takes as long as [`Self::entries_with_text`], and as [`Self::set_uses`] for each.
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// assert_eq!((ranker.hide("tide"), ranker.count("ti")), (1, 1));
    /// assert_eq!((ranker.unhide("tide"), ranker.count("ti")), (1, 2));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn hide(&mut self, text: &str) -> usize {
        self.store.set_hidden(text, true)
    }

    /// Brings a hidden text back, and returns how many entries have it.
    ///
    /// Takes as long as [`Self::hide`].
    pub fn unhide(&mut self, text: &str) -> usize {
        self.store.set_hidden(text, false)
    }

    /// Returns whether a text is hidden, whether or not an entry has it.
    pub fn is_hidden(&self, text: &str) -> bool {
        self.store.is_hidden(text)
    }

    /// Returns a copy of all that was learned, about absent entries too.
    pub fn learned(&self) -> Learned {
        Learned::new(self.store.lessons())
    }

    /// Replaces all that was learned by `learned`. Added entries get the default payload.
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// ranker.pick("time", 0);
    /// let mut next_edition = prefix_ranker::Ranker::new([("tin", 8), ("time", 3)])?;
    /// next_edition.set_learned(&ranker.learned())?;
    /// assert_eq!(next_edition.completion("", 0).map(|c| c.text()), Some("time"));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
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
        payload: impl FnMut(&str, &str) -> T,
    ) -> Result<(), Error> {
        self.store.set_lessons(learned.lessons(), payload)
    }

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
