use std::fmt;
use std::io::Write;
use std::sync::Arc;

#[cfg(feature = "tempfile")]
use smallvec::SmallVec;

#[cfg(feature = "tempfile")]
use super::Estimator;
#[cfg(feature = "tempfile")]
use super::estimate::streaming::Input;
use super::estimate::streaming::{Counted, Sequence, memory_for_tables, smooth, to_probing};
use super::stored::{Contents, ngram_seed};
use super::tables::Tables;
use super::term::Terms;
use super::trie::TrieWriter;
#[cfg(feature = "tempfile")]
use crate::vocabulary::{PADDING, Symbols, misplaced_padding};
use crate::{Error, LanguageModel, Term};

/// An estimate that takes sentences, or counted runs, within a budget of memory. See
/// [`Estimator::stream`].
///
/// ```
/// use kgram_model::lm::{Estimator, LanguageModel};
///
/// let mut stream = Estimator::new().stream(2, 300_000_000, std::env::temp_dir())?;
/// for line in ["the tide turns", "the ferry leaves"] {
///     stream.add_sentence(line.split(' '))?;
/// }
/// let mut file = Vec::new();
/// stream.finish()?.write_compact(&mut file)?;
/// assert!(LanguageModel::open(file)?.is_compact());
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[cfg(feature = "tempfile")]
pub struct StreamEstimator {
    input: Input,
    options: Estimator,
    memory: usize,
}

#[cfg(feature = "tempfile")]
impl StreamEstimator {
    pub(super) fn new(input: Input, options: Estimator, memory: usize) -> Self {
        Self {
            input,
            options,
            memory,
        }
    }

    /// Adds a sentence. One that has no words does not count.
    ///
    /// # Errors
    ///
    /// As [`Self::push`].
    pub fn add_sentence(
        &mut self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        for word in words {
            self.push(word.as_ref())?;
        }
        self.end_sentence();
        Ok(())
    }

    /// Adds a word to the current sentence.
    ///
    /// # Errors
    ///
    /// If the distinct words alone are past the budget, or a file cannot be written. The estimate
    /// is then of no more use.
    #[inline]
    pub fn push(&mut self, word: &str) -> Result<(), Error> {
        self.input.push(word)
    }

    /// Ends the current sentence.
    #[inline]
    pub fn end_sentence(&mut self) {
        self.input.end_sentence();
    }

    /// Adds a run of k + 1 places with its count, as [`WordTrainer::add_run`](crate::CountTrainer::add_run)
    /// does. `None` is padding.
    ///
    /// # Errors
    ///
    /// If it has another length or padding between its words, if the counts add up to more than
    /// `u64::MAX`, or as [`Self::push`].
    pub fn add_run(
        &mut self,
        run: impl IntoIterator<Item = Option<impl AsRef<str>>>,
        count: u64,
    ) -> Result<(), Error> {
        let run: SmallVec<[_; crate::MAX_ORDER]> = run.into_iter().collect();
        let expected = self.input.k() + 1;
        if run.len() != expected {
            let tokens = run.len();
            return Err(Error::RunLength { tokens, expected });
        }
        if let Some(place) = misplaced_padding(run.iter().map(Option::is_none)) {
            return Err(Error::MisplacedPadding { place });
        }
        // A run that never occurs must not bring its words into the model.
        if count == 0 {
            return Ok(());
        }
        let mut numbers = Symbols::new();
        for place in run {
            numbers.push(match place {
                Some(word) => self.input.number(word.as_ref())?,
                None => PADDING,
            });
        }
        self.input.add_run(&numbers, count)
    }

    /// Counts the n-grams of every order.
    ///
    /// # Errors
    ///
    /// If nothing was added, or as [`Self::push`].
    pub fn finish(self) -> Result<Estimate, Error> {
        self.options.count(self.input, self.memory)
    }
}

#[cfg(feature = "tempfile")]
impl fmt::Debug for StreamEstimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamEstimator")
            .field("k", &self.input.k())
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

/// A model whose n-grams are counted, and that can be given out in any one form.
///
/// Its numbers are those that an estimate in memory gives, and its bytes depend neither on the budget
/// nor on the threads. Each form fails if a temporary file does, or if counted runs had padding and
/// were not those of whole documents.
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
