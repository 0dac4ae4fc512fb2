//! The queries of a batch, once their tokens have been looked up.

/// The symbols of many phrases, in one buffer.
pub(crate) struct SymbolLists {
    symbols: Vec<u32>,
    /// 0, and then where each list ends.
    bounds: Vec<usize>,
}

impl SymbolLists {
    /// Cuts `symbols` into lists of these lengths, which add up to their number.
    ///
    /// The symbols come as one stream, so that looking up words can run ahead across the ends of
    /// short phrases.
    #[inline]
    pub(crate) fn new(
        lens: impl Iterator<Item = usize>,
        symbols: impl Iterator<Item = u32>,
    ) -> Self {
        let mut bounds = Vec::with_capacity(lens.size_hint().0 + 1);
        let mut end = 0;
        bounds.push(end);
        for len in lens {
            end += len;
            bounds.push(end);
        }

        let mut buffer = vec![0; end];
        for (index, symbol) in symbols.enumerate() {
            buffer[index] = symbol;
        }
        Self {
            symbols: buffer,
            bounds,
        }
    }

    /// Each list, as a slice.
    #[inline]
    pub(crate) fn slices(&self) -> impl Iterator<Item = &[u32]> + Clone {
        (0..self.bounds.len() - 1).map(|index| self.get(index))
    }

    /// Each list, as an iterator.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.slices().map(|symbols| symbols.iter().copied())
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[u32] {
        &self.symbols[self.bounds[index]..self.bounds[index + 1]]
    }
}
