use std::fmt;

use super::ngram::Markers;
use crate::MAX_ORDER;
use crate::vocabulary::{PADDING, Words};

/// A word or a marker, in an n-gram of a [`LanguageModel`](crate::LanguageModel). A marker displays
/// as ARPA files spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term<'a> {
    /// A word, however it is spelt.
    Word(&'a str),
    /// Every word that the model lacks.
    Unknown,
    /// The start of a sentence.
    Start,
    /// The end of a sentence.
    End,
}

impl<'a> Term<'a> {
    /// The term that a symbol stands for, in a model of these words.
    #[inline]
    pub(super) fn of_symbol(symbol: u32, words: &'a Words) -> Self {
        let markers = Markers::after_words(words.len());
        if symbol == markers.unknown() {
            Self::Unknown
        } else if symbol == markers.start() {
            Self::Start
        } else if symbol == markers.end() {
            Self::End
        } else {
            Self::Word(words.get(symbol))
        }
    }

    /// Returns the word, or `<unk>`, `<s>` or `</s>`.
    pub fn as_str(&self) -> &'a str {
        match self {
            Self::Word(word) => word,
            Self::Unknown => "<unk>",
            Self::Start => "<s>",
            Self::End => "</s>",
        }
    }
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Spells n-grams that come in order. Each shares most of its terms with the one before.
pub(super) struct Terms<'a> {
    words: &'a Words,
    symbols: [u32; MAX_ORDER],
    terms: [Term<'a>; MAX_ORDER],
}

impl<'a> Terms<'a> {
    pub(super) fn new(words: &'a Words) -> Self {
        Self {
            words,
            symbols: [PADDING; MAX_ORDER],
            terms: [Term::of_symbol(PADDING, words); MAX_ORDER],
        }
    }

    #[inline]
    pub(super) fn of(&mut self, symbols: &[u32]) -> &[Term<'a>] {
        for (index, &symbol) in symbols.iter().enumerate() {
            if self.symbols[index] != symbol {
                self.symbols[index] = symbol;
                self.terms[index] = Term::of_symbol(symbol, self.words);
            }
        }
        &self.terms[..symbols.len()]
    }
}
