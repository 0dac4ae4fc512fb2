//! The keys of KenLM's tables.

/// Returns the key of a word, which is its MurmurHash64A with the seed 0.
#[inline]
pub(super) fn word_key(word: &[u8]) -> u64 {
    const MULTIPLIER: u64 = 0xC6A4_A793_5BD1_E995;
    let scramble = |value: u64| value ^ (value >> 47);

    let mut hash = (word.len() as u64).wrapping_mul(MULTIPLIER);
    let (blocks, tail) = word.as_chunks();
    for &block in blocks {
        let block = scramble(u64::from_le_bytes(block).wrapping_mul(MULTIPLIER));
        hash = (hash ^ block.wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER);
    }
    if !tail.is_empty() {
        for (index, &byte) in tail.iter().enumerate() {
            hash ^= u64::from(byte) << (8 * index);
        }
        hash = hash.wrapping_mul(MULTIPLIER);
    }
    scramble(scramble(hash).wrapping_mul(MULTIPLIER))
}

/// Returns the key of an n-gram that has one more word in front. That of a unigram is its id.
#[inline]
pub(super) fn longer_key(key: u64, earlier_id: u32) -> u64 {
    let of_word = (u64::from(earlier_id) + 1).wrapping_mul(17_894_857_484_156_487_943);
    key.wrapping_mul(8_978_948_897_894_561_157) ^ of_word
}
