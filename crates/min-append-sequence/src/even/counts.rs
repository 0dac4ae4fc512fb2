use alloc::vec::Vec;

/// A number for each source, in four bytes where they are known to fit.
#[derive(Clone, Debug)]
pub(crate) enum Counts {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl Counts {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Narrow(counts) => counts.len(),
            Self::Wide(counts) => counts.len(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u64 {
        match self {
            Self::Narrow(counts) => counts[index].into(),
            Self::Wide(counts) => counts[index],
        }
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = u64> {
        let (narrow, wide) = match self {
            Self::Narrow(counts) => (&counts[..], &[][..]),
            Self::Wide(counts) => (&[][..], &counts[..]),
        };
        narrow
            .iter()
            .map(|&count| count.into())
            .chain(wide.iter().copied())
    }

    pub(crate) fn highest(&self) -> u64 {
        match self {
            Self::Narrow(counts) => counts
                .iter()
                .fold(0, |highest, &count| count.max(highest))
                .into(),
            Self::Wide(counts) => counts.iter().fold(0, |highest, &count| count.max(highest)),
        }
    }
}
