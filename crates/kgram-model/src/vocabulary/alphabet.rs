use super::UNKNOWN;
use crate::HashMap;
use crate::machine::heap_bytes;

/// The ids that a model has seen, and their symbols.
#[derive(Clone, Debug)]
pub(crate) enum Alphabet {
    /// Every id below this number.
    Dense(u32),
    Sparse {
        ids: Vec<u32>,
        symbols: HashMap<u32, u32>,
    },
}

impl Alphabet {
    /// `ids` ascend.
    pub(crate) fn from_sorted(ids: Vec<u32>) -> Self {
        if ids
            .last()
            .is_none_or(|&last| last as usize == ids.len() - 1)
        {
            return Self::Dense(ids.len() as u32);
        }
        Self::Sparse {
            symbols: ids.iter().copied().zip(1..).collect(),
            ids,
        }
    }

    pub(crate) fn from_text<'a>(text: impl Iterator<Item = &'a u32> + Clone) -> Self {
        let (len, highest) = text
            .clone()
            .fold((0, 0), |(len, highest), &id| (len + 1, id.max(highest)));
        let ids = if highest as usize / 4 < len {
            let mut is_seen = vec![false; highest as usize + 1];
            text.for_each(|&id| is_seen[id as usize] = true);
            (0..=highest).filter(|&id| is_seen[id as usize]).collect()
        } else {
            let mut seen = HashMap::default();
            text.for_each(|&id| _ = seen.insert(id, ()));
            let mut ids: Vec<u32> = seen.into_keys().collect();
            ids.sort_unstable();
            ids
        };
        Self::from_sorted(ids)
    }

    pub(crate) fn len(&self) -> u32 {
        match self {
            Self::Dense(len) => *len,
            Self::Sparse { ids, .. } => ids.len() as u32,
        }
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = u32> {
        (0..self.len()).map(|rank| self.id(rank + 1))
    }

    #[inline]
    pub(crate) fn symbol(&self, id: u32) -> u32 {
        match self {
            Self::Dense(len) if id < *len => id + 1,
            Self::Dense(_) => UNKNOWN,
            Self::Sparse { symbols, .. } => symbols.get(&id).copied().unwrap_or(UNKNOWN),
        }
    }

    #[inline]
    pub(crate) fn id(&self, symbol: u32) -> u32 {
        match self {
            Self::Dense(_) => symbol - 1,
            Self::Sparse { ids, .. } => ids[symbol as usize - 1],
        }
    }

    pub(crate) fn memory_usage(&self) -> usize {
        match self {
            Self::Dense(_) => 0,
            Self::Sparse { ids, symbols } => heap_bytes(ids) + symbols.capacity() * 9 * 8 / 7,
        }
    }
}
