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

pub(crate) fn size_hint(left: u128) -> (usize, Option<usize>) {
    let exact = usize::try_from(left).ok();
    (exact.unwrap_or(usize::MAX), exact)
}
