//! The calls that change the dictionary.

use super::Ranker;
use crate::store::OnRepeat;
use crate::{Entry, EntryId, Error};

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
    /// its pins. If it was hidden, its new text is, unless another entry has that. If no entry has
    /// the id, it is inserted. If several have it, they become one.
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
