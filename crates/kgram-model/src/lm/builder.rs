use std::fmt;
use std::sync::Arc;

use super::estimate::FallbackOrders;
use super::form::Tables;
use super::ngram::Markers;
use super::probing::{Logarithms, NgramList, assemble};
use super::stored::{Contents, ngram_seed};
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::{Interner, Sorted, Words};
use crate::{Error, LanguageModel, MAX_ORDER, Term};

// Symbols are known only once all words have come. Until then a word has the interner's number for
// it, and the markers have these, which no word's number reaches.
const NUMBER_OF_UNKNOWN: u32 = u32::MAX - 2;
const NUMBER_OF_START: u32 = u32::MAX - 1;
const NUMBER_OF_END: u32 = u32::MAX;

/// What a marker gets if it was not added. KenLM gives the same to an unknown word that its file
/// does not list.
const UNLISTED_MARKER: Logarithms = Logarithms {
    probability: -100.0,
    backoff: 0.0,
};

/// Takes n-grams whose probabilities were estimated elsewhere, and makes a [`LanguageModel`].
///
/// They may come in any order. A marker that is in none of them gets a log10 probability of −100.
/// If an n-gram was pruned although longer ones begin with it, it is put back, with the probability
/// that backing off gives it.
///
/// ```
/// use kgram_model::{Ends, LanguageModelBuilder, Term};
///
/// let mut builder = LanguageModelBuilder::new(2)?;
/// builder.add(&[Term::Word("ho")], -1.0, -0.5)?;
/// builder.add(&[Term::Word("ho"), Term::Word("ho")], -0.25, 0.0)?;
/// let model = builder.finish()?;
/// assert_eq!(model.score(["ho", "ho", "hum"], Ends::Neither).log10_probability(), -101.75);
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct LanguageModelBuilder {
    interner: Interner,
    /// The n-grams of each length from 1. They hold numbers in place of symbols.
    lists: Vec<NgramList>,
    /// The index of the list that was added to last. The interner looks words up in batches, so it
    /// may still owe that list some numbers.
    latest_list: usize,
}

impl LanguageModelBuilder {
    /// Starts a model whose longest n-grams have this length.
    ///
    /// # Errors
    ///
    /// If that is 0, or above [`MAX_ORDER`].
    pub fn new(order: usize) -> Result<Self, Error> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::Order { order });
        }
        Ok(Self {
            interner: Interner::default(),
            lists: (1..=order).map(NgramList::new).collect(),
            latest_list: 0,
        })
    }

    /// Adds an n-gram, with the logarithms to base 10 of its last term's probability after the
    /// others, and of its back-off weight, which is 0 if it has none.
    ///
    /// # Errors
    ///
    /// If it is empty or longer than the order, or a value is not a number or positive infinity,
    /// or memory runs out.
    #[inline]
    pub fn add(
        &mut self,
        terms: &[Term],
        log10_probability: f32,
        log10_backoff: f32,
    ) -> Result<(), Error> {
        let longest = self.lists.len();
        if !(1..=longest).contains(&terms.len()) {
            return Err(Error::PhraseLength {
                tokens: terms.len(),
                longest,
            });
        }
        check_logarithm(log10_probability)?;
        check_logarithm(log10_backoff)?;

        let list_index = terms.len() - 1;
        if list_index != self.latest_list {
            self.flush_interner();
            self.latest_list = list_index;
        }

        let list = &mut self.lists[list_index];
        list.reserve_one()?;
        for term in terms {
            match term {
                Term::Word(word) => self.interner.push(word, &mut list.symbols),
                Term::Unknown => list.symbols.push(NUMBER_OF_UNKNOWN),
                Term::Start => list.symbols.push(NUMBER_OF_START),
                Term::End => list.symbols.push(NUMBER_OF_END),
            }
        }

        // The longest n-grams are never a context, so a weight of theirs would never be used.
        let is_longest = terms.len() == longest;
        list.logarithms.push(Logarithms {
            probability: log10_probability,
            backoff: if is_longest { 0.0 } else { log10_backoff },
        });
        Ok(self.interner.check_memory()?)
    }

    /// Makes the model.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// If an n-gram was added twice, or has a term that is no unigram, or memory runs out.
    pub fn finish(mut self) -> Result<LanguageModel, Error> {
        self.flush_interner();
        let mut lists = self.lists;
        let Sorted { words, symbols } = self.interner.finish()?;
        let words = words.for_storing()?;
        let markers = Markers::after_words(words.len());

        for list in &mut lists {
            replace_numbers_with_symbols(list, &symbols, markers);
        }

        let has_unigram = symbols_with_unigrams(&lists[0], markers)?;
        for list in &lists[1..] {
            check_terms_have_unigrams(list, &has_unigram, &words)?;
        }
        for marker in markers.all() {
            if !has_unigram[marker as usize] {
                lists[0].push(&[marker], UNLISTED_MARKER)?;
            }
        }

        let tables = assemble(lists, markers, ngram_seed(words.seed()))?;
        Ok(LanguageModel::new(Contents {
            note: String::new(),
            fallback_orders: FallbackOrders::default(),
            words: Arc::new(words),
            tables: Tables::Probing(tables),
        }))
    }

    /// Has the interner fill in the numbers that it still owes.
    fn flush_interner(&mut self) {
        let list = &mut self.lists[self.latest_list];
        self.interner.flush(&mut list.symbols);
    }
}

/// Negative infinity passes, since it is the logarithm of 0.
#[inline]
fn check_logarithm(value: f32) -> Result<(), Error> {
    if value.is_nan() || value == f32::INFINITY {
        return Err(Error::Logarithm { value });
    }
    Ok(())
}

/// `word_symbols` has the symbol for each of the interner's numbers.
fn replace_numbers_with_symbols(list: &mut NgramList, word_symbols: &[u32], markers: Markers) {
    for term in &mut list.symbols {
        *term = match *term {
            NUMBER_OF_UNKNOWN => markers.unknown(),
            NUMBER_OF_START => markers.start(),
            NUMBER_OF_END => markers.end(),
            number => word_symbols[number as usize],
        };
    }
}

/// For each symbol, whether it is among the unigrams.
fn symbols_with_unigrams(unigrams: &NgramList, markers: Markers) -> Result<Vec<bool>, Shortage> {
    let mut has_unigram = memory::zeroed(markers.symbol_count(), Purpose::Ngrams)?;
    for &symbol in &unigrams.symbols {
        has_unigram[symbol as usize] = true;
    }
    Ok(has_unigram)
}

/// Backing off ends at a unigram, so every term of a longer n-gram needs one.
fn check_terms_have_unigrams(
    list: &NgramList,
    has_unigram: &[bool],
    words: &Words,
) -> Result<(), Error> {
    for (position, &symbol) in list.symbols.iter().enumerate() {
        if !has_unigram[symbol as usize] {
            return Err(Error::NoUnigram {
                term: Term::of_symbol(symbol, words).to_string(),
                length: list.ngram_len,
                index: position / list.ngram_len,
            });
        }
    }
    Ok(())
}

impl fmt::Debug for LanguageModelBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LanguageModelBuilder")
            .field("order", &self.lists.len())
            .finish_non_exhaustive()
    }
}
