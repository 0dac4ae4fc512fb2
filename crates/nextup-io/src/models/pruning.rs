//! The options of an estimate, with a vocabulary that is split once the split is known.

use std::io::Read;
use std::sync::Arc;

use kgram_model::Term;
use kgram_model::lm::Estimator;

use crate::arpa;
use crate::corpus::Split;
use crate::error::Error;
use crate::text::whole::{TABLE, read_text};

/// About how many bytes a word of a vocabulary takes in a set, beside its letters.
const BYTES_PER_WORD: usize = 72;

/// What an estimate leaves out.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Pruning {
    estimator: Estimator,
    vocabulary: Option<Arc<str>>,
}

impl Pruning {
    /// Keeps every n-gram.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the n-grams that occur at most so often: a threshold for each order from the first,
    /// of which the last holds for the rest. A single one holds for all orders but the first.
    ///
    /// # Errors
    ///
    /// As [`Estimator::prune`].
    pub fn thresholds(mut self, thresholds: &[u64]) -> Result<Self, Error> {
        self.estimator = match *thresholds {
            [single] => self.estimator.prune(&[0, single])?,
            _ => self.estimator.prune(thresholds)?,
        };
        Ok(self)
    }

    /// Keeps only the n-grams whose words are all in this text, which is split as the corpus is.
    ///
    /// # Errors
    ///
    /// If it is not text, or is blank.
    pub fn vocabulary(mut self, reader: impl Read) -> Result<Self, Error> {
        let text = read_text(reader, TABLE)?;
        if text.trim().is_empty() {
            return Err(Error::unsuitable("the words of a vocabulary", "none"));
        }
        self.vocabulary = Some(text.into());
        Ok(self)
    }

    pub(super) fn has_vocabulary(&self) -> bool {
        self.vocabulary.is_some()
    }

    pub(super) fn estimator(&self, split: Split) -> Estimator {
        let estimator = self.estimator.clone();
        if !self.has_vocabulary() {
            return estimator;
        }
        estimator.vocabulary(self.pieces().flat_map(|piece| split.split(piece)))
    }

    /// Returns about how many bytes it and its estimator take.
    pub(super) fn memory(&self) -> usize {
        self.pieces()
            .map(|piece| BYTES_PER_WORD + 2 * piece.len())
            .sum()
    }

    /// Other toolkits list their markers too, which a split might take apart.
    fn pieces(&self) -> impl Iterator<Item = &str> {
        let text = self.vocabulary.as_deref().unwrap_or_default();
        text.split_ascii_whitespace()
            .filter(|piece| matches!(arpa::term(piece), Term::Word(_)))
    }
}

/// A model of nothing but the markers would score every text as likely.
pub(super) fn check_some_are_kept(word_count: usize) -> Result<(), Error> {
    if word_count == 0 {
        let expected = "a vocabulary that has some of the corpus's words";
        return Err(Error::unsuitable(expected, "none of them"));
    }
    Ok(())
}
