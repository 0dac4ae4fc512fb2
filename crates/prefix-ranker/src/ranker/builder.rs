//! The options that are fixed for a ranker's life, and the ways to make one.

use std::borrow::Cow;
use std::num::NonZeroU64;

use bytes::Bytes;

use super::Ranker;
use crate::folding::Folding;
use crate::segment::KeyRules;
use crate::store::{Dictionary, DictionaryBuilder, Store};
use crate::{Entry, Error, index};

/// Sets how a [`Ranker`] matches and learns, and builds or opens it.
///
/// ```
/// let ranker = prefix_ranker::Ranker::builder().fold_loosely().words().build(["São Tomé"])?;
/// assert_eq!(ranker.count("TOME"), 1);
/// # Ok::<(), prefix_ranker::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    key_rules: KeyRules,
    half_life: Option<u64>,
}

impl Builder {
    /// Matches keys and prefixes after [`fold_loosely`](crate::fold_loosely), which suits a search box.
    #[cfg(feature = "fold")]
    pub fn fold_loosely(mut self) -> Self {
        self.key_rules.folding = Folding::Loose;
        self
    }

    /// Matches keys and prefixes after your own function. It must give the same result each time,
    /// and should fold the start of a key to the start of the folded key.
    ///
    /// ```
    /// use prefix_ranker::Ranker;
    ///
    /// let ranker = Ranker::builder().fold_with(|key| key.replace('-', "").into()).build(["e-mail"])?;
    /// assert_eq!(ranker.count("ema"), 1);
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn fold_with(
        mut self,
        fold: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static,
    ) -> Self {
        self.key_rules.folding = Folding::custom(fold);
        self
    }

    /// Matches a key at the start of any of its words too. Words are parted by white space,
    /// punctuation and emoji, and begin at a capital as in `openFile`. [`Ranker::search`] also takes
    /// several typed words, a key's initials, and words that are glued together or split.
    ///
    /// ```
    /// let ranker = prefix_ranker::Ranker::builder().fold_loosely().words().build(["St. Louis"])?;
    /// assert_eq!((ranker.count("lou"), ranker.search("louis st").count()), (1, 1));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn words(mut self) -> Self {
        self.key_rules.by_words = true;
        self
    }

    /// Ranks by uses that lose half their worth in this time, in any unit, in place of their count.
    /// The ranker reads no clock: pass times to [`Ranker::record_use_at`]. A use with no time counts
    /// at the latest time known, or else at the first that becomes known.
    ///
    /// ```
    /// const WEEK: std::num::NonZeroU64 = std::num::NonZeroU64::new(7).unwrap();
    /// let mut ranker = prefix_ranker::Ranker::builder().half_life(WEEK).build(["new", "old"])?;
    /// for (text, day) in [("old", 1), ("old", 2), ("old", 3), ("new", 30)] {
    ///     ranker.record_use_at(ranker.find(text, text).expect("it is there").id(), day);
    /// }
    /// assert!(ranker.completions("").map(|c| (c.text(), c.uses())).eq([("new", 1), ("old", 3)]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn half_life(mut self, time: NonZeroU64) -> Self {
        self.half_life = Some(time.get());
        self
    }

    /// Builds a ranker with no entries.
    pub fn empty<T>(self) -> Ranker<T> {
        let dictionary = Dictionary::empty(self.key_rules);
        Ranker::from_store(Store::new(dictionary, self.half_life))
    }

    /// Builds a ranker of these entries. Repeated entries add their weights, join their aliases
    /// and tags, and keep the last payload.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// If the entries are past a ranker's limits, or the memory runs out.
    pub fn build<'a, T>(
        self,
        entries: impl IntoIterator<Item = impl Into<Entry<'a, T>>>,
    ) -> Result<Ranker<T>, Error> {
        let mut dictionary = DictionaryBuilder::new(self.key_rules);
        for entry in entries {
            let Entry { fields, payload } = entry.into();
            let folded_key = dictionary.key_rules().fold(fields.key());
            dictionary.push(fields.record(&folded_key), payload)?;
        }
        let store = Store::new(dictionary.finish()?, self.half_life);
        Ok(Ranker::from_store(store))
    }

    /// Opens an index where it lies: in a `Vec`, an `Arc<[u8]>`, or a memory map, which processes
    /// share. The ranker does all that a built one does, and its changes stay in memory.
    ///
    /// The index knows its folding, and whether it matches words. Only your own function has to be
    /// given again. Takes one pass over the bytes, to check them.
    ///
    /// If the index was written with another version of the built-in folding, or of Unicode, or
    /// your function is seen to fold otherwise, its keys are folded again. That takes the time and
    /// memory of [`Self::build`] at each opening, until you write the index again.
    ///
    /// ```
    /// use prefix_ranker::Ranker;
    ///
    /// let mut file = Vec::new();
    /// Ranker::builder().fold_loosely().build(["Zürich"])?.write_to(&mut file)?;
    /// assert_eq!(Ranker::builder().open(file)?.count("zur"), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, from a newer release or no index, or this builder contradicts it.
    pub fn open(self, bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Ranker, Error> {
        self.open_with(bytes, |_, _| Ok(()))
    }

    /// As [`Self::open`]. `payload` makes each entry's payload from the entry's number and the bytes
    /// that [`Ranker::write_with`] stored for it. The numbers belong to that one file: writing a
    /// ranker again may number its entries otherwise.
    ///
    /// # Errors
    ///
    /// As [`Self::open`], or the first that `payload` returns.
    pub fn open_with<T, E: From<Error>>(
        self,
        bytes: impl AsRef<[u8]> + Send + 'static,
        payload: impl FnMut(usize, &[u8]) -> Result<T, E>,
    ) -> Result<Ranker<T>, E> {
        let opened = index::open(Bytes::from_owner(bytes), self.key_rules, payload)?;
        let store = Store::new(opened.dictionary, self.half_life);
        Ok(Ranker::from_store(store).with_note(opened.note))
    }
}
