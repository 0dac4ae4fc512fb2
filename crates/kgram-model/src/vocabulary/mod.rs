//! Tokens and their symbols.
//!
//! A *token* is an id or a word, as callers know it. Inside the crate it is a *symbol*: its rank
//! among the model's tokens, from 1. So symbols sort as their tokens do, and take few bits. An
//! [`Alphabet`] turns ids into symbols and back, and [`Words`] does that for words.

mod alphabet;
mod in_place;
mod interner;
mod symbol;
mod symbol_lists;
mod union;
mod word_hash;
mod word_index;
mod words;

pub(crate) use alphabet::Alphabet;
pub(crate) use in_place::{IdsInPlace, InPlace, WordsInPlace};
pub(crate) use interner::{Interner, Sorted};
pub(crate) use symbol::{PADDING, Symbols, UNKNOWN, misplaced_padding};
pub(crate) use symbol_lists::SymbolLists;
pub(crate) use union::Union;
pub(crate) use words::{Words, WordsBuilder};
