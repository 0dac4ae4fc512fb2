use std::fmt::Debug;

/// A kind of model, which says what its tokens are: [`Model`](crate::Model) or
/// [`WordModel`](crate::WordModel). No other type can implement it.
#[allow(
    private_bounds,
    reason = "a private supertrait seals it, methods and all"
)]
pub trait Vocabulary: Sealed {
    /// `u32` or `&str`.
    type Token<'a>: Copy + Debug + Sync;
}

pub(crate) trait Sealed: Sync + Sized {
    fn ids(&self) -> &crate::Model;

    /// A clone, which shares all that is large.
    fn share(&self) -> Self;

    /// That of a token which the model lacks is [`UNKNOWN`](crate::vocabulary::UNKNOWN).
    fn symbol(&self, token: <Self as Vocabulary>::Token<'_>) -> u32
    where
        Self: Vocabulary;

    fn token(&self, symbol: u32) -> <Self as Vocabulary>::Token<'_>
    where
        Self: Vocabulary;
}
