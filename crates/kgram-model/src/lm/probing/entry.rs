//! One n-gram as it is stored, and the two numbers by which it is found.
//!
//! The *hash* of all its words says where in the table to look. Its *key*, which is its context's
//! slot and its last word, says exactly which n-gram lies there. So two n-grams with the same hash
//! are never taken for each other.

use bytemuck::{Pod, Zeroable};

use crate::lm::ngram::BackoffWeight;
use crate::vocabulary::PADDING;

/// The slot of an n-gram that the model lacks. No table is that long.
pub(crate) const NO_SLOT: u32 = u32::MAX;

/// What stands for a slot of the empty context, which is the context of every unigram.
pub(super) const EMPTY_CONTEXT: u32 = 0;

/// Two odd numbers whose bits are well mixed. Files depend on them.
const FIRST_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const SECOND_MULTIPLIER: u64 = 0xD6E8_FEB8_6659_FD93;

/// What one slot of a table holds. Files depend on its layout.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    /// The symbol that the n-gram ends with. It is padding if the slot is empty.
    pub(super) word: u32,
    /// The slot of the n-gram's context, in the table of the order below.
    pub(super) context_slot: u32,
    pub(super) log10_probability: f32,
    pub(super) backoff: BackoffWeight,
}

impl Entry {
    /// Stands for an n-gram that the model lacks. Backing off from it costs nothing.
    pub(crate) const ABSENT: Self = Self::unigram(PADDING, 0.0, BackoffWeight::NOT_A_CONTEXT);

    pub(crate) const fn unigram(word: u32, log10_probability: f32, backoff: BackoffWeight) -> Self {
        Self {
            word,
            context_slot: EMPTY_CONTEXT,
            log10_probability,
            backoff,
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.word == PADDING
    }

    #[inline]
    pub(super) fn key(&self) -> u64 {
        key(self.context_slot, self.word)
    }
}

/// Where an n-gram is, which is all that it takes to look up the n-grams that begin with it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Location {
    /// Its slot in the table of its order, or [`NO_SLOT`].
    pub(crate) slot: u32,
    /// The hash of its words. The slot is known only once memory has answered, but the hash is
    /// known at once. So the lookup of a longer n-gram can begin before this one's has ended.
    pub(super) hash: u32,
}

impl Location {
    /// The location of an n-gram in a structure that has no hashes.
    #[inline]
    pub(crate) fn of_slot(slot: u32) -> Self {
        Self { slot, hash: 0 }
    }

    /// The location of a unigram, in a model whose hashes have this seed.
    #[inline]
    pub(crate) fn of_unigram(seed: u32, word: u32) -> Self {
        Self {
            slot: word,
            hash: hash_after(seed, word),
        }
    }

    #[inline]
    pub(super) fn is_found(self) -> bool {
        self.slot != NO_SLOT
    }
}

/// Tells the n-grams of one order apart. Keys sort by context, and then by word.
#[inline]
pub(super) fn key(context_slot: u32, word: u32) -> u64 {
    (u64::from(context_slot) << 32) | u64::from(word)
}

/// The hash of a context and then `word`. The hash of the empty context is the model's seed.
#[inline]
pub(super) fn hash_after(context_hash: u32, word: u32) -> u32 {
    let both = (u64::from(context_hash) << 32) | u64::from(word);
    // A multiplication carries each bit only upwards, so the high half is folded down in between,
    // and the result is taken from the high half.
    let mixed = both.wrapping_mul(FIRST_MULTIPLIER);
    let folded = mixed ^ (mixed >> 32);
    (folded.wrapping_mul(SECOND_MULTIPLIER) >> 32) as u32
}
