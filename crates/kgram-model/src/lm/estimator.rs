use std::collections::BTreeSet;
use std::sync::Arc;

use super::counted::Estimate;
use super::estimate::streaming::{self, Input};
use super::estimate::{Thresholds, estimate};
use super::form::Tables;
use super::ngram::Markers;
use super::stored::{Contents, ngram_seed};
use crate::counts::Table;
use crate::scratch::Scratch;
use crate::vocabulary::Symbols;
use crate::{Error, LanguageModel, MAX_ORDER, Model, WordModel};

/// The options of an estimate by interpolated modified Kneser-Ney, which gives KenLM's numbers.
///
/// ```
/// use kgram_model::WordModel;
/// use kgram_model::lm::Estimator;
///
/// let lines = ["the tide turns", "the ferry leaves", "the ferry turns"];
/// let counts = WordModel::train(2, lines.map(|line| line.split(' ')))?;
/// let estimator = Estimator::new().prune(&[0, 0, 1])?.vocabulary(["the", "ferry", "turns"]);
/// assert!(estimator.estimate(&counts)?.ngram_counts().eq([6, 4, 1]));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Estimator {
    thresholds: Thresholds,
    vocabulary: Option<Arc<BTreeSet<String>>>,
}

impl Estimator {
    /// Keeps every n-gram.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the n-grams that occur at most so often. There is a threshold for each order from
    /// the first, and the last holds for the rest.
    ///
    /// # Errors
    ///
    /// If the first is not 0, or one is below the one before it.
    pub fn prune(self, thresholds: &[u64]) -> Result<Self, Error> {
        let thresholds = Thresholds::new(thresholds)?;
        Ok(Self { thresholds, ..self })
    }

    /// Keeps only the n-grams whose words are all among these. Every other word is then unknown.
    pub fn vocabulary(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self {
            vocabulary: Some(Arc::new(words)),
            ..self
        }
    }

    /// Estimates a model of order k + 1 in memory. Each document is a sentence, and the note is that
    /// of `counts`. If the corpus is too small, see [`LanguageModel::fallback_orders`].
    ///
    /// Counts that have no padding at all, as published n-grams do, give a model that has never seen
    /// a sentence start or end.
    ///
    /// Takes O(n log n) time for n n-grams, and about 100 bytes for each at the peak.
    ///
    /// # Errors
    ///
    /// If k + 1 is above [`MAX_ORDER`] or below the number of thresholds, if there are no counts, if
    /// they have padding and are not those of whole documents, or if memory runs out.
    pub fn estimate(&self, counts: &WordModel) -> Result<LanguageModel, Error> {
        let table = counts.table();
        self.check_order(table.k())?;
        let opens_sentences = table.rows_from_tokens().start > 0;
        if self.vocabulary.is_some() || !opens_sentences {
            return self.estimate_by_sorting(table, counts.words().iter(), counts.note());
        }

        let words = counts.words().for_storing()?;
        let markers = Markers::after_words(words.len());
        let estimated = estimate(table, markers, ngram_seed(words.seed()), &self.thresholds)?;
        Ok(LanguageModel::new(Contents {
            note: counts.note().into(),
            fallback_orders: estimated.fallback_orders,
            words: Arc::new(words),
            tables: Tables::Probing(estimated.tables),
        }))
    }

    /// As [`Self::estimate`], for counts of token ids. The model's words are the ids in decimal, and
    /// [`LanguageModel::score_tokens`] takes them as numbers.
    ///
    /// # Errors
    ///
    /// As [`Self::estimate`].
    pub fn estimate_ids(&self, counts: &Model) -> Result<LanguageModel, Error> {
        self.check_order(counts.k())?;
        let words = counts.tokens().map(|id| id.to_string());
        self.estimate_by_sorting(counts.table(), words, counts.note())
    }

    pub(super) fn check_order(&self, k: usize) -> Result<(), Error> {
        let order = k.saturating_add(1);
        if order > MAX_ORDER {
            return Err(Error::Order { order });
        }
        self.thresholds.check_order(order)
    }

    /// Takes a table through the way that a stream goes, with its spools in memory. That way can leave
    /// words out, put them in another order, and do without padding.
    fn estimate_by_sorting(
        &self,
        table: &Table,
        words: impl Iterator<Item = impl AsRef<str>>,
        note: &str,
    ) -> Result<LanguageModel, Error> {
        let mut input = Input::new(table.k(), Scratch::Memory, usize::MAX)?;
        // They are distinct, so each gets its symbol in the table for a number.
        for word in words {
            input.number(word.as_ref())?;
        }
        for row in 0..table.len() {
            let places: Symbols = table.symbols(row).collect();
            input.add_run(&places, table.count(row))?;
        }
        self.count(input, usize::MAX)?.with_note(note).into_model()
    }

    pub(super) fn count(&self, input: Input, memory: usize) -> Result<Estimate, Error> {
        let vocabulary = self.vocabulary.as_deref();
        let is_wanted = |word: &str| vocabulary.is_none_or(|words| words.contains(word));
        let counted = streaming::count(input, &self.thresholds, is_wanted)?;
        Ok(Estimate::new(counted, memory))
    }
}
