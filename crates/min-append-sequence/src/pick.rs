//! A pick, and what the iterators over picks share.

/// One step of a schedule or a blend. Picks order by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Pick {
    /// How many picks come before this one.
    pub position: u64,
    /// The index of the source picked.
    pub source: usize,
    /// How many turns that source has had before, its starting count included.
    pub turn: u64,
}

/// The number of positions that a `u64` can name.
pub(crate) const POSITIONS: u128 = 1 << 64;

/// Returns the size hint of an iterator that has exactly this many items left, which can be more
/// than a `usize` holds.
pub(crate) fn size_hint(items_left: u128) -> (usize, Option<usize>) {
    match usize::try_from(items_left) {
        Ok(exact) => (exact, Some(exact)),
        Err(_) => (usize::MAX, None),
    }
}
