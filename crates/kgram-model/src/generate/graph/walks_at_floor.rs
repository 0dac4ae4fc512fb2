//! The longest walks at one floor, from wherever they are to be had.

use super::nearby::NearbyWalks;
use super::walks::WalkTable;
use crate::vocabulary::Symbols;

/// Finds long walks from a few nodes. It serves one query, and is used up by the walk that it
/// gives.
pub(crate) enum WalksAtFloor<'a> {
    /// The walks from all nodes are known already.
    Table(&'a WalkTable),
    /// They are searched for from each node that is asked about.
    Nearby(NearbyWalks<'a>),
}

impl WalksAtFloor<'_> {
    /// The length of the longest walk from `node`, or `enough` if that is less. Once it has
    /// returned `enough`, only [`Self::append_walk`] may follow.
    #[inline]
    pub(crate) fn len_up_to(&mut self, node: u32, enough: u32) -> u32 {
        match self {
            Self::Table(walks) => walks.len(node).min(enough),
            Self::Nearby(walks) => walks.len_up_to(node, enough),
        }
    }

    /// Appends to `symbols` the walk from `node` for which [`Self::len_up_to`] has returned `len`.
    #[inline]
    pub(crate) fn append_walk(self, node: u32, len: u32, symbols: &mut Symbols) {
        match self {
            Self::Table(walks) => walks.append_walk(node, len, symbols),
            Self::Nearby(walks) => walks.append_walk(node, len, symbols),
        }
    }
}
