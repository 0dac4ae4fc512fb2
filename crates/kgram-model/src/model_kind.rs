//! What a prompt, a sampler and a continuation need of their model.

use std::fmt::Debug;

use crate::generate::LinkedCounts;

/// A kind of model, which says what its tokens are: [`Model`](crate::Model) or
/// [`WordModel`](crate::WordModel). No other type can implement it.
///
/// Be generic over this to take a prompt, a sampler or a continuation of either. To call a model's
/// own methods, take a [`CountModel`](crate::CountModel) of any [`Token`](crate::Token).
#[allow(
    private_bounds,
    reason = "a private supertrait seals it, and hides its methods"
)]
pub trait Vocabulary: Sealed {
    /// `u32` or `&str`.
    type Token<'a>: Copy + Debug + Ord + Sync;
}

pub(crate) trait Sealed: Clone + Sync {
    /// The part of the model that knows only symbols.
    fn linked(&self) -> &LinkedCounts;

    /// The symbol of a token, or [`UNKNOWN`](crate::vocabulary::UNKNOWN).
    fn symbol(&self, token: <Self as Vocabulary>::Token<'_>) -> u32
    where
        Self: Vocabulary;

    /// The token of a symbol.
    fn token(&self, symbol: u32) -> <Self as Vocabulary>::Token<'_>
    where
        Self: Vocabulary;
}
