use std::fmt;
use std::path::Path;

use smallvec::SmallVec;

use super::counted::Estimate;
use super::estimate::streaming::Input;
use super::estimator::Estimator;
use crate::scratch::Scratch;
use crate::vocabulary::{PADDING, Symbols, misplaced_padding};
use crate::{Error, MAX_ORDER};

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
pub struct StreamEstimator {
    input: Input,
    options: Estimator,
    memory: usize,
}

impl Estimator {
    /// Begins an estimate of order k + 1 that takes its text as a stream, and allocates at most about
    /// `memory` bytes. The rest goes through files in `folder`, which have no names, and so are gone
    /// however the process ends. It needs the feature `tempfile`.
    ///
    /// # Errors
    ///
    /// If k is 0, k + 1 is above [`MAX_ORDER`] or below the number of thresholds, or no file can be made.
    pub fn stream(
        &self,
        k: usize,
        memory: usize,
        folder: impl AsRef<Path>,
    ) -> Result<StreamEstimator, Error> {
        self.check_order(k)?;
        let input = Input::new(k, Scratch::Folder(folder.as_ref().into()), memory)?;
        Ok(StreamEstimator {
            input,
            options: self.clone(),
            memory,
        })
    }
}

impl StreamEstimator {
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

    /// Adds a run of k + 1 places with its count, as a [trainer](crate::CountTrainer::add_run)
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
        let run: SmallVec<[_; MAX_ORDER]> = run.into_iter().collect();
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
    /// If nothing was added, if runs had padding and were not those of whole sentences, or as [`Self::push`].
    pub fn finish(self) -> Result<Estimate, Error> {
        self.options.count(self.input, self.memory)
    }
}

impl fmt::Debug for StreamEstimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamEstimator")
            .field("k", &self.input.k())
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
