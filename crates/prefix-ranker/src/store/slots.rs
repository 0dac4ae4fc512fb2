//! Ids that stay good while entries move between parts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::EntryId;
use crate::ranking::Paged;

/// Where an entry is, until the next change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) part: u32,
    pub(crate) entry: u32,
}

/// Each entry has a slot. The entries that a ranker begins with are in the slots of their numbers,
/// and take no memory here until they move.
#[derive(Clone, Debug)]
pub(super) struct Slots<T> {
    first_stamp: u64,
    /// 0 for the first stamp.
    stamps: Paged<u64, 512>,
    /// By XOR, how each entry's place differs from the first that its slot had.
    moves: Paged<[u32; 2], 512>,
    payloads: Vec<Option<T>>,
    vacant: Vec<u32>,
}

/// No two entries of a slot ever have the same, not even in clones that went separate ways.
fn new_stamp() -> u64 {
    static STAMPS: AtomicU64 = AtomicU64::new(1);
    STAMPS.fetch_add(1, Relaxed)
}

impl<T> Slots<T> {
    pub(super) fn new(payloads: Vec<Option<T>>) -> Self {
        Self {
            first_stamp: new_stamp(),
            stamps: Paged::new(0),
            moves: Paged::new(0),
            payloads,
            vacant: Vec::new(),
        }
    }

    /// The number that are occupied.
    pub(super) fn len(&self) -> usize {
        self.payloads.len() - self.vacant.len()
    }

    pub(super) fn occupy(&mut self, payload: T) -> u32 {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.payloads.push(None);
            self.payloads.len() as u32 - 1
        });
        (
            self.payloads[slot as usize],
            *self.stamps.get_mut(slot as usize),
        ) = (Some(payload), new_stamp());
        slot
    }

    pub(super) fn vacate(&mut self, slot: u32) -> Option<T> {
        self.vacant.push(slot);
        self.payloads[slot as usize].take()
    }

    #[inline]
    pub(super) fn id(&self, slot: u32) -> EntryId {
        let stamp = self
            .stamps
            .get(slot as usize)
            .copied()
            .filter(|&stamp| stamp != 0);
        EntryId {
            stamp: stamp.unwrap_or(self.first_stamp),
            slot,
        }
    }

    /// Where the entry is, unless it is removed.
    #[inline]
    pub(super) fn find(&self, id: EntryId) -> Option<Place> {
        self.payloads.get(id.slot as usize)?.as_ref()?;
        let [part, entry] = self
            .moves
            .get(id.slot as usize)
            .copied()
            .unwrap_or_default();
        (self.id(id.slot) == id).then_some(Place {
            part,
            entry: entry ^ id.slot,
        })
    }

    #[inline]
    pub(super) fn set_place(&mut self, slot: u32, Place { part, entry }: Place) {
        *self.moves.get_mut(slot as usize) = [part, entry ^ slot];
    }

    #[inline]
    pub(super) fn payload(&self, slot: u32) -> Option<&T> {
        self.payloads[slot as usize].as_ref()
    }

    pub(super) fn payload_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.payloads[slot as usize].as_mut()
    }

    pub(super) fn memory_usage(&self) -> usize {
        let own = self.payloads.capacity() * size_of::<Option<T>>() + 4 * self.vacant.capacity();
        own + self.stamps.memory_usage() + self.moves.memory_usage()
    }
}

#[test]
fn the_pages_of_stamps_count_as_memory() {
    let mut slots = Slots::new(vec![Some(0u64); 10_000]);
    let fresh = slots.memory_usage();
    *slots.stamps.get_mut(0) = 1;
    assert!(slots.memory_usage() >= fresh + 512 * size_of::<u64>());
}
