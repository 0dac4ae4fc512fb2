//! A model's record of the orders that were too small to estimate discounts from.

/// The orders that took the fallback discounts. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FallbackOrders {
    /// The lowest bit is for the unigrams, the next for the bigrams, and so on. Files depend on it.
    pub(crate) bits: u32,
}

impl FallbackOrders {
    pub(super) fn insert(&mut self, ngram_len: usize) {
        self.bits |= bit_of(ngram_len);
    }

    pub(crate) fn contains(self, ngram_len: usize) -> bool {
        self.bits & bit_of(ngram_len) != 0
    }
}

fn bit_of(ngram_len: usize) -> u32 {
    1 << (ngram_len - 1)
}
