/// The symbols of many phrases, in one buffer.
pub(crate) struct SymbolLists {
    symbols: Vec<u32>,
    /// 0, and then where each phrase ends.
    bounds: Vec<usize>,
}

impl SymbolLists {
    /// Cuts `symbols` into phrases of these lengths.
    #[inline]
    pub(crate) fn new(
        lens: impl Iterator<Item = usize>,
        symbols: impl Iterator<Item = u32>,
    ) -> Self {
        let (mut bounds, mut end) = (vec![0], 0);
        bounds.extend(lens.map(|len| {
            end += len;
            end
        }));
        let mut all = vec![0; end];
        symbols
            .enumerate()
            .for_each(|(at, symbol)| all[at] = symbol);
        Self {
            symbols: all,
            bounds,
        }
    }

    #[inline]
    pub(crate) fn slices(&self) -> impl Iterator<Item = &[u32]> + Clone {
        (0..self.bounds.len() - 1).map(|at| self.get(at))
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.slices().map(|symbols| symbols.iter().copied())
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> &[u32] {
        &self.symbols[self.bounds[at]..self.bounds[at + 1]]
    }
}
