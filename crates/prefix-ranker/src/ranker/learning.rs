//! The calls that add, hide and pin, and those that copy what was learned.

use super::Ranker;
use crate::segment::{Name, as_text};
use crate::{Completion, Entry, EntryId, Error, Learned, Lesson, Mark};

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
}
