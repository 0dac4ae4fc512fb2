//! The types that hold a packed run.
//!
//! A run is packed into a *key* of one or more 64-bit *limbs*. How many depends on k and on the
//! number of tokens, so it is known only when the program runs. But hot loops are much faster on an
//! array whose length the compiler knows, since that stays in registers and its loops unroll. So
//! such code is generic over [`Key`], and [`with_key`] chooses the type once, outside the loop.

use std::hash::{BuildHasher, Hash, Hasher};

/// The limbs of a packed run. Keys compare as their runs do.
///
/// Generic code should take the number of limbs from `key.as_ref().len()`, which for an array is a
/// constant.
pub(crate) trait Key:
    AsRef<[u64]> + AsMut<[u64]> + Clone + Ord + Hash + Send + Sync
{
    /// The key of a run that is all padding, which is all zeros.
    fn blank(limbs: usize) -> Self;
}

impl<const LIMBS: usize> Key for [u64; LIMBS] {
    #[inline]
    fn blank(_: usize) -> Self {
        [0; LIMBS]
    }
}

/// A [`WideKey`] of more limbs than this has an allocation of its own.
pub(super) const INLINE_LIMBS: usize = 8;

/// A key of any number of limbs.
pub(crate) type WideKey = smallvec::SmallVec<[u64; INLINE_LIMBS]>;

impl Key for WideKey {
    #[inline]
    fn blank(limbs: usize) -> Self {
        smallvec::smallvec![0; limbs]
    }
}

/// `with_key!(packing, K => work)` evaluates `work`, in which `K` names the fastest [`Key`] type
/// that fits the packing. The work is compiled once for each type.
macro_rules! with_key {
    ($packing:expr, $K:ident => $work:expr) => {
        match $packing.limbs() {
            1 => {
                type $K = [u64; 1];
                $work
            }
            2 => {
                type $K = [u64; 2];
                $work
            }
            3 => {
                type $K = [u64; 3];
                $work
            }
            4 => {
                type $K = [u64; 4];
                $work
            }
            _ => {
                type $K = $crate::counts::WideKey;
                $work
            }
        }
    };
}
pub(crate) use with_key;

/// Whether two keys agree in all the limbs that both have.
///
/// `==` on slices would call `memcmp`, which takes longer than comparing a limb or two in place.
#[inline]
pub(super) fn same_limbs(a: &[u64], b: &[u64]) -> bool {
    let mut differing_bits = 0;
    for (limb_of_a, limb_of_b) in a.iter().zip(b) {
        differing_bits |= limb_of_a ^ limb_of_b;
    }
    differing_bits == 0
}

/// Begins a hash with these limbs. The caller may write more before it finishes the hash.
#[inline(always)]
pub(super) fn start_hash(hasher: &crate::Hasher, limbs: &[u64]) -> impl Hasher {
    let mut state = hasher.build_hasher();
    for &limb in limbs {
        state.write_u64(limb);
    }
    state
}
