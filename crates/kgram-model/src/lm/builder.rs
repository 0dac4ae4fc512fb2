use std::fmt;
use std::sync::Arc;

use super::parts::Parts;
use super::probing::{Listed, Markers, assemble};
use crate::vocabulary::{Interner, Sorted};
use crate::{Error, LanguageModel, MAX_ORDER, Term};

/// In the order of their symbols. Until the words are sorted they have the greatest numbers.
const MARKERS: [Term; 3] = [Term::Unknown, Term::Start, Term::End];
const FIRST_MARKER: u32 = u32::MAX - 2;

/// What KenLM gives an unknown word that its file does not list.
const UNLISTED: f32 = -100.0;

/// Takes n-grams whose probabilities were estimated elsewhere, and makes a [`LanguageModel`].
///
/// They may come in any order. A marker that is in none gets a log10 probability of −100. An n-gram
/// that longer ones begin with, but that was pruned, is put back as backing off would score it.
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
    listed: Vec<Listed>,
    /// The index of the list for which the interner may still hold words.
    latest: usize,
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
            listed: vec![Listed::default(); order],
            latest: 0,
        })
    }

    /// Adds an n-gram, with the logarithms to base 10 of its last term's probability after the
    /// others, and of its back-off weight, which is 0 if it has none.
    ///
    /// # Errors
    ///
    /// If it is empty or longer than the order, or a value is not a number or positive infinity.
    #[inline]
    pub fn add(
        &mut self,
        terms: &[Term],
        log10_probability: f32,
        log10_backoff: f32,
    ) -> Result<(), Error> {
        let (values, longest) = ([log10_probability, log10_backoff], self.listed.len());
        if !(1..=longest).contains(&terms.len()) {
            return Err(Error::PhraseLength {
                tokens: terms.len(),
                longest,
            });
        }
        if let Some(&value) = values
            .iter()
            .find(|value| value.is_nan() || **value == f32::INFINITY)
        {
            return Err(Error::Logarithm { value });
        }
        if self.latest != terms.len() - 1 {
            self.interner.flush(&mut self.listed[self.latest].symbols);
            self.latest = terms.len() - 1;
        }
        let listed = &mut self.listed[self.latest];
        // The longest n-grams are never a context.
        listed.values.push(if terms.len() == longest {
            [log10_probability, 0.0]
        } else {
            values
        });
        for term in terms {
            if let Term::Word(word) = term {
                self.interner.push(word, &mut listed.symbols);
            } else {
                listed
                    .symbols
                    .push(FIRST_MARKER + MARKERS.partition_point(|marker| marker < term) as u32);
            }
        }
        Ok(())
    }

    /// Makes the model.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// If an n-gram was added twice, or has a term that is no unigram.
    pub fn finish(mut self) -> Result<LanguageModel, Error> {
        self.interner.flush(&mut self.listed[self.latest].symbols);
        let Self {
            interner,
            mut listed,
            ..
        } = self;
        let Sorted { words, symbols } = interner.finish();
        let words = Arc::new(words.for_storing());
        let markers = Markers(words.len());
        let mut is_unigram = vec![false; markers.symbols()];
        for (ngrams, length) in listed.iter_mut().zip(1..) {
            for (at, number) in ngrams.symbols.iter_mut().enumerate() {
                let marker = number.checked_sub(FIRST_MARKER);
                *number = marker.map_or_else(
                    || symbols[*number as usize],
                    |marker| markers.unknown() + marker,
                );
                if length == 1 {
                    is_unigram[*number as usize] = true;
                } else if !is_unigram[*number as usize] {
                    let term = marker
                        .map_or_else(|| Term::Word(words.get(*number)), |at| MARKERS[at as usize]);
                    return Err(Error::NoUnigram {
                        term: term.to_string(),
                        length,
                        index: at / length,
                    });
                }
            }
        }
        for marker in
            (markers.unknown()..=markers.end()).filter(|&marker| !is_unigram[marker as usize])
        {
            listed[0].symbols.push(marker);
            listed[0].values.push([UNLISTED, 0.0]);
        }
        let backoff = assemble(listed, markers, words.seed() as u32)?;
        Ok(LanguageModel::new(Parts {
            note: String::new(),
            fallbacks: 0,
            words,
            backoff,
        }))
    }
}

impl fmt::Debug for LanguageModelBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LanguageModelBuilder")
            .field("order", &self.listed.len())
            .finish_non_exhaustive()
    }
}
