//! Tokens and their symbols.
//!
//! A token is an id or a word, as callers know it. Inside, it is a *symbol*: its rank among the
//! model's tokens, from 1. An [`Alphabet`] turns ids into symbols and back, and a [`Lexicon`] words.

mod alphabet;
mod interner;
mod lexicon;
mod symbol_lists;
mod word_index;
mod word_list;
mod words;

use std::cmp::Ordering;

pub(crate) use alphabet::Alphabet;
pub(crate) use interner::Interner;
pub(crate) use lexicon::Lexicon;
pub(crate) use symbol_lists::SymbolLists;
pub(crate) use word_index::WordIndex;
pub(crate) use word_list::WordList;
pub(crate) use words::Words;

/// The symbol before a document's start and after its end.
pub(crate) const PADDING: u32 = 0;

/// The symbol of a token that the model has not seen.
pub(crate) const UNKNOWN: u32 = u32::MAX;

pub(crate) type Symbols = smallvec::SmallVec<[u32; 12]>;

/// Where a run has padding that is neither before nor after its tokens.
pub(crate) fn misplaced_padding(
    mut is_padding: impl Iterator<Item = bool> + Clone,
) -> Option<usize> {
    let Some(first_token) = is_padding.position(|padding| !padding) else {
        return Some(0);
    };
    let tokens_after = is_padding.position(|padding| padding)?;
    is_padding
        .any(|padding| !padding)
        .then_some(first_token + tokens_after + 1)
}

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
        let (a, b) = (
            ours.next_if(|_| order.is_le()),
            theirs.next_if(|_| order.is_ge()),
        );
        symbols[0].extend(a.is_some().then_some(symbol));
        symbols[1].extend(b.is_some().then_some(symbol));
        a.or(b).into_iter().for_each(&mut push);
    }
    symbols
}
