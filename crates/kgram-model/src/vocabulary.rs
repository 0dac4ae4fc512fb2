//! What the two kinds of model share.
//!
//! Inside, a token is a *symbol*: its rank among the model's tokens, from 1. Symbol 0 is padding.

use std::cmp::Ordering;
use std::fmt::Debug;

/// A kind of model, which says what its tokens are: [`Model`](crate::Model) or
/// [`WordModel`](crate::WordModel). No other type can implement it.
#[allow(private_bounds, reason = "a private supertrait seals it, methods and all")]
pub trait Vocabulary: Sealed {
    /// `u32` or `&str`.
    type Token<'a>: Copy + Debug;
}

pub(crate) trait Sealed {
    fn ids(&self) -> &crate::Model;

    /// Says that the tokens of these symbols will soon be asked for.
    fn prefetch(&self, _symbols: &[u32]) {}

    fn symbol(&self, token: <Self as Vocabulary>::Token<'_>) -> Option<u32>
    where
        Self: Vocabulary;

    fn token(&self, symbol: u32) -> <Self as Vocabulary>::Token<'_>
    where
        Self: Vocabulary;
}

pub(crate) const PADDING: u32 = 0;

/// Merges two ascending lists of tokens into `push`. Returns the new symbol of each list's symbols.
pub(crate) fn unite<T: Ord>(
    ours: impl Iterator<Item = T>,
    theirs: impl Iterator<Item = T>,
    mut push: impl FnMut(T),
) -> [Vec<u32>; 2] {
    let (mut ours, mut theirs) = (ours.peekable(), theirs.peekable());
    let mut symbols = [vec![PADDING], vec![PADDING]];
    for symbol in 1.. {
        let order = match (ours.peek(), theirs.peek()) {
            (Some(a), Some(b)) => a.cmp(b),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => break,
        };
        let (a, b) = (ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge()));
        symbols[0].extend(a.is_some().then_some(symbol));
        symbols[1].extend(b.is_some().then_some(symbol));
        a.or(b).into_iter().for_each(&mut push);
    }
    symbols
}
