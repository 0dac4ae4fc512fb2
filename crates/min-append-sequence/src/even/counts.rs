//! One number for each source, in as little memory as is known to be enough.

use alloc::{vec, vec::Vec};
use core::ops::AddAssign;

use crate::error::Error;

/// A count or a standing for each source.
#[derive(Clone, Debug)]
pub(crate) enum Counts {
    /// Four bytes each. A sequence tallies its values at random, and twice as many fit in the cache.
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl Counts {
    /// Counts how often each of the sources occurs among `values`. Fails if a value is no source.
    pub(crate) fn tally(values: &[u32], sources: usize) -> Result<Self, Error> {
        // No count can be greater than the number of values.
        if u32::try_from(values.len()).is_ok() {
            tally_as(values, sources).map(Self::Narrow)
        } else {
            tally_as(values, sources).map(Self::Wide)
        }
    }

    /// Returns the number of sources.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Narrow(counts) => counts.len(),
            Self::Wide(counts) => counts.len(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, source: usize) -> u64 {
        match self {
            Self::Narrow(counts) => counts[source].into(),
            Self::Wide(counts) => counts[source],
        }
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        (0..self.len()).map(|source| self.get(source))
    }

    pub(super) fn highest(&self) -> u64 {
        match self {
            Self::Narrow(counts) => counts.iter().copied().fold(0, u32::max).into(),
            Self::Wide(counts) => counts.iter().copied().fold(0, u64::max),
        }
    }

    /// Returns how many sources have each count from 0 to `highest`, which none exceeds.
    pub(super) fn histogram(&self, highest: usize) -> Vec<u32> {
        match self {
            Self::Narrow(counts) => histogram_of(counts, highest),
            Self::Wide(counts) => histogram_of(counts, highest),
        }
    }
}

/// As [`Counts::tally`], in counters of the type `C`.
fn tally_as<C>(values: &[u32], sources: usize) -> Result<Vec<C>, Error>
where
    C: Copy + From<u8> + AddAssign,
{
    let mut counts = vec![C::from(0); sources];
    for &value in values {
        let index = value as usize;
        let Some(count) = counts.get_mut(index) else {
            return Err(Error::UnknownSource { index, sources });
        };
        *count += C::from(1);
    }
    Ok(counts)
}

/// As [`Counts::histogram`], for counts of either width.
fn histogram_of<C: Copy + Into<u64>>(counts: &[C], highest: usize) -> Vec<u32> {
    let mut histogram = vec![0; highest + 1];
    for &count in counts {
        histogram[count.into() as usize] += 1;
    }
    histogram
}
