//! The ranker. It folds what it is given, turns ids into places and back, and leaves the work to the
//! layers: `matching` answers queries, and `store` makes changes.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use crate::matching::{Merge, rank_of};
use crate::ranking::Part;
use crate::segment::{Name, as_text};
use crate::store::{OnRepeat, Place, Store};
use crate::{
    Builder, Completion, Completions, Entry, EntryId, Error, Learned, Lesson, Mark, Matches, Query,
    Relevance, index,
};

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

    pub(crate) fn from_store(store: Store<T>) -> Self {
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

    /// Sets the factors of the order of [`Self::search`]. They are not stored in an index.
    pub fn set_relevance(&mut self, relevance: Relevance) {
        self.store.set_relevance(relevance);
    }

    /// Returns the completion of `prefix` at `rank`, or `None` if it has no more than `rank`.
    ///
    /// Takes O(len(prefix) + log n) time, but see [`Self::prepare`] for the first rank past 100.
    pub fn completion(&self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        self.completions(prefix).nth(rank)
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
    /// After many inserts or removals, call it again.
    ///
    /// Takes a pass over the keys.
    pub fn prepare_typos(&self) {
        for part in self.parts() {
            part.segment().letter_trie();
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
}

/// Changing the dictionary, hidden entries included. These changes are not learned, as those of
/// [`Self::add`] and [`Self::hide`] are.
impl<T> Ranker<T> {
    /// Puts an entry into the dictionary, and returns its id. If it is there already, the weights
    /// add up, the aliases and tags are joined, and the payload is replaced. If its text is hidden,
    /// so is the entry.
    ///
    /// Takes amortised O(len(key) log n) time for each key that the entry has then.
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
    /// If the ranker would be past its limits, or this would add aliases or tags to an entry that
    /// has 2,000 already, or 20,000 pairs of an alias and a tag.
    pub fn insert<'a>(&mut self, entry: impl Into<Entry<'a, T>>) -> Result<EntryId, Error> {
        self.put(entry.into(), OnRepeat::AddWeights)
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
        self.put(entry.into(), OnRepeat::ReplaceWeight)
    }

    fn put(&mut self, entry: Entry<T>, on_repeat: OnRepeat) -> Result<EntryId, Error> {
        let Entry { fields, payload } = entry;
        let folded_key = self.fold(fields.key());
        let place = self
            .store
            .insert(fields.record(&folded_key), payload, on_repeat)?;
        Ok(self.store.dictionary().id(place))
    }

    /// Puts an entry in the place of the one with this external id, which it is given. Its key, text,
    /// weight, aliases, tags and payload are the new ones. It keeps its [`EntryId`], its uses and
    /// its pins, and if it was hidden, its new text is. If no entry has the id, it is inserted. If
    /// several have it, they become one.
    ///
    /// Takes as long as [`Self::find_by_id`], [`Self::remove`] and [`Self::insert`].
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let mut ranker = Ranker::new([Entry::new("Bombay").with_external_id("17")])?;
    /// ranker.pick("Bom", 0);
    /// ranker.replace_by_id("17", Entry::new("Mumbai").with_alias("Bombay"))?;
    /// assert_eq!(ranker.find_by_id("17").map(|c| (c.text(), c.uses())), Some(("Mumbai", 1)));
    /// assert_eq!((ranker.remove_by_id("17"), ranker.len()), (Some(()), 0));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the ranker would be past its limits. It is then as it was.
    pub fn replace_by_id<'a>(
        &mut self,
        external_id: &str,
        entry: impl Into<Entry<'a, T>>,
    ) -> Result<EntryId, Error> {
        let Entry { fields, payload } = entry.into();
        let folded_key = self.fold(fields.key());
        let mut record = fields.record(&folded_key);
        record.name.external_id = Some(external_id.as_bytes());
        let place = self.store.replace_by_id(external_id, record, payload)?;
        Ok(self.store.dictionary().id(place))
    }

    /// As [`Self::remove`], for every entry with this external id. Of several payloads, it returns
    /// that of the heaviest entry.
    pub fn remove_by_id(&mut self, external_id: &str) -> Option<T> {
        self.store.remove_by_id(external_id)
    }

    /// Takes an entry out, forgets what was learned about it, and returns its payload.
    ///
    /// Takes amortised O(len(key) log n) time, and a pass over the pins.
    pub fn remove(&mut self, id: EntryId) -> Option<T> {
        let place = self.store.dictionary().place(id)?;
        self.store.remove(place)
    }

    /// Sets an entry's weight, and returns the one that it had. For an entry that is there only
    /// through [`Self::add`], the weight is learned.
    ///
    /// Takes as long as [`Self::insert`].
    pub fn set_weight(&mut self, id: EntryId, weight: u64) -> Option<u64> {
        let place = self.store.dictionary().place(id)?;
        self.store.set_weight(place, weight)
    }

    /// Returns the payload of an entry that is not hidden, to change it.
    pub fn payload_mut(&mut self, id: EntryId) -> Option<&mut T> {
        let place = self.store.listed_place(id)?;
        Some(self.store.payload_mut(place))
    }
}

/// Recording uses. Each of these takes O(len(key)) time for each key, and O(log n) more for each
/// prefix of one that has a deep-rank index.
impl<T> Ranker<T> {
    /// Records a use of the completion of `prefix` at `rank`, or of the last if there are no more
    /// than `rank`, and returns it. Returns `None` if there is no completion at all.
    ///
    /// The rank is among [`Self::completions`]. For what [`Self::search`] found, or a rank
    /// that must be exact, pass its id to [`Self::record_use`].
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// assert_eq!(ranker.pick("t", 99).map(|c| (c.text(), c.uses())), Some(("time", 1)));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    #[inline]
    pub fn pick(&mut self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        let mut completions = Merge::of_prefix(self.parts(), self.fold(prefix).as_bytes());
        let last_rank = completions.len().checked_sub(1)?;
        let place = completions.nth(self.parts(), rank.min(last_rank))?;

        // The caller will read the text. Fetching it first overlaps that cache miss with the update.
        let segment = self.store.dictionary().segment(place);
        segment.fetch_keys(std::iter::once(place.entry));

        self.store.record_use(place, None);
        Some(Completion::new(&self.store, place))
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
        let place = self.store.listed_place(id)?;
        Some(self.store.record_use(place, None))
    }

    /// As [`Self::record_use`], at a time in the unit of the [half-life](Builder::half_life).
    pub fn record_use_at(&mut self, id: EntryId, time: u64) -> Option<u64> {
        let place = self.store.listed_place(id)?;
        Some(self.store.record_use(place, Some(time)))
    }

    /// Takes back an entry's latest use, if it has any, and returns how many it has then. To undo
    /// several uses that have times, or an earlier one, see [`Self::undo_use_at`].
    pub fn undo_use(&mut self, id: EntryId) -> Option<u64> {
        let place = self.store.listed_place(id)?;
        Some(self.store.undo_use(place, None))
    }

    /// As [`Self::undo_use`], for the use that [`Self::record_use_at`] recorded at `time`. If the
    /// entry's faded sum cannot have held such a use, the sum is scaled in proportion.
    pub fn undo_use_at(&mut self, id: EntryId, time: u64) -> Option<u64> {
        let place = self.store.listed_place(id)?;
        Some(self.store.undo_use(place, Some(time)))
    }

    /// Sets an entry's uses, and returns those that it had. A faded sum is scaled in proportion.
    pub fn set_uses(&mut self, id: EntryId, uses: u64) -> Option<u64> {
        let place = self.store.listed_place(id)?;
        let old = self.store.uses(place);
        self.store.set_uses(place, uses);
        Some(old)
    }

    /// Halves all uses, rounding down, and scales faded sums in proportion. That includes the uses
    /// kept for hidden and absent entries.
    ///
    /// Takes as long as [`Self::set_uses`] for each entry that has uses.
    pub fn halve_uses(&mut self) {
        self.store.halve_uses();
    }

    /// Returns the latest time that any use was given. Once there is one, all uses have times.
    pub fn latest_time(&self) -> Option<u64> {
        self.store.latest_time()
    }
}

/// Learning other than uses, and moving what was learned from one ranker to another.
impl<T> Ranker<T> {
    /// Adds an entry of the user's own, brings its text back if it was hidden, and returns its id.
    /// An entry that the dictionary has stays as it is, but will outlast an edition that drops it.
    /// One that is there only because it was added gains the aliases and tags. All of it is learned
    /// but its payload.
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
    /// As [`Self::insert`].
    pub fn add<'a>(&mut self, entry: impl Into<Entry<'a, T>>) -> Result<EntryId, Error> {
        let Entry { fields, payload } = entry.into();
        let folded_key = self.fold(fields.key());
        let place = self.store.add(fields.record(&folded_key), payload)?;
        self.unhide(fields.text());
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
        self.store.hide(text)
    }

    /// Brings a hidden text back, and returns how many entries have it.
    ///
    /// Takes as long as [`Self::hide`].
    pub fn unhide(&mut self, text: &str) -> usize {
        self.store.unhide(text)
    }

    /// Returns whether a text is hidden, whether or not an entry has it.
    pub fn is_hidden(&self, text: &str) -> bool {
        self.store.hidden_texts().contains(text)
    }

    /// Puts an entry first in [`Self::search`] whenever just this is typed, after folding, in the
    /// place of any that was pinned to it. The entry need not match, but has to pass the filters and
    /// the signal. Returns `false`, and changes nothing, if the entry is hidden or removed.
    ///
    /// ```
    /// let mut ranker = prefix_ranker::Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// ranker.pin("t", ranker.find("time", "time").expect("it is there").id());
    /// assert!(ranker.search("t").map(|c| c.text()).eq(["time", "tea", "tide"]));
    /// assert!(ranker.search("ti").map(|c| c.text()).eq(["tide", "time"]));
    /// assert!(ranker.unpin("t"));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn pin(&mut self, typed: &str, id: EntryId) -> bool {
        let Some(place) = self.store.listed_place(id) else {
            return false;
        };
        self.store.pin(typed, place);
        true
    }

    /// Takes back the pin of what is typed, and returns whether there was one.
    pub fn unpin(&mut self, typed: &str) -> bool {
        self.store.unpin(typed)
    }

    /// Returns the entry that is pinned to what is typed, unless it is hidden or absent.
    pub fn pinned(&self, typed: &str) -> Option<Completion<'_, T>> {
        let place = self.store.pinned_place(&self.fold(typed))?;
        Some(Completion::new(&self.store, place))
    }

    /// Returns a copy of all that was learned, about absent entries too.
    pub fn learned(&self) -> Learned {
        self.lessons().collect()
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
    /// dictionary. `payload` gets the key and text of each added entry that the ranker lacks. If
    /// an entry was renamed there, its uses and pins follow its external id, unless others share it.
    ///
    /// # Errors
    ///
    /// If the added entries take the ranker past its limits. It then holds only a part of `learned`.
    pub fn set_learned_with(
        &mut self,
        learned: &Learned,
        mut payload: impl FnMut(&str, &str) -> T,
    ) -> Result<(), Error> {
        let lessons = learned.lessons().map(Ok::<_, Error>);
        let payload_of = |name: Name| payload(as_text(name.key), as_text(name.text));
        self.store.teach(lessons, payload_of)?;
        self.store.end_journal();
        Ok(())
    }

    /// Returns all that was learned, as [`Learned::lessons`] would, without copying any string.
    pub fn lessons(&self) -> impl Iterator<Item = Lesson<'_>> {
        self.store.lessons()
    }

    /// As [`Self::set_learned`], from lessons as they are read. With [`Self::lessons_since`], it
    /// lets a log or a table keep up by appending.
    ///
    /// ```
    /// use prefix_ranker::{Error, Lesson, Ranker};
    ///
    /// let mut log = vec![Lesson::Hide("tea".into())];
    /// let mut ranker = Ranker::new(["tea", "tide", "time"])?;
    /// let mark = ranker.set_lessons(log.iter().cloned().map(Ok::<_, Error>))?;
    /// ranker.pick("time", 0);
    /// log.extend_from_slice(ranker.lessons_since(mark).expect("a use can be appended"));
    /// assert_eq!(ranker.learned(), log.into_iter().collect());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first error among the lessons, and then nothing has changed, or as
    /// [`Self::set_learned_with`].
    pub fn set_lessons<'l, E: From<Error>>(
        &mut self,
        lessons: impl IntoIterator<Item = Result<Lesson<'l>, E>>,
    ) -> Result<Mark, E>
    where
        T: Default,
    {
        self.store.teach(lessons.into_iter(), |_| T::default())
    }

    /// Returns the lessons to append to those that [`Self::set_lessons`] was given when it returned
    /// `mark`, so that they hold all that is learned now.
    ///
    /// Returns `None` if they have to be replaced by [`Self::lessons`]. That is so after 4,096
    /// changes, after a use was taken back or an entry removed or renamed, and when uses without a
    /// time get one.
    pub fn lessons_since(&self, mark: Mark) -> Option<&[Lesson<'static>]> {
        self.store.lessons_since(mark)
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
