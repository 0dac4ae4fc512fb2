//! The back-off weight of an n-gram, and the flag that is stored in it.

use bytemuck::{Pod, Zeroable};

/// The logarithm that is added to a word's score when the word never followed this n-gram, so that
/// a shorter context has to score it.
///
/// A float has two zeros, and here the sign of a zero is a flag: see [`Self::NOT_A_CONTEXT`].
/// Either zero leaves a sum as it is, so scoring adds a weight without a look at the flag. Files
/// depend on this.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct BackoffWeight(f32);

impl BackoffWeight {
    /// The weight of an n-gram that has no effect on the word after it: backing off from it costs
    /// nothing, and no other n-gram begins with it. A state can forget such an n-gram.
    pub(crate) const NOT_A_CONTEXT: Self = Self(-0.0);

    /// The weight of an n-gram, while no other is known to begin with it.
    #[inline]
    pub(crate) fn new(log10_weight: f32) -> Self {
        if log10_weight == 0.0 {
            Self::NOT_A_CONTEXT
        } else {
            Self(log10_weight)
        }
    }

    /// Takes a weight whose sign of zero is the flag already. KenLM's files have the same flag.
    #[inline]
    pub(crate) fn from_stored(log10_weight: f32) -> Self {
        Self(log10_weight)
    }

    /// The weight of an n-gram that a longer one begins with.
    #[inline]
    pub(crate) fn of_context(log10_weight: f32) -> Self {
        Self(log10_weight).as_context()
    }

    /// The same weight, once a longer n-gram is known to begin with this one.
    #[inline]
    pub(crate) fn as_context(self) -> Self {
        Self(self.log10())
    }

    /// Whether the n-gram can change the probability of the word after it.
    #[inline]
    pub(crate) fn is_context(self) -> bool {
        // As floats, the two zeros would compare equal.
        self.0.to_bits() != Self::NOT_A_CONTEXT.0.to_bits()
    }

    /// Backs off from the n-gram, given a word's log10 probability after the next shorter context.
    #[inline]
    pub(crate) fn apply_to(self, log10_probability: f32) -> f32 {
        log10_probability + self.0
    }

    /// The logarithm without the flag, as callers see it.
    #[inline]
    pub(crate) fn log10(self) -> f32 {
        // Adding +0 turns −0 into +0, and leaves every other number as it is.
        self.0 + 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_zero_that_nothing_follows_is_no_context() {
        for zero in [0.0, -0.0] {
            assert!(!BackoffWeight::new(zero).is_context());
            assert!(BackoffWeight::new(zero).as_context().is_context());
            assert!(BackoffWeight::of_context(zero).is_context());
        }
        assert!(BackoffWeight::new(-0.5).is_context());
    }

    #[test]
    fn the_flag_reaches_neither_scores_nor_callers() {
        assert_eq!(BackoffWeight::NOT_A_CONTEXT.apply_to(-2.0), -2.0);
        assert_eq!(BackoffWeight::NOT_A_CONTEXT.log10().to_bits(), 0);
        assert_eq!(BackoffWeight::of_context(-0.5).apply_to(-2.0), -2.5);
    }
}
