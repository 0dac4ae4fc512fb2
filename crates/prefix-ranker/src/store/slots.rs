//! Ids that stay good while entries move between tiers.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

/// Names an entry of the ranker that gave it, and of the clones made of that ranker since.
///
/// It stays good across all changes until the entry is removed, and never names another entry
/// afterwards. Another ranker finds nothing under it, so store the key and text instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId {
    ranker: u32,
    slot: u32,
    generation: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Slots<T> {
    ranker: u32,
    slots: Vec<Option<Slot<T>>>,
    /// How often each slot was vacated. Slots past its end never were.
    generations: Vec<u32>,
    vacant: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Slot<T> {
    /// One more than its place in the tiers. Without a payload, the niche makes a slot four bytes.
    place: NonZeroU32,
    payload: T,
}

const UNPLACED: NonZeroU32 = NonZeroU32::MAX;

impl<T> Default for Slots<T> {
    fn default() -> Self {
        static RANKERS: AtomicU32 = AtomicU32::new(0);
        Self {
            ranker: RANKERS.fetch_add(1, Ordering::Relaxed),
            slots: Vec::new(),
            generations: Vec::new(),
            vacant: Vec::new(),
        }
    }
}

impl<T> Slots<T> {
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.slots.reserve_exact(slots);
    }

    pub(crate) fn occupy(&mut self, payload: T) -> u32 {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(Slot { place: UNPLACED, payload });
        slot
    }

    pub(crate) fn vacate(&mut self, slot: u32) -> Option<T> {
        let index = slot as usize;
        self.generations.resize(self.generations.len().max(index + 1), 0);
        self.generations[index] += 1;
        if self.generations[index] < u32::MAX {
            self.vacant.push(slot);
        }
        self.slots[index].take().map(|slot| slot.payload)
    }

    #[inline]
    pub(crate) fn id(&self, slot: u32) -> EntryId {
        EntryId {
            ranker: self.ranker,
            slot,
            generation: self.generations.get(slot as usize).copied().unwrap_or(0),
        }
    }

    /// Where the entry is in the tiers, unless it is removed or hidden.
    #[inline]
    pub(crate) fn place(&self, id: EntryId) -> Option<u32> {
        let place = self.slots.get(id.slot as usize)?.as_ref()?.place;
        (place != UNPLACED && self.id(id.slot) == id).then(|| place.get() - 1)
    }

    pub(crate) fn set_place(&mut self, slot: u32, place: Option<u32>) {
        self.occupied(slot).place = place.map_or(UNPLACED, |at| NonZeroU32::MIN.saturating_add(at));
    }

    pub(crate) fn payload(&self, slot: u32) -> &T {
        &self.slots[slot as usize].as_ref().expect("an entry keeps its slot").payload
    }

    pub(crate) fn payload_mut(&mut self, slot: u32) -> &mut T {
        &mut self.occupied(slot).payload
    }

    fn occupied(&mut self, slot: u32) -> &mut Slot<T> {
        self.slots[slot as usize].as_mut().expect("an entry keeps its slot")
    }
}
