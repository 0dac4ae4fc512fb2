/// Names an entry of the ranker that gave it, and of the clones made of that ranker since.
///
/// It stays good across all changes until the entry is removed, and never names another entry, in
/// this ranker or any other. It means nothing to another process, so store the key and text instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId {
    pub(crate) stamp: u64,
    pub(crate) slot: u32,
}
