//! Tells readings apart by their text, however it is cut into words, without keeping it.

/// The Mersenne prime 2^61 − 1. Modulo a power of two, some long texts collide for every base.
const MODULUS: u128 = (1 << 61) - 1;
const BASE: u128 = 0x0DEC_AF5E_ED15_B0A7;

/// A polynomial hash of the characters of a text, without its white space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TextHash(u64);

impl TextHash {
    /// Returns the hash of its text with more after it.
    #[inline]
    pub(super) fn followed_by(self, text: &str) -> Self {
        let mut hash = u128::from(self.0);
        for character in text.chars().filter(|c| !c.is_whitespace()) {
            hash = (hash * BASE + u128::from(character) + 1) % MODULUS;
        }
        Self(hash as u64)
    }
}
