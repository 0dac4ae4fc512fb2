use crate::vocabulary::PADDING;
use crate::{Constraints, Error, MAX_LENGTH};

/// Constraints, checked and in symbols.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub(super) shortest: u32,
    pub(super) longest: u32,
    pub(super) floor: u64,
    pub(super) end: Option<u32>,
    pub(super) finish: bool,
    pub(super) include: Option<u32>,
    /// Sorted.
    pub(super) banned: Vec<u32>,
}

impl Rules {
    /// Returns `None` if they ask for a token that the model lacks.
    #[inline]
    pub(crate) fn new<T: Copy>(
        constraints: &Constraints<T>,
        runs: u32,
        symbol: impl Fn(T) -> Option<u32>,
    ) -> Result<Option<Self>, Error> {
        let &Constraints { shortest, longest, floor, end, finish, include, ref banned } =
            constraints;
        let limit = if end.is_some() || finish || include.is_some() {
            ((1 << 33) / u64::from(runs.max(1))).clamp(256, 1_000_000) as usize
        } else {
            MAX_LENGTH
        };
        if shortest > longest {
            return Err(Error::EmptyRange { shortest, longest });
        }
        if longest > limit {
            return Err(Error::TooLong { length: longest, limit });
        }
        let (end, include) = (end.map(&symbol), include.map(&symbol));
        if end == Some(None) || include == Some(None) {
            return Ok(None);
        }
        let banned = if banned.is_empty() {
            Vec::new()
        } else {
            sorted(banned.iter().copied().filter_map(symbol))
        };
        let (shortest, longest, end, include) =
            (shortest as u32, longest as u32, end.flatten(), include.flatten());
        Ok(Some(Self { shortest, longest, floor, end, finish, include, banned }))
    }

    #[inline]
    pub(super) fn has_ending(&self) -> bool {
        self.end.is_some() || self.finish
    }

    /// Whether the start of a text that fits also fits, if it is long enough. The longest walk
    /// from each node then tells all.
    #[inline]
    pub(super) fn allow_any_cut(&self) -> bool {
        !self.has_ending() && self.include.is_none()
    }

    /// Whether they concern only the length and the floor.
    #[inline]
    pub(super) fn are_plain(&self) -> bool {
        self.allow_any_cut() && self.banned.is_empty()
    }

    #[inline]
    pub(super) fn allow(&self, symbol: u32) -> bool {
        symbol != PADDING && self.banned.binary_search(&symbol).is_err()
    }

    #[inline]
    pub(super) fn may_end_on(&self, symbol: u32) -> bool {
        self.end.is_none_or(|end| end == symbol)
    }

    /// Whether the token to include is still owed after `symbol`.
    #[inline]
    pub(super) fn still_owed(&self, owed: bool, symbol: u32) -> bool {
        owed && self.include != Some(symbol)
    }
}

fn sorted(symbols: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut symbols: Vec<u32> = symbols.collect();
    symbols.sort_unstable();
    symbols
}
