//! The n-grams of one order, in a hash table with linear probing.
//!
//! A table is a slice of entries, cut into *buckets* of one cache line. An n-gram lies in the first
//! slot that was free, counting from the start of the bucket that its hash names. Nothing is ever
//! removed, so a bucket fills from the front, and a search can end at one whose last slot is empty.

use std::cell::Cell;
use std::hint::select_unpredictable;

use super::entry::{Entry, Location, NO_SLOT, hash_after, key};
use crate::lm::ngram::BackoffWeight;
use crate::machine::{Staged, prefetch};
use crate::memory::Purpose;
use crate::store::Aligned;
use crate::{Error, MAX_ROWS};

/// The number of slots in a bucket. Files depend on it.
const BUCKET_LEN: usize = 4;

/// A table that so many n-grams will fill to two thirds. At least one slot stays empty.
pub(crate) fn empty_table(ngram_count: usize) -> Result<Aligned<Entry>, Error> {
    let ngrams = ngram_count as u64;
    let slots = ngrams * 3 / 2 + 1;
    if slots > MAX_ROWS {
        return Err(Error::TooManyNgrams { ngrams });
    }
    let whole_buckets = (slots as usize).next_multiple_of(BUCKET_LEN);
    Ok(Aligned::zeroed(whole_buckets, Purpose::Ngrams)?)
}

/// Whether some bucket has room. If none has, each search that fails reads the whole table.
pub(crate) fn has_room(table: &[Entry]) -> bool {
    let (buckets, _) = table.as_chunks::<BUCKET_LEN>();
    buckets
        .iter()
        .any(|bucket| bucket[BUCKET_LEN - 1].is_empty())
}

/// The entry at a slot, or [`Entry::ABSENT`] if the table has no such slot.
#[inline(always)]
pub(super) fn entry_at(table: &[Entry], slot: u32) -> &Entry {
    table.get(slot as usize).unwrap_or(&Entry::ABSENT)
}

/// The bucket at which the search for a hash begins, in a table of so many slots.
#[inline]
fn home_bucket(slot_count: usize, hash: u32) -> usize {
    // This scales the hash from 0..2^32 down to the buckets, without a division.
    let bucket_count = (slot_count / BUCKET_LEN) as u64;
    ((u64::from(hash) * bucket_count) >> 32) as usize
}

/// The index after `index`, among `len` that form a ring.
#[inline(always)]
fn next_in_ring(index: usize, len: usize) -> usize {
    if index + 1 == len { 0 } else { index + 1 }
}

/// Prefetches the bucket of a hash. A third of all searches go on to the next, so it fetches that
/// too.
#[inline]
pub(super) fn prefetch_buckets<T>(table: &[T], hash: u32) {
    let first_slot = home_bucket(table.len(), hash) * BUCKET_LEN;
    prefetch(table, first_slot);
    prefetch(table, first_slot + BUCKET_LEN);
}

/// Looks for the n-gram that is `context` and then `word`. The result has the n-gram's hash even if
/// it was not found.
#[inline(always)]
pub(super) fn find(table: &[Entry], context: Location, word: u32) -> Location {
    let hash = hash_after(context.hash, word);
    let slot = find_slot(table, hash, key(context.slot, word));
    Location { slot, hash }
}

#[inline(always)]
fn find_slot(table: &[Entry], hash: u32, key: u64) -> u32 {
    let (buckets, _) = table.as_chunks::<BUCKET_LEN>();
    let mut bucket_index = home_bucket(table.len(), hash);
    // The search may go on to the next bucket, which then arrives together with the first.
    prefetch(table, bucket_index * BUCKET_LEN + BUCKET_LEN);

    // A file may lose its empty slots after it was opened, so the search goes round at most once.
    for _ in 0..buckets.len() {
        let bucket = &buckets[bucket_index];
        let slot = find_in_bucket(bucket, (bucket_index * BUCKET_LEN) as u32, key);
        let has_room = bucket[BUCKET_LEN - 1].is_empty();
        // `||` would branch on whether the key was found, which is hard to predict. That the search
        // ends, for one reason or the other, is easier.
        if (slot != NO_SLOT) | has_room {
            return slot;
        }
        bucket_index = next_in_ring(bucket_index, buckets.len());
    }
    NO_SLOT
}

/// The slot of the bucket that has this key, or [`NO_SLOT`]. It compares all keys, because a branch
/// to stop at the right one would often be mispredicted.
#[inline(always)]
fn find_in_bucket(bucket: &[Entry; BUCKET_LEN], first_slot: u32, key: u64) -> u32 {
    let mut found = NO_SLOT;
    for (entry, slot) in bucket.iter().zip(first_slot..) {
        found = select_unpredictable(entry.key() == key, slot, found);
    }
    found
}

/// An n-gram of two words or more, on its way into a table.
pub(crate) struct NewNgram {
    /// What the caller knows it by. It is not stored.
    pub(crate) number: usize,
    pub(crate) context: Location,
    pub(crate) word: u32,
    pub(crate) log10_probability: f32,
    pub(crate) backoff: BackoffWeight,
}

impl NewNgram {
    #[inline]
    fn hash(&self) -> u32 {
        hash_after(self.context.hash, self.word)
    }
}

/// Inserts n-grams into a table from [`empty_table`]. Their slots depend on the order they come in.
pub(crate) struct Filler<'t> {
    /// These are cells so that [`Self::prefetching`] can borrow the table while it is written to.
    slots: &'t [Cell<Entry>],
}

impl<'t> Filler<'t> {
    pub(crate) fn new(table: &'t mut [Entry]) -> Self {
        Self {
            slots: Cell::from_mut(table).as_slice_of_cells(),
        }
    }

    /// Gives the same n-grams, each some time after its bucket was prefetched.
    #[inline]
    pub(crate) fn prefetching(
        &self,
        ngrams: impl Iterator<Item = NewNgram>,
    ) -> impl Iterator<Item = NewNgram> {
        ngrams
            .inspect(|ngram| prefetch_buckets(self.slots, ngram.hash()))
            .ahead()
    }

    /// Returns where the n-gram went, or `None` if it is in the table already.
    #[inline]
    pub(crate) fn insert(&self, ngram: &NewNgram) -> Option<Location> {
        let entry = Entry {
            word: ngram.word,
            context_slot: ngram.context.slot,
            log10_probability: ngram.log10_probability,
            backoff: ngram.backoff,
        };
        let hash = ngram.hash();

        let mut slot = home_bucket(self.slots.len(), hash) * BUCKET_LEN;
        while !self.slots[slot].get().is_empty() {
            if self.slots[slot].get().key() == entry.key() {
                return None;
            }
            slot = next_in_ring(slot, self.slots.len());
        }

        self.slots[slot].set(entry);
        Some(Location {
            slot: slot as u32,
            hash,
        })
    }
}
