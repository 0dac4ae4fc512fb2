//! The name that an entry keeps while the ranker changes.

/// Names an entry of the ranker that gave it, and of the clones made of that ranker since.
///
/// It stays good across all changes until the entry is removed, and never names another entry, in
/// this ranker or any other. It means nothing to another process, so store the key and text instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId {
    /// Tells this entry from all others that have had the slot, in any ranker.
    pub(crate) stamp: u64,
    /// Where the dictionary keeps the entry's payload, and looks up its present place.
    pub(crate) slot: u32,
}
