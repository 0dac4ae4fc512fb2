//! A schedule's sources, as they are before position 0.

use alloc::{sync::Arc, vec::Vec};

use crate::claims::Claim;
use crate::even::Counts;
use crate::pick::Pick;
use crate::source::Source;

/// The sources of a schedule, by index.
#[derive(Clone, Debug)]
pub(crate) enum Sources {
    /// Sources of weight 1 that have nothing but a count. That takes at most a sixth of the memory,
    /// and the rounds share it, as their standings.
    Counts(Arc<Counts>),
    Full(Vec<Source>),
}

impl Sources {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Counts(counts) => counts.len(),
            Self::Full(sources) => sources.len(),
        }
    }

    /// Returns the source at `index`, which must exist.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Source {
        match self {
            Self::Counts(counts) => Source::new(1).with_count(counts.get(index)),
            Self::Full(sources) => sources[index],
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Source> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Returns the pick that grants `claim` at `position`.
    #[inline]
    pub(super) fn to_pick(&self, position: u64, claim: Claim) -> Pick {
        let index = claim.source as usize;
        let turn = match self {
            // The standing is the count here, so there is no need to risk a cache miss.
            Self::Counts(_) => claim.standing,
            Self::Full(sources) => {
                let new_turns = claim.standing - sources[index].standing();
                sources[index].count() + new_turns
            }
        };
        Pick {
            position,
            source: index,
            turn,
        }
    }
}
