use std::fmt;
use std::io::Write;
use std::sync::Arc;

use super::estimate::streaming::{Counted, Sequence, memory_for_tables, smooth, to_probing};
use super::form::Tables;
use super::stored::{Contents, ngram_seed};
use super::term::Terms;
use super::trie::TrieWriter;
use crate::{Error, LanguageModel, Term};

/// A model whose n-grams are counted, and that can be given out in any one form.
///
/// Its numbers are those that an estimate in memory gives, and its bytes depend neither on the budget
/// nor on the threads. Each form fails if a temporary file does.
#[cfg_attr(not(feature = "tempfile"), allow(unreachable_pub))]
pub struct Estimate {
    counted: Counted,
    note: String,
    memory: usize,
}

#[cfg_attr(not(feature = "tempfile"), allow(dead_code, unreachable_pub))]
impl Estimate {
    pub(super) fn new(counted: Counted, memory: usize) -> Self {
        Self {
            counted,
            note: String::new(),
            memory,
        }
    }

    /// Sets a note for the model to carry, such as how its text was split.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.note = note.into();
        self
    }

    /// Returns the number of n-grams of each length from 1. The three markers are unigrams too.
    pub fn ngram_counts(&self) -> Vec<u64> {
        self.counted.ngram_counts()
    }

    /// Returns each word, in the order of their bytes.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.counted.words.iter()
    }

    /// As [`LanguageModel::fallback_orders`].
    pub fn fallback_orders(&self) -> impl Iterator<Item = usize> + use<> {
        let fallback_orders = self.counted.fallback_orders();
        (1..=self.ngram_counts().len()).filter(move |&order| fallback_orders.contains(order))
    }

    /// Makes the fast form, which is built in memory.
    ///
    /// # Errors
    ///
    /// If that would pass the budget, or as [the type](Self) says.
    pub fn into_model(mut self) -> Result<LanguageModel, Error> {
        let for_words = (self.memory - self.counted.spare_memory) as u64;
        let needed = memory_for_tables(&self.ngram_counts()) + for_words;
        if needed > self.memory as u64 {
            return Err(Error::ModelTooLarge { needed });
        }
        let fallback_orders = self.counted.fallback_orders();
        let seed = self.counted.words.seed_for_storing();
        let tables = to_probing(&mut self.counted, ngram_seed(seed))?;
        Ok(LanguageModel::new(Contents {
            note: self.note,
            fallback_orders,
            words: Arc::new(self.counted.words.for_storing()?),
            tables: Tables::Probing(tables),
        }))
    }

    /// Writes the compact form, which [`LanguageModel::open`] takes. It keeps to the budget.
    ///
    /// # Errors
    ///
    /// If the writer fails, or as [the type](Self) says.
    pub fn write_compact(mut self, writer: impl Write) -> Result<(), Error> {
        let fallback_orders = self.counted.fallback_orders();
        let mut trie = TrieWriter::new(&self.counted.scratch, self.ngram_counts().len())?;
        smooth(&mut self.counted, Sequence::Ascending, |ngram| {
            trie.add(ngram)
        })??;
        trie.finish(
            &self.note,
            fallback_orders.bits,
            &self.counted.words,
            writer,
        )
    }

    /// As [`LanguageModel::visit_ngrams`]. It keeps to the budget.
    ///
    /// # Errors
    ///
    /// The first that `take` returns, or as [the type](Self) says.
    pub fn visit_ngrams<E: From<Error>>(
        mut self,
        mut take: impl FnMut(&[Term], f32, f32) -> Result<(), E>,
    ) -> Result<(), E> {
        let words = self.counted.words.share();
        let mut terms = Terms::new(&words);
        smooth(&mut self.counted, Sequence::Ascending, |ngram| {
            take(
                terms.of(ngram.symbols),
                ngram.log10_probability,
                ngram.backoff.log10(),
            )
        })?
    }
}

impl fmt::Debug for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Estimate")
            .field("ngram_counts", &self.ngram_counts())
            .finish_non_exhaustive()
    }
}
