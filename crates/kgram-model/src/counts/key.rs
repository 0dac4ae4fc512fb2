//! The types that hold a packed run.

use std::hash::{BuildHasher, Hash, Hasher};

/// The limbs of a packed run.
pub(crate) trait Key:
    AsRef<[u64]> + AsMut<[u64]> + Clone + Ord + Hash + Send + Sync
{
    /// A run that is all padding.
    fn blank(limbs: usize) -> Self;

    fn add_bits(&mut self, limb: usize, bits: u64);
}

impl<const LIMBS: usize> Key for [u64; LIMBS] {
    #[inline]
    fn blank(_: usize) -> Self {
        [0; LIMBS]
    }

    /// Indexing would take the limbs out of their registers.
    #[inline(always)]
    fn add_bits(&mut self, limb: usize, bits: u64) {
        *self =
            std::array::from_fn(|at| self[at] | if LIMBS == 1 || at == limb { bits } else { 0 });
    }
}

/// A key of any size.
pub(crate) type WideKey = smallvec::SmallVec<[u64; 8]>;

impl Key for WideKey {
    #[inline]
    fn blank(limbs: usize) -> Self {
        smallvec::smallvec![0; limbs]
    }

    #[inline]
    fn add_bits(&mut self, limb: usize, bits: u64) {
        self[limb] |= bits;
    }
}

/// Evaluates `$work` with `$K` as the [`Key`] for a packing. One whose size is known when compiling
/// stays in registers.
macro_rules! with_key {
    ($packing:expr, $K:ident => $work:expr) => {
        with_key!(@ $packing.limbs(), $K => $work, 1 2 3 4)
    };
    (@ $limbs:expr, $K:ident => $work:expr, $($known:literal)*) => {
        match $limbs {
            $($known => { type $K = [u64; $known]; $work })*
            _ => { type $K = $crate::counts::WideKey; $work }
        }
    };
}
pub(crate) use with_key;

/// Whether `b` begins with `a`. Most keys are a limb or two, which beats a call to `memcmp`.
#[inline]
pub(super) fn same_key(a: &[u64], b: &[u64]) -> bool {
    a.iter()
        .zip(b)
        .fold(0, |differences, (a, b)| differences | (a ^ b))
        == 0
}

/// A hasher that has been given these limbs.
#[inline(always)]
pub(super) fn hash_limbs(hasher: &crate::Hasher, limbs: &[u64]) -> impl Hasher {
    let mut hasher = hasher.build_hasher();
    limbs.iter().for_each(|&limb| hasher.write_u64(limb));
    hasher
}
