//! Changes to the dictionary and to uses.

use crate::learned::Hidden;
use crate::ranking::Row;
use crate::{Completion, Entry, EntryId, Error, Ranker};

/// Changing the dictionary, hidden entries included. These changes are not learned, as those of
/// [`Self::add`] and [`Self::hide`] are.
impl<T> Ranker<T> {
    /// Puts an entry into the dictionary, and returns its id. If it is there already, the weights
    /// add up and the payload is replaced. If its text is hidden, so is the entry.
    ///
    /// Takes amortised O(len(key) log² n) time.
    ///
    /// # Errors
    ///
    /// If the ranker would be past its limits.
    pub fn insert<'a>(&mut self, entry: impl Into<Entry<'a, T>>) -> Result<EntryId, Error> {
        let entry = entry.into();
        let (key, text, given) = (entry.key(), &*entry.text, entry.weight);
        // The weight that an entry was added with yields to the dictionary's.
        let was_only_added = self.lessons.move_to_dictionary(key, text);
        let combined = |old: u64| if was_only_added { given } else { old.saturating_add(given) };

        let slot = if let Some(hidden) = self.lessons.hidden_entry(key, text) {
            hidden.weight = combined(hidden.weight);
            hidden.slot
        } else if let Some(place) = self.place_named(key, text) {
            let Row { weight, slot, .. } = self.tiers.row(place);
            self.set_weight(self.slots.id(slot), combined(weight));
            slot
        } else {
            return self.insert_new(entry);
        };
        *self.slots.payload_mut(slot) = entry.payload;
        Ok(self.slots.id(slot))
    }

    pub(crate) fn insert_new(&mut self, entry: Entry<T>) -> Result<EntryId, Error> {
        let (entry, payload) = entry.without_payload();
        let folded = self.folding.apply(entry.key());
        let row = entry.row(&folded);
        self.load.add(&row)?;
        let slot = self.slots.occupy(payload);
        if let Some(hidden) = self.lessons.hidden.get_mut(row.text) {
            hidden.insert(row.key.to_owned(), Hidden { weight: row.weight, slot });
        } else {
            let uses = self.lessons.wake(row.key, row.text);
            self.tiers.insert(Row { slot, uses, ..row }, &mut self.slots);
        }
        Ok(self.slots.id(slot))
    }

    /// Takes an entry out, forgets what was learned about it, and returns its payload.
    ///
    /// Takes amortised O(len(key) log n) time.
    pub fn remove(&mut self, id: EntryId) -> Option<T> {
        let Some(place) = self.place_of(id) else { return self.remove_hidden(id) };
        let row = self.tiers.row(place);
        let slot = row.slot;
        self.load.subtract(&row);
        self.lessons.forget(row.key, row.text);
        self.tiers.remove(place, &mut self.slots);
        self.slots.vacate(slot)
    }

    fn remove_hidden(&mut self, id: EntryId) -> Option<T> {
        let (key, text) = self.lessons.hidden_name(|slot| self.slots.id(slot) == id)?;
        let hidden = self.lessons.hidden.get_mut(&text)?.remove(&key)?;
        self.load.subtract(&Entry::new(&text).with_key(&key).row(&self.folding.apply(&key)));
        self.lessons.forget(&key, &text);
        self.slots.vacate(hidden.slot)
    }

    /// Sets an entry's weight, and returns the one that it had.
    ///
    /// Takes as long as [`Self::insert`].
    pub fn set_weight(&mut self, id: EntryId, weight: u64) -> Option<u64> {
        let Some(place) = self.place_of(id) else {
            let (key, text) = self.lessons.hidden_name(|slot| self.slots.id(slot) == id)?;
            return Some(std::mem::replace(
                &mut self.lessons.hidden_entry(&key, &text)?.weight,
                weight,
            ));
        };
        let Row { weight: old, uses, .. } = self.tiers.row(place);
        if weight != old {
            self.tiers.reinsert(place, weight, uses, &mut self.slots);
        }
        Some(old)
    }

    /// Returns the payload of an entry that is not hidden, to change it.
    pub fn payload_mut(&mut self, id: EntryId) -> Option<&mut T> {
        let place = self.place_of(id)?;
        Some(self.slots.payload_mut(self.tiers[place.tier].slot(place.position)))
    }
}

/// Recording uses. Each of these takes O(len(key)) time, and O(log n) more for each prefix of the
/// key that has a deep-rank index.
impl<T> Ranker<T> {
    /// Records a use of the completion of `prefix` at `rank`, or of the last if there are no more
    /// than `rank`, and returns it. Returns `None` if there is no completion at all.
    ///
    /// For a completion that was found with typos, or a rank that must be exact, use
    /// [`Self::record_use`].
    #[inline]
    pub fn pick(&mut self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        let place = self.place_at(prefix, |count| rank.min(count.saturating_sub(1)))?;
        let uses = self.at(place).uses().saturating_add(1);
        // The caller will read the text. Asking for it now hides that wait behind the update.
        std::hint::black_box(self.tiers[place.tier].rows().folded(place.position).first().copied());
        let place = self.tiers.set_uses(place, uses, &mut self.slots);
        Some(self.at(place))
    }

    /// Adds one to an entry's uses, up to `u64::MAX`, and returns how many it has then.
    #[inline]
    pub fn record_use(&mut self, id: EntryId) -> Option<u64> {
        self.change_uses(id, |uses| uses.saturating_add(1))
    }

    /// Takes one from an entry's uses, down to 0, and returns how many it has then.
    pub fn undo_use(&mut self, id: EntryId) -> Option<u64> {
        self.change_uses(id, |uses| uses.saturating_sub(1))
    }

    /// Sets an entry's uses, and returns those that it had.
    pub fn set_uses(&mut self, id: EntryId, uses: u64) -> Option<u64> {
        let old = self.get(id)?.uses();
        self.change_uses(id, |_| uses).map(|_| old)
    }

    /// Halves all uses, rounding down, so that old habits fade. That includes the uses kept for
    /// hidden and absent entries.
    ///
    /// Takes as long as [`Self::set_uses`] for each entry that has uses.
    pub fn halve_uses(&mut self) {
        for id in self.used().map(|entry| entry.id()).collect::<Vec<_>>() {
            self.change_uses(id, |uses| uses / 2);
        }
        self.lessons.dormant.retain(|_, uses| {
            *uses /= 2;
            *uses > 0
        });
    }

    #[inline]
    fn change_uses(&mut self, id: EntryId, change: impl FnOnce(u64) -> u64) -> Option<u64> {
        let place = self.place_of(id)?;
        let uses = change(self.at(place).uses());
        self.tiers.set_uses(place, uses, &mut self.slots);
        Some(uses)
    }
}
