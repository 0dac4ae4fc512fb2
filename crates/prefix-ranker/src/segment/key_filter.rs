//! Tells that a segment lacks a key, as a rule without a search.
//!
//! Each insert has to look for its name in every segment, and nearly always in vain. This is a Bloom
//! filter in which a key's three bits are in one word, so that a test is one read.

/// With so many, about one absent key in 50 seems to be there.
const KEYS_PER_WORD: usize = 5;

/// The hash of a folded key. It is never stored, and no result depends on it.
#[derive(Clone, Copy)]
pub(crate) struct KeyHash(u64);

impl KeyHash {
    #[inline]
    pub(crate) fn of(folded_key: &[u8]) -> Self {
        // Keys that were made to collide would only be searched for, so the seeds may be fixed.
        const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
        Self(HASHER.hash_one(folded_key))
    }

    /// Scales the high half of the hash down to an index.
    #[inline]
    fn word_among(self, word_count: usize) -> usize {
        (((self.0 >> 32) * word_count as u64) >> 32) as usize
    }

    #[inline]
    fn bits(self) -> u64 {
        let bit_at = |shift: u32| 1 << ((self.0 >> shift) % 64);
        bit_at(0) | bit_at(6) | bit_at(12)
    }
}

/// The default has no room, and rules nothing out. A segment that is built or opened whole has that,
/// so only those who insert pay for a filter.
#[derive(Clone, Debug, Default)]
pub(super) struct KeyFilter {
    words: Vec<u64>,
}

impl KeyFilter {
    pub(super) fn with_room_for(key_count: usize) -> Self {
        let words = vec![0; key_count / KEYS_PER_WORD + 1];
        Self { words }
    }

    #[inline]
    pub(super) fn add(&mut self, key: KeyHash) {
        let index = key.word_among(self.words.len());
        if let Some(word) = self.words.get_mut(index) {
            *word |= key.bits();
        }
    }

    #[inline]
    pub(super) fn may_contain(&self, key: KeyHash) -> bool {
        let word = self.words.get(key.word_among(self.words.len()));
        word.is_none_or(|word| word & key.bits() == key.bits())
    }

    pub(super) fn memory_usage(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_has_all_its_keys_and_few_others() {
        let hash = |number: u32| KeyHash::of(number.to_string().as_bytes());
        let mut filter = KeyFilter::with_room_for(5000);
        for number in 0..5000 {
            filter.add(hash(number));
        }
        assert!((0..5000).all(|number| filter.may_contain(hash(number))));
        let others = (5000..15_000).filter(|&number| filter.may_contain(hash(number)));
        assert!(others.count() < 500);
        assert!(KeyFilter::default().may_contain(hash(0)));
    }
}
