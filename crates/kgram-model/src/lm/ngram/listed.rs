//! An n-gram as any structure lists it, and as any other is built from such a list.

use super::backoff_weight::BackoffWeight;

/// In a list, the shorter n-grams come first, and those with one context together. The contexts of
/// an order come in the sequence that they had in the order below.
#[derive(Clone, Copy)]
pub(crate) struct Listed<'a> {
    pub(crate) symbols: &'a [u32],
    pub(crate) log10_probability: f32,
    pub(crate) backoff: BackoffWeight,
    /// Whether it is the context of any n-gram.
    pub(crate) has_followers: bool,
    /// Whether it is the first with its context.
    pub(crate) is_first_follower: bool,
}

impl Listed<'_> {
    #[inline]
    pub(crate) fn word(&self) -> u32 {
        self.symbols[self.symbols.len() - 1]
    }
}
