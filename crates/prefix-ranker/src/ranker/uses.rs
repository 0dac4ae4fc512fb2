//! The calls that record uses.

use super::Ranker;
use crate::matching::Merge;
use crate::{Completion, EntryId};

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
        let completions = Merge::of_prefix(self.parts(), self.fold(prefix).as_bytes());
        let last_rank = completions.len().checked_sub(1)?;
        let place = completions.into_nth(self.parts(), rank.min(last_rank))?;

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

    /// As [`Self::record_use`], at a time in the unit of the [half-life](crate::Builder::half_life).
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
