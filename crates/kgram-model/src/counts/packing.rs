//! Packs a run into `u64` words that compare as the run does.

use smallvec::{SmallVec, smallvec};

/// A packed run.
pub(crate) type Key = SmallVec<[u64; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    bits: u32,
    /// For each place in a run, its word and its shift within that.
    places: Vec<(usize, u32)>,
    words: Vec<Word>,
}

#[derive(Clone, Copy, Debug)]
struct Word {
    symbols: u32,
    mask: u64,
    /// The shift of its first symbol. Its last has none.
    top: u32,
}

impl Layout {
    /// For runs of `width` symbols, none above `highest`.
    pub(crate) fn new(width: usize, highest: u32) -> Self {
        let bits = highest.max(1).ilog2() + 1;
        let per_word = (u64::BITS / bits) as usize;
        let (mut places, mut words) = (Vec::new(), Vec::new());
        while places.len() < width {
            let symbols = per_word.min(width - places.len()) as u32;
            places.extend((0..symbols).rev().map(|after| (words.len(), after * bits)));
            words.push(Word {
                symbols,
                mask: u64::MAX >> (64 - symbols * bits),
                top: (symbols - 1) * bits,
            });
        }
        Self { bits, places, words }
    }

    /// The number of symbols in a run.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.places.len()
    }

    /// The number of words in a key.
    #[inline]
    pub(crate) fn words(&self) -> usize {
        self.words.len()
    }

    /// The bits of a key's last word that hold the last symbol.
    #[inline]
    pub(crate) fn symbol_mask(&self) -> u64 {
        (1 << self.bits) - 1
    }

    /// Packs up to a run's worth of symbols, and padding after them.
    #[inline]
    pub(crate) fn pack(&self, symbols: impl IntoIterator<Item = u32>) -> Key {
        let mut key = if self.words() <= 4 {
            Key::from_buf_and_len([0; 4], self.words())
        } else {
            smallvec![0; self.words()]
        };
        self.pack_into(&mut key, symbols);
        key
    }

    #[inline]
    pub(crate) fn pack_into(&self, key: &mut [u64], symbols: impl IntoIterator<Item = u32>) {
        let mut symbols = symbols.into_iter();
        for (value, word) in key.iter_mut().zip(&self.words) {
            *value = (0..word.symbols)
                .fold(0, |value, _| value << self.bits | u64::from(symbols.next().unwrap_or(0)));
        }
    }

    /// Packs a whole run of one or two words, into the last of these. `None` if any symbol is.
    #[inline(always)]
    pub(crate) fn pack_short(
        &self,
        symbols: impl Iterator<Item = Option<u32>>,
    ) -> Option<[u64; 2]> {
        let (mut key, in_first) = ([0, 0], self.words[0].symbols as usize);
        for (place, symbol) in symbols.enumerate() {
            if place == in_first {
                key = [key[1], 0];
            }
            key[1] = key[1] << self.bits | u64::from(symbol?);
        }
        Some(key)
    }

    #[inline]
    pub(crate) fn symbol(&self, key: &[u64], place: usize) -> u32 {
        let (word, shift) = self.places[place];
        (key[word] >> shift & self.symbol_mask()) as u32
    }

    #[inline]
    pub(crate) fn first_symbol(&self, key: &[u64]) -> u32 {
        (key[0] >> self.words[0].top) as u32
    }

    /// Drops the first symbol of `key`, and appends `symbol`.
    #[inline]
    pub(crate) fn roll(&self, key: &mut [u64], symbol: u32) {
        let mut incoming = u64::from(symbol);
        let words = &self.words[..key.len()];
        for (value, word) in key.iter_mut().zip(words).rev() {
            (*value, incoming) = ((*value << self.bits | incoming) & word.mask, *value >> word.top);
        }
    }
}

/// Whether `b` begins with `a`. Most keys are a word or two, which beats a call to `memcmp`.
#[inline]
pub(crate) fn same_key(a: &[u64], b: &[u64]) -> bool {
    match (a, b) {
        ([], _) => true,
        ([a], [b, ..]) => a == b,
        ([a, b], [x, y, ..]) => (a ^ x) | (b ^ y) == 0,
        _ => a.iter().zip(b).all(|(a, b)| a == b),
    }
}

/// Likewise for `memcpy`.
#[inline]
pub(crate) fn copy_key(to: &mut [u64], from: &[u64]) {
    match (to, from) {
        ([a], [x]) => *a = *x,
        ([a, b], [x, y]) => (*a, *b) = (*x, *y),
        (to, from) => to.copy_from_slice(from),
    }
}
