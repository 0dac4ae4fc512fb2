//! The n-grams of one order, in a hash table whose buckets are cache lines.
//!
//! The hash of its words says where an n-gram is, and its key says exactly which one it is.

use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::MAX_ROWS;
use crate::machine::prefetch;
use crate::store::Aligned;
use crate::vocabulary::PADDING;

/// The place of an n-gram that the model lacks.
pub(crate) const NOWHERE: u32 = u32::MAX;

const BUCKET: usize = 4;

/// Empty if its word is padding.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    pub(crate) word: u32,
    /// 0 for a unigram, whose own place is its word.
    pub(crate) context: u32,
    pub(crate) probability: f32,
    /// Negative zero only if no longer n-gram begins with this one.
    pub(crate) backoff: f32,
}

impl Entry {
    pub(crate) const ABSENT: Self = Self {
        word: PADDING,
        context: 0,
        probability: 0.0,
        backoff: -0.0,
    };

    /// With no back-off weight, it does not matter until [`Self::extend`] is called.
    pub(crate) fn new(context: u32, word: u32, probability: f32, backoff: f32) -> Self {
        Self {
            word,
            context,
            probability,
            backoff: if backoff == 0.0 { -0.0 } else { backoff },
        }
    }

    /// Notes that a longer n-gram begins with this one.
    pub(crate) fn extend(&mut self) {
        self.backoff += 0.0;
    }

    /// Whether it changes the probability of any word after it.
    #[inline]
    pub(crate) fn matters(&self) -> bool {
        self.backoff.to_bits() != (-0f32).to_bits()
    }

    #[inline]
    pub(crate) fn key(&self) -> u64 {
        key(self.context, self.word)
    }
}

#[inline]
pub(crate) fn key(context: u32, word: u32) -> u64 {
    u64::from(context) << 32 | u64::from(word)
}

/// The hash of some words and then `word`. That of none is the model's seed. Files depend on it.
#[inline]
pub(crate) fn hash_after(hash: u32, word: u32) -> u32 {
    let mixed = key(hash, word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
}

/// A table that so many n-grams fill to two thirds.
pub(crate) fn empty_table(ngrams: usize) -> Result<Aligned<Entry>, Error> {
    let slots = ngrams as u64 * 3 / 2 + 1;
    if slots > MAX_ROWS {
        return Err(Error::TooManyNgrams {
            ngrams: ngrams as u64,
        });
    }
    Ok(Aligned::zeroed((slots as usize).next_multiple_of(BUCKET)))
}

#[inline]
fn home(table: &[Entry], hash: u32) -> usize {
    ((u64::from(hash) * (table.len() / BUCKET) as u64) >> 32) as usize
}

/// The bucket after it too, because a third of the lookups go on there.
#[inline]
pub(crate) fn prefetch_bucket(table: &[Entry], hash: u32) {
    prefetch(table, home(table, hash) * BUCKET);
    prefetch(table, home(table, hash) * BUCKET + BUCKET);
}

/// The place of the n-gram with this key, or [`NOWHERE`].
#[inline(always)]
pub(crate) fn find(table: &[Entry], hash: u32, key: u64) -> u32 {
    let (buckets, mut at) = (table.as_chunks::<BUCKET>().0, home(table, hash));
    prefetch(table, at * BUCKET + BUCKET);
    // A table from a file may have no empty slot.
    for _ in 0..buckets.len() {
        let (bucket, first) = (&buckets[at], (at * BUCKET) as u32);
        let place = bucket
            .iter()
            .zip(first..)
            .fold(NOWHERE, |found, (entry, place)| {
                std::hint::select_unpredictable(entry.key() == key, place, found)
            });
        if (place != NOWHERE) | (bucket[BUCKET - 1].word == PADDING) {
            return place;
        }
        at = if at + 1 == buckets.len() { 0 } else { at + 1 };
    }
    NOWHERE
}

/// Returns the entry's place, or `None` if its key is there already.
#[inline]
pub(crate) fn insert(table: &mut [Entry], hash: u32, entry: Entry) -> Option<u32> {
    let mut place = home(table, hash) * BUCKET;
    while table[place].word != PADDING {
        if table[place].key() == entry.key() {
            return None;
        }
        place = if place + 1 == table.len() {
            0
        } else {
            place + 1
        };
    }
    table[place] = entry;
    Some(place as u32)
}

/// Calls `take` with the table and each item, some time after it prefetched the bucket of `hash`.
#[inline]
pub(crate) fn try_fill<T, E>(
    table: &mut [Entry],
    items: impl Iterator<Item = T> + Clone,
    hash: impl Fn(&T) -> u32,
    mut take: impl FnMut(&mut [Entry], u32, T) -> Result<(), E>,
) -> Result<(), E> {
    // The table changes meanwhile, so the early stage cannot hold on to it as `ahead` would.
    let mut early = items.clone().skip(16);
    for item in items {
        early
            .next()
            .inspect(|later| prefetch_bucket(table, hash(later)));
        take(table, hash(&item), item)?;
    }
    Ok(())
}
