use std::cmp::Ordering;
use std::fmt;

use crate::ranking::Tier;
use crate::store::slots::{EntryId, Slots};

/// An entry, borrowed from its ranker.
pub struct Completion<'a, T = ()> {
    pub(crate) hit: Hit<'a>,
    pub(crate) slots: &'a Slots<T>,
}

/// An entry that matched. Hits order by rank.
#[derive(Clone, Copy)]
pub(crate) struct Hit<'a> {
    pub(crate) tier: &'a Tier,
    pub(crate) position: u32,
    pub(crate) edits: u8,
}

impl<'a, T> Completion<'a, T> {
    /// Returns the id that names it in the calls that change a ranker.
    #[inline]
    pub fn id(&self) -> EntryId {
        self.slots.id(self.hit.tier.slot(self.hit.position))
    }

    /// Returns what is shown.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.hit.tier.rows().text(self.hit.position)
    }

    /// Returns what is typed, as it was given, before folding.
    #[inline]
    pub fn key(&self) -> &'a str {
        self.hit.tier.rows().key(self.hit.position)
    }

    /// Returns the dictionary's weight.
    #[inline]
    pub fn weight(&self) -> u64 {
        self.hit.tier.weight(self.hit.position)
    }

    /// Returns how many uses are recorded.
    #[inline]
    pub fn uses(&self) -> u64 {
        self.hit.tier.uses(self.hit.position)
    }

    /// Returns the value that it carries.
    #[inline]
    pub fn payload(&self) -> &'a T {
        self.slots.payload(self.hit.tier.slot(self.hit.position))
    }

    /// Returns how many typos it took to match. That is 0 unless typos were allowed.
    #[inline]
    pub fn edits(&self) -> usize {
        self.hit.edits.into()
    }
}

impl<T> Clone for Completion<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Completion<'_, T> {}

impl<T> fmt::Debug for Completion<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completion")
            .field("key", &self.key())
            .field("text", &self.text())
            .field("weight", &self.weight())
            .field("uses", &self.uses())
            .field("edits", &self.edits())
            .finish_non_exhaustive()
    }
}

impl Ord for Hit<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_rank = || self.tier.compare(self.position, other.tier, other.position);
        self.edits.cmp(&other.edits).then_with(by_rank)
    }
}

impl PartialOrd for Hit<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Hit<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Hit<'_> {}
