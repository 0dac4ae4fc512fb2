//! What differs between a model over ids and a model over words. How each stores its tokens is in
//! `counts/stored.rs`.

use std::borrow::Borrow;
use std::fmt::Debug;

use crate::counts::stored::StoredTokens;
use crate::memory::Shortage;
use crate::vocabulary::{
    Alphabet, IdsInPlace, InPlace, Interner, Sorted, Words, WordsBuilder, WordsInPlace,
};

/// What a [`CountModel`](crate::CountModel) or a [`PhraseIndex`](crate::PhraseIndex) counts: `u32`
/// for ids, or `str` for words. No other type can implement it.
#[allow(
    private_bounds,
    reason = "a private supertrait seals it, and hides its methods"
)]
pub trait Token: TokenKind {
    /// How a model gives out one token: as a `u32`, or as a `&str`.
    type Ref<'a>: AsToken<Self> + Copy + Debug + Ord + Sync;
}

impl Token for u32 {
    type Ref<'a> = u32;
}

impl Token for str {
    type Ref<'a> = &'a str;
}

/// What can be passed as a token `T`: whatever borrows as a `u32`, or can be viewed as a `str`.
pub trait AsToken<T: Token + ?Sized> {
    /// Returns the token.
    fn as_token(&self) -> T::Ref<'_>;
}

impl<I: Borrow<u32>> AsToken<u32> for I {
    #[inline]
    fn as_token(&self) -> u32 {
        *self.borrow()
    }
}

impl<W: AsRef<str>> AsToken<str> for W {
    #[inline]
    fn as_token(&self) -> &str {
        self.as_ref()
    }
}

/// How the tokens of one kind become symbols, and back.
pub(crate) trait TokenKind: 'static {
    /// The distinct tokens of a model.
    type TokenSet: StoredTokens + Send + Sync;
    /// The same, as a phrase index keeps them.
    type InPlace: InPlace<Built = Self::TokenSet>;
    /// What a trainer needs to keep each token as a number, until the symbols are known.
    type Numbering: Clone + Default + Send + Sync;

    /// The name by which users know the model.
    const MODEL_NAME: &str;
    /// The name by which users know the trainer.
    const TRAINER_NAME: &str;

    /// Whether looking up a token waits for memory. Then all tokens of a query are looked up first,
    /// in one stream. Otherwise a count, which takes very little time, looks them up as it goes.
    const LOOKUP_IS_SLOW: bool;

    /// The symbol of a token, or [`UNKNOWN`](crate::vocabulary::UNKNOWN).
    fn symbol(vocabulary: &Self::TokenSet, token: Self::Ref<'_>) -> u32
    where
        Self: Token;

    /// As [`Self::symbol`] for each token.
    fn symbols(
        vocabulary: &Self::TokenSet,
        tokens: impl IntoIterator<Item = impl AsToken<Self>>,
    ) -> impl Iterator<Item = u32>
    where
        Self: Token;

    /// The token of a symbol.
    fn token(vocabulary: &Self::TokenSet, symbol: u32) -> Self::Ref<'_>
    where
        Self: Token;

    /// The vocabulary of tokens that ascend strictly.
    fn from_sorted(tokens: Vec<Self::Ref<'_>>) -> Result<Self::TokenSet, Shortage>
    where
        Self: Token;

    /// Builds any index that looking up a token would build.
    fn prepare(vocabulary: &Self::TokenSet);

    fn memory_usage(vocabulary: &Self::TokenSet) -> usize;

    /// Returns the number that stands for a token while a model is trained.
    fn number(numbering: &mut Self::Numbering, token: Self::Ref<'_>) -> u32
    where
        Self: Token;

    /// Appends a token's number to `text`. That may be a placeholder, which
    /// [`Self::finish_numbering`] fills in.
    fn push_number(numbering: &mut Self::Numbering, token: Self::Ref<'_>, text: &mut Vec<u32>)
    where
        Self: Token;

    /// Makes the vocabulary, and replaces each number by its symbol: those that were pushed onto
    /// `text`, and the `others`.
    fn finish_numbering(
        numbering: Self::Numbering,
        text: &mut [u32],
        others: &mut [u32],
    ) -> Result<Self::TokenSet, Shortage>;

    /// Fails if some token has not fitted into memory.
    fn check_memory(numbering: &Self::Numbering) -> Result<(), Shortage>;

    /// About the most bytes that it takes to make a phrase index's vocabulary of a text that has so
    /// many numbers, of which this is the greatest.
    #[cfg_attr(not(feature = "libsais"), allow(dead_code))]
    fn most_memory(numbering: &Self::Numbering, text_len: usize, greatest: u32) -> usize;

    /// As [`Self::symbols`].
    fn symbols_in_place<'t, W: AsToken<Self> + 't>(
        vocabulary: &Self::InPlace,
        tokens: impl Iterator<Item = &'t W>,
    ) -> impl Iterator<Item = u32>
    where
        Self: Token;

    /// As [`Self::token`], for any number.
    fn token_in_place(vocabulary: &Self::InPlace, symbol: u32) -> Self::Ref<'_>
    where
        Self: Token;
}

impl TokenKind for u32 {
    type TokenSet = Alphabet;
    type InPlace = IdsInPlace;
    /// An id is its own number.
    type Numbering = ();

    const MODEL_NAME: &str = "Model";
    const TRAINER_NAME: &str = "Trainer";
    const LOOKUP_IS_SLOW: bool = false;

    #[inline]
    fn symbol(alphabet: &Alphabet, id: u32) -> u32 {
        alphabet.symbol(id)
    }

    #[inline]
    fn symbols(
        alphabet: &Alphabet,
        ids: impl IntoIterator<Item = impl AsToken<u32>>,
    ) -> impl Iterator<Item = u32> {
        ids.into_iter().map(|id| alphabet.symbol(id.as_token()))
    }

    #[inline]
    fn token(alphabet: &Alphabet, symbol: u32) -> u32 {
        alphabet.id(symbol)
    }

    fn from_sorted(ids: Vec<u32>) -> Result<Alphabet, Shortage> {
        Alphabet::from_sorted(ids)
    }

    /// An alphabet is always ready.
    fn prepare(_: &Alphabet) {}

    fn memory_usage(alphabet: &Alphabet) -> usize {
        alphabet.memory_usage()
    }

    fn number(_: &mut (), id: u32) -> u32 {
        id
    }

    #[inline]
    fn push_number(_: &mut (), id: u32, text: &mut Vec<u32>) {
        text.push(id);
    }

    fn finish_numbering(_: (), text: &mut [u32], others: &mut [u32]) -> Result<Alphabet, Shortage> {
        let alphabet = Alphabet::from_texts(&[text, others])?;
        for ids in [text, others] {
            for id in ids {
                *id = alphabet.symbol(*id);
            }
        }
        Ok(alphabet)
    }

    #[inline]
    fn check_memory(_: &()) -> Result<(), Shortage> {
        Ok(())
    }

    /// The distinct ids are not counted as they come, but cannot be more than either number.
    #[inline]
    fn most_memory(_: &(), text_len: usize, greatest: u32) -> usize {
        const BYTES_PER_ID: usize = 64;
        text_len.min(greatest as usize).saturating_mul(BYTES_PER_ID)
    }

    #[inline]
    fn symbols_in_place<'t, W: AsToken<u32> + 't>(
        vocabulary: &IdsInPlace,
        ids: impl Iterator<Item = &'t W>,
    ) -> impl Iterator<Item = u32> {
        ids.map(|id| vocabulary.symbol(id.as_token()))
    }

    #[inline]
    fn token_in_place(vocabulary: &IdsInPlace, symbol: u32) -> u32 {
        vocabulary.get(symbol)
    }
}

impl TokenKind for str {
    type TokenSet = Words;
    type InPlace = WordsInPlace;
    type Numbering = Interner;

    const MODEL_NAME: &str = "WordModel";
    const TRAINER_NAME: &str = "WordTrainer";
    const LOOKUP_IS_SLOW: bool = true;

    #[inline]
    fn symbol(words: &Words, word: &str) -> u32 {
        words.symbol(word)
    }

    #[inline]
    fn symbols(
        words: &Words,
        tokens: impl IntoIterator<Item = impl AsToken<str>>,
    ) -> impl Iterator<Item = u32> {
        words.symbols(tokens.into_iter().map(TokenAsWord))
    }

    #[inline]
    fn token(words: &Words, symbol: u32) -> &str {
        words.get(symbol)
    }

    fn from_sorted(sorted: Vec<&str>) -> Result<Words, Shortage> {
        let mut words = WordsBuilder::new();
        for word in sorted {
            words.push(word)?;
        }
        Ok(words.finish())
    }

    fn prepare(words: &Words) {
        words.prepare();
    }

    fn memory_usage(words: &Words) -> usize {
        words.memory_usage()
    }

    fn number(interner: &mut Interner, word: &str) -> u32 {
        interner.number(word)
    }

    #[inline]
    fn push_number(interner: &mut Interner, word: &str, text: &mut Vec<u32>) {
        interner.push(word, text);
    }

    fn finish_numbering(
        mut interner: Interner,
        text: &mut [u32],
        others: &mut [u32],
    ) -> Result<Words, Shortage> {
        interner.flush(text);
        let Sorted { words, symbols } = interner.finish()?;
        for numbers in [text, others] {
            for number in numbers {
                *number = symbols[*number as usize];
            }
        }
        Ok(words)
    }

    #[inline]
    fn check_memory(interner: &Interner) -> Result<(), Shortage> {
        interner.check_memory()
    }

    #[inline]
    fn most_memory(interner: &Interner, _: usize, _: u32) -> usize {
        interner.most_memory()
    }

    #[inline]
    fn symbols_in_place<'t, W: AsToken<str> + 't>(
        vocabulary: &WordsInPlace,
        words: impl Iterator<Item = &'t W>,
    ) -> impl Iterator<Item = u32> {
        vocabulary.symbols(words.map(|word| word.as_token()))
    }

    #[inline]
    fn token_in_place(vocabulary: &WordsInPlace, symbol: u32) -> &str {
        vocabulary.get(symbol)
    }
}

/// Lets [`Words`], which knows nothing of [`AsToken`], read a token as a string.
struct TokenAsWord<W>(W);

impl<W: AsToken<str>> AsRef<str> for TokenAsWord<W> {
    #[inline]
    fn as_ref(&self) -> &str {
        self.0.as_token()
    }
}
