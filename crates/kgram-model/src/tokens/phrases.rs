/// The symbols of many phrases, in one buffer.
pub(crate) struct Phrases {
    symbols: Vec<u32>,
    /// 0, and then where each phrase ends.
    bounds: Vec<usize>,
}

impl Phrases {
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
        all.iter_mut().zip(symbols).for_each(|(place, symbol)| *place = symbol);
        Self { symbols: all, bounds }
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.bounds.windows(2).map(|bounds| &self.symbols[bounds[0]..bounds[1]])
    }
}
