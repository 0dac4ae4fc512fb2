//! Ids that stay good while entries move between parts.
//!
//! Each entry has a *slot*, a number that it keeps until it is removed. The segment stores it with
//! the entry, and the slot knows the entry's place and payload. A slot is used again after a removal,
//! so an id is a slot with a *stamp*, which tells the entries of that slot apart.
//!
//! The entries that a ranker begins with have their own numbers as slots, and share one stamp. Both
//! are stored as zeros, so they take no memory until they change.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::EntryId;
use crate::ranking::Paged;

/// Where an entry is, until the next insert or removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// The index of its part in the stack.
    pub(crate) part: u32,
    /// Its number in that part's segment.
    pub(crate) entry: u32,
}

impl Place {
    #[inline]
    pub(crate) fn new(part: u32, entry: u32) -> Self {
        Self { part, entry }
    }
}

/// The place of the entry in each slot.
#[derive(Clone, Debug)]
pub(super) struct Places(Paged<StoredPlace, 512>);

/// A place in a form that is all zeros for an entry of part 0 whose number is its slot.
#[derive(Clone, Copy, Debug, Default)]
struct StoredPlace {
    part: u32,
    entry_xor_slot: u32,
}

impl Places {
    #[inline]
    fn get(&self, slot: u32) -> Place {
        let stored = self.0.get(slot as usize).copied().unwrap_or_default();
        Place::new(stored.part, stored.entry_xor_slot ^ slot)
    }

    #[inline]
    pub(super) fn set(&mut self, slot: u32, place: Place) {
        *self.0.get_mut(slot as usize) = StoredPlace {
            part: place.part,
            entry_xor_slot: place.entry ^ slot,
        };
    }
}

#[derive(Clone, Debug)]
pub(super) struct Slots<T> {
    /// The stamp of all the entries that the ranker began with.
    first_stamp: u64,
    /// The stamp of each slot's entry, with 0 in place of `first_stamp`.
    stamps: Paged<u64, 512>,
    places: Places,
    /// The payload of each slot's entry, or `None` if the slot is vacant.
    payloads: Vec<Option<T>>,
    vacant: Vec<u32>,
}

/// Returns a number above 0 that it has never returned. The counter is shared by the whole process,
/// so that not even clones that went separate ways give two entries the same id.
pub(super) fn new_stamp() -> u64 {
    static NEXT_STAMP: AtomicU64 = AtomicU64::new(1);
    NEXT_STAMP.fetch_add(1, Ordering::Relaxed)
}

impl<T> Slots<T> {
    /// Makes the slots of a first segment, which has a payload for each of its entries.
    pub(super) fn new(payloads: Vec<Option<T>>) -> Self {
        Self {
            first_stamp: new_stamp(),
            stamps: Paged::new(0),
            places: Places(Paged::new(0)),
            payloads,
            vacant: Vec::new(),
        }
    }

    /// Returns how many are occupied.
    pub(super) fn len(&self) -> usize {
        self.payloads.len() - self.vacant.len()
    }

    /// Returns a slot for a new entry. Its place has yet to be set.
    pub(super) fn occupy(&mut self, payload: T) -> u32 {
        let slot = match self.vacant.pop() {
            Some(slot) => slot,
            None => {
                self.payloads.push(None);
                self.payloads.len() as u32 - 1
            }
        };
        self.payloads[slot as usize] = Some(payload);
        *self.stamps.get_mut(slot as usize) = new_stamp();
        slot
    }

    /// Frees a slot, and returns its payload.
    pub(super) fn vacate(&mut self, slot: u32) -> Option<T> {
        self.vacant.push(slot);
        self.payloads[slot as usize].take()
    }

    #[inline]
    pub(super) fn id(&self, slot: u32) -> EntryId {
        let stamp = match self.stamps.get(slot as usize) {
            None | Some(0) => self.first_stamp,
            Some(&stamp) => stamp,
        };
        EntryId { stamp, slot }
    }

    /// Returns where an entry is, unless it is removed or belongs to another ranker.
    #[inline]
    pub(super) fn place(&self, id: EntryId) -> Option<Place> {
        let is_occupied = self.payloads.get(id.slot as usize)?.is_some();
        if !is_occupied || self.id(id.slot) != id {
            return None;
        }
        Some(self.places.get(id.slot))
    }

    #[inline]
    pub(super) fn place_of_slot(&self, slot: u32) -> Place {
        self.places.get(slot)
    }

    pub(super) fn places_mut(&mut self) -> &mut Places {
        &mut self.places
    }

    #[inline]
    pub(super) fn payload(&self, slot: u32) -> Option<&T> {
        self.payloads[slot as usize].as_ref()
    }

    pub(super) fn payload_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.payloads[slot as usize].as_mut()
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.payloads.capacity() * size_of::<Option<T>>()
            + self.vacant.capacity() * size_of::<u32>()
            + self.stamps.memory_usage()
            + self.places.0.memory_usage()
    }
}

#[cfg(test)]
mod tests {
    use super::Slots;

    #[test]
    fn the_pages_of_stamps_count_as_memory() {
        let mut slots = Slots::new(vec![Some(0_u64); 10_000]);
        let fresh = slots.memory_usage();
        *slots.stamps.get_mut(0) = 1;
        assert!(slots.memory_usage() >= fresh + 512 * size_of::<u64>());
    }
}
