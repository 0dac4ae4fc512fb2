//! The vocabulary of a model over ids.

use std::collections::HashSet;

use super::symbol::UNKNOWN;
use crate::machine::heap_bytes;
use crate::memory::{self, Purpose, Shortage};
use crate::{HashMap, Hasher};

/// The ids that a model has seen, and their symbols.
#[derive(Clone, Debug)]
pub(crate) enum Alphabet {
    /// The ids are all those below `len`, so a symbol is its id plus 1.
    Dense { len: u32 },
    /// Some ids are missing.
    Sparse {
        /// The ids in ascending order, which is that of their symbols.
        ids: Vec<u32>,
        /// The symbol of each id.
        symbols: HashMap<u32, u32>,
    },
}

impl Alphabet {
    /// `ids` have to ascend strictly.
    pub(crate) fn from_sorted(ids: Vec<u32>) -> Result<Self, Shortage> {
        let len = ids.len() as u32;
        let has_gaps = ids.last().is_some_and(|&highest| highest >= len);
        if !has_gaps {
            return Ok(Self::Dense { len });
        }
        let mut symbols = HashMap::default();
        if symbols.try_reserve(ids.len()).is_err() {
            return Err(Shortage::of::<(u32, u32)>(ids.len(), Purpose::Vocabulary));
        }
        symbols.extend(ids.iter().copied().zip(1..));
        Ok(Self::Sparse { ids, symbols })
    }

    /// The ids that occur in any of `texts`.
    pub(crate) fn from_texts(texts: &[&[u32]]) -> Result<Self, Shortage> {
        let tokens: usize = texts.iter().map(|text| text.len()).sum();
        let highest = texts.iter().copied().flatten().copied().max().unwrap_or(0);

        // Marking ids in an array is faster than hashing them. It is done only if the array, of a
        // byte an id, is no larger than the texts themselves.
        if highest as usize / size_of::<u32>() < tokens {
            let mut is_seen = memory::zeroed(highest as usize + 1, Purpose::Vocabulary)?;
            for &text in texts {
                for &id in text {
                    is_seen[id as usize] = true;
                }
            }
            let ids = (0..=highest).filter(|&id| is_seen[id as usize]);
            return Self::from_sorted(memory::collect(ids, Purpose::Vocabulary)?);
        }

        let mut seen: HashSet<u32, Hasher> = HashSet::default();
        for &text in texts {
            for &id in text {
                if seen.try_reserve(1).is_err() {
                    return Err(Shortage::of::<u32>(2 * seen.len(), Purpose::Vocabulary));
                }
                seen.insert(id);
            }
        }
        let mut ids = memory::collect(seen.into_iter(), Purpose::Vocabulary)?;
        ids.sort_unstable();
        Self::from_sorted(ids)
    }

    /// The number of ids, which is also the highest symbol.
    pub(crate) fn len(&self) -> u32 {
        match self {
            Self::Dense { len } => *len,
            Self::Sparse { ids, .. } => ids.len() as u32,
        }
    }

    /// The symbol of an id, or [`UNKNOWN`].
    #[inline]
    pub(crate) fn symbol(&self, id: u32) -> u32 {
        match self {
            Self::Dense { len } if id < *len => id + 1,
            Self::Dense { .. } => UNKNOWN,
            Self::Sparse { symbols, .. } => symbols.get(&id).copied().unwrap_or(UNKNOWN),
        }
    }

    /// The id of a symbol from 1 to [`Self::len`].
    #[inline]
    pub(crate) fn id(&self, symbol: u32) -> u32 {
        match self {
            Self::Dense { .. } => symbol - 1,
            Self::Sparse { ids, .. } => ids[symbol as usize - 1],
        }
    }

    pub(crate) fn memory_usage(&self) -> usize {
        match self {
            Self::Dense { .. } => 0,
            Self::Sparse { ids, symbols } => {
                // The standard map has a control byte for each slot, and fills 7 of every 8 slots.
                let slots = symbols.capacity() * 8 / 7;
                heap_bytes(ids) + slots * (size_of::<(u32, u32)>() + 1)
            }
        }
    }
}
