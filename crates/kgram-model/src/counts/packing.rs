//! Packs a run into a *key*: 64-bit *limbs* that compare as the run does.

use super::key::Key;
use crate::vocabulary::UNKNOWN;

/// A phrase that was asked for, with padding after it. It may be too long for its key.
#[derive(Clone, Copy)]
pub(crate) struct Packed<K> {
    pub(crate) key: K,
    pub(crate) len: usize,
    /// Whether the model has all its tokens. If not, the key means nothing.
    pub(crate) is_known: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Packing {
    bits: u32,
    /// For each place in a run, its limb and its shift within that.
    places: Vec<(u32, u32)>,
    limbs: Vec<Limb>,
}

#[derive(Clone, Copy, Debug)]
struct Limb {
    /// The bits that it uses.
    mask: u64,
    /// The shift of its first symbol. Its last has none.
    top: u32,
}

impl Packing {
    /// For runs of `width` symbols, none above `highest`.
    pub(super) fn new(width: usize, highest: u32) -> Self {
        let bits = highest.max(1).ilog2() + 1;
        let (mut places, mut limbs) = (Vec::new(), Vec::new());
        while places.len() < width {
            let symbols = (u64::BITS / bits).min((width - places.len()) as u32);
            places.extend(
                (0..symbols)
                    .rev()
                    .map(|after| (limbs.len() as u32, after * bits)),
            );
            limbs.push(Limb {
                mask: u64::MAX >> (64 - symbols * bits),
                top: (symbols - 1) * bits,
            });
        }
        Self {
            bits,
            places,
            limbs,
        }
    }

    /// The number of symbols in a run.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub(crate) fn limbs(&self) -> usize {
        self.limbs.len()
    }

    /// The bits of a key's last limb that hold the last symbol.
    #[inline]
    pub(super) fn symbol_mask(&self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    pub(crate) fn pack<K: Key>(&self, symbols: impl IntoIterator<Item = u32>) -> Packed<K> {
        let (mut key, mut len, mut is_known) = (K::blank(self.limbs()), 0, true);
        for symbol in symbols {
            let (limb, shift) = self.places.get(len).copied().unwrap_or_default();
            key.add_bits(limb as usize, u64::from(symbol) << shift);
            (len, is_known) = (len + 1, is_known & (symbol != UNKNOWN));
        }
        Packed { key, len, is_known }
    }

    #[inline]
    pub(super) fn symbol(&self, key: &[u64], place: usize) -> u32 {
        let (limb, shift) = self.places[place];
        (key[limb as usize] >> shift & self.symbol_mask()) as u32
    }

    #[inline]
    pub(super) fn first_symbol(&self, key: &[u64]) -> u32 {
        (key[0] >> self.places[0].1) as u32
    }

    /// Drops the first symbol of `key`, and appends `symbol`.
    #[inline]
    pub(crate) fn roll(&self, key: &mut [u64], symbol: u32) {
        let mut incoming = u64::from(symbol);
        let limbs = &self.limbs[..key.len()];
        for (value, &Limb { mask, top }) in key.iter_mut().zip(limbs).rev() {
            (*value, incoming) = ((*value << self.bits | incoming) & mask, *value >> top);
        }
    }
}
