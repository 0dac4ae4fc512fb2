//! Packs the symbols of a run into a [`Key`], so that keys compare as their runs do.
//!
//! Every symbol takes as many bits as the highest one needs. Each limb holds as many whole symbols
//! as fit, with the earlier ones in the higher bits, and its last one in the lowest bits. The bits
//! to spare are zeros. With 20 bits a symbol, the run `a b c d e` is:
//!
//! ```text
//!         limb 0                  limb 1
//! | 0000 | a  | b  | c |    | 0 ... 0 | d  | e |
//!          40   20   0                  20   0      the shift of each symbol
//! ```
//!
//! Padding is the symbol 0. So the key of a shorter phrase is that of the phrase with padding after
//! it, and is not above the key of any run that begins with the phrase.

use super::key::Key;
use crate::vocabulary::UNKNOWN;

/// A phrase that was asked for, packed with padding after it.
///
/// The key means something only if the phrase is known and is no longer than a run.
#[derive(Clone, Copy)]
pub(crate) struct PackedPhrase<K> {
    pub(crate) key: K,
    /// The number of symbols in the phrase, which may be more than the key has room for.
    pub(crate) len: usize,
    /// Whether the model has all of its tokens.
    pub(crate) is_known: bool,
}

/// Where in a key each symbol of a run lies.
#[derive(Clone, Debug)]
pub(crate) struct Packing {
    bits_per_symbol: u32,
    /// One for each place in a run.
    fields: Vec<Field>,
    /// One for each limb of a key.
    layouts: Vec<LimbLayout>,
}

/// The bits of a key that hold one symbol.
#[derive(Clone, Copy, Debug)]
struct Field {
    limb: u32,
    /// How many bits of that limb are below the symbol.
    shift: u32,
}

/// Where the symbols of one limb lie. Its last symbol is not shifted.
#[derive(Clone, Copy, Debug)]
struct LimbLayout {
    /// The bits that hold symbols.
    used_bits: u64,
    /// The shift of its first symbol.
    first_shift: u32,
}

impl Packing {
    /// The packing for runs of `run_len` symbols, none of them above `highest`.
    pub(super) fn new(run_len: usize, highest: u32) -> Self {
        let bits_per_symbol = highest.max(1).ilog2() + 1;
        let symbols_per_limb = u64::BITS / bits_per_symbol;

        let mut fields = Vec::new();
        let mut layouts = Vec::new();
        while fields.len() < run_len {
            let limb = layouts.len() as u32;
            let symbols_left = (run_len - fields.len()) as u32;
            let symbols = symbols_left.min(symbols_per_limb);
            for symbols_after in (0..symbols).rev() {
                let shift = symbols_after * bits_per_symbol;
                fields.push(Field { limb, shift });
            }

            let spare_bits = u64::BITS - symbols * bits_per_symbol;
            layouts.push(LimbLayout {
                used_bits: u64::MAX >> spare_bits,
                first_shift: (symbols - 1) * bits_per_symbol,
            });
        }
        Self {
            bits_per_symbol,
            fields,
            layouts,
        }
    }

    /// The number of symbols in a run, which is k + 1.
    #[inline]
    pub(crate) fn run_len(&self) -> usize {
        self.fields.len()
    }

    /// The number of limbs in a key.
    #[inline]
    pub(crate) fn limbs(&self) -> usize {
        self.layouts.len()
    }

    /// The bits of a symbol that is not shifted. In a key's last limb, they are the run's last
    /// symbol.
    #[inline]
    pub(super) fn symbol_mask(&self) -> u64 {
        (1 << self.bits_per_symbol) - 1
    }

    /// Packs a phrase of any length, whose symbols may be [`UNKNOWN`].
    #[inline(always)]
    pub(crate) fn pack<K: Key>(&self, symbols: impl IntoIterator<Item = u32>) -> PackedPhrase<K> {
        let mut symbols = symbols.into_iter().fuse();
        let mut key = K::blank(self.limbs());
        let mut len = 0;
        let mut is_known = true;

        // Going limb by limb keeps each in a register. It also takes few instructions, which lets the
        // processor begin the next query while this one waits for memory.
        let limbs = key.as_mut();
        let layouts = &self.layouts[..limbs.len()];
        for (limb, layout) in limbs.iter_mut().zip(layouts) {
            let mut shift = layout.first_shift;
            for symbol in symbols.by_ref() {
                *limb |= u64::from(symbol) << shift;
                len += 1;
                is_known &= symbol != UNKNOWN;
                let is_limb_full = shift == 0;
                if is_limb_full {
                    break;
                }
                shift -= self.bits_per_symbol;
            }
        }

        // Whatever is left makes the phrase longer than a run.
        len += symbols.count();
        PackedPhrase { key, len, is_known }
    }

    /// The symbol at one place of a key.
    #[inline]
    pub(super) fn symbol(&self, key: &[u64], place: usize) -> u32 {
        let field = self.fields[place];
        let shifted = key[field.limb as usize] >> field.shift;
        (shifted & self.symbol_mask()) as u32
    }

    /// As [`Self::symbol`] at place 0. That has only zeros above it, so it needs no mask.
    #[inline]
    pub(super) fn first_symbol(&self, key: &[u64]) -> u32 {
        (key[0] >> self.fields[0].shift) as u32
    }

    /// Drops the first symbol of `key` and appends `symbol`, which makes the next run of a text.
    #[inline]
    pub(super) fn roll(&self, key: &mut [u64], symbol: u32) {
        // There are as many layouts as limbs. Slicing tells the compiler so, and the loop unrolls.
        let layouts = &self.layouts[..key.len()];

        // From the last limb to the first, each takes a symbol in at its low end, and passes its
        // first symbol on to the limb before it.
        let mut incoming = u64::from(symbol);
        for (limb, layout) in key.iter_mut().zip(layouts).rev() {
            let outgoing = *limb >> layout.first_shift;
            *limb = ((*limb << self.bits_per_symbol) | incoming) & layout.used_bits;
            incoming = outgoing;
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::counts::key::with_key;

    /// Compares the keys of the runs of `text` with the runs themselves.
    fn check_runs<K: Key>(packing: &Packing, text: &[u32]) {
        let run_len = packing.run_len();
        let mut previous_run = &text[..run_len];
        let mut previous_key: K = packing.pack(previous_run.iter().copied()).key;
        for run in text.windows(run_len).skip(1) {
            let key: K = packing.pack(run.iter().copied()).key;
            for (place, &symbol) in run.iter().enumerate() {
                assert_eq!(packing.symbol(key.as_ref(), place), symbol);
            }
            assert_eq!(packing.first_symbol(key.as_ref()), run[0]);
            assert_eq!(key.cmp(&previous_key), run.cmp(previous_run));

            packing.roll(previous_key.as_mut(), run[run_len - 1]);
            assert_eq!(previous_key.as_ref(), key.as_ref());
            previous_run = run;
        }
    }

    #[test]
    fn keys_hold_order_and_roll_runs_of_every_size_of_symbol() {
        let mut rng = Rng::with_seed(1);
        for bits in 1..=32 {
            let highest = (u32::MAX >> (32 - bits)).min(UNKNOWN - 1);
            for run_len in [2, 3, 4, 5, 8, 9, 21, 64, 65, 256] {
                let packing = Packing::new(run_len, highest);
                assert_eq!(packing.limbs(), run_len.div_ceil(64 / bits));

                let symbols = [0, highest, highest, rng.u32(..=highest)];
                let text: Vec<u32> = (0..run_len + 40).map(|_| symbols[rng.usize(..4)]).collect();
                with_key!(packing, K => check_runs::<K>(&packing, &text));
            }
        }
    }
}
