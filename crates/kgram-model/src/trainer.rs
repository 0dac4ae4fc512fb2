use std::borrow::Borrow;
use std::fmt;

use smallvec::SmallVec;

use crate::counts::{self, Table};
use crate::error::{Error, check_k};
use crate::vocabulary::{Alphabet, Interner, PADDING, misplaced_padding};
use crate::{Model, WordModel};

/// Takes documents of ids, or runs that were counted elsewhere, and makes a [`Model`].
///
/// It holds four bytes for each token until [`Self::finish`], which needs room for a few times the
/// distinct runs besides.
///
/// ```
/// let mut trainer = kgram_model::Trainer::new(1)?;
/// trainer.extend([7, 8]);
/// trainer.end_document();
/// trainer.push(9);
/// let model = trainer.finish()?;
/// assert_eq!((model.count([7, 8])?, model.count([8, 9])?), (1, 0));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct Trainer {
    k: usize,
    text: Vec<u32>,
    document_ends: Vec<usize>,
    /// The tokens of the counted runs, without their padding.
    run_tokens: Vec<u32>,
    runs: Vec<CountedRun>,
}

#[derive(Clone, Copy)]
struct CountedRun {
    padding_before: u16,
    tokens: u16,
    count: u64,
}

impl Trainer {
    /// Starts a model that counts runs of `k` + 1 tokens.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or above [`MAX_K`](crate::MAX_K).
    pub fn new(k: usize) -> Result<Self, Error> {
        check_k(k)?;
        let (text, document_ends, run_tokens, runs) = Default::default();
        Ok(Self {
            k,
            text,
            document_ends,
            run_tokens,
            runs,
        })
    }

    /// Appends a token to the current document.
    #[inline]
    pub fn push(&mut self, token: u32) {
        self.text.push(token);
    }

    /// Ends the current document, unless it is empty. No run crosses into the next.
    pub fn end_document(&mut self) {
        if self.text.len() > self.document_ends.last().copied().unwrap_or(0) {
            self.document_ends.push(self.text.len());
        }
    }

    /// Appends these tokens, and ends the document.
    pub fn add_document(&mut self, tokens: impl IntoIterator<Item = impl Borrow<u32>>) {
        self.text
            .extend(tokens.into_iter().map(|token| *token.borrow()));
        self.end_document();
    }

    /// Adds `count` occurrences of a run of k + 1 places, as [`Model::runs`] gives them. `None` is
    /// the padding before a document's start or after its end.
    ///
    /// Runs need no padding. A phrase shorter than a run counts the runs that begin with it, so
    /// without padding it is missed among the last k tokens of a document.
    ///
    /// ```
    /// let mut trainer = kgram_model::Trainer::new(1)?;
    /// trainer.add_run([None, Some(7)], 40)?;
    /// trainer.add_run([Some(7), None], 40)?;
    /// assert_eq!(trainer.finish()?.total_documents(), 40);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the run has another length, no token, or padding between its tokens.
    pub fn add_run(
        &mut self,
        run: impl IntoIterator<Item = Option<u32>>,
        count: u64,
    ) -> Result<(), Error> {
        self.add_run_of(run, count, |&id| id)
    }

    /// `id` is called only for the tokens of a run that is taken.
    fn add_run_of<T>(
        &mut self,
        run: impl IntoIterator<Item = Option<T>>,
        count: u64,
        id: impl FnMut(&T) -> u32,
    ) -> Result<(), Error> {
        let run: SmallVec<[Option<T>; 12]> = run.into_iter().collect();
        if run.len() != self.k + 1 {
            return Err(Error::RunLength {
                tokens: run.len(),
                expected: self.k + 1,
            });
        }
        if let Some(place) = misplaced_padding(run.iter().map(Option::is_none)) {
            return Err(Error::MisplacedPadding { place });
        }
        if count > 0 {
            let padding_before = run.iter().take_while(|token| token.is_none()).count() as u16;
            self.runs.push(CountedRun {
                padding_before,
                tokens: run.iter().flatten().count() as u16,
                count,
            });
            self.run_tokens.extend(run.iter().flatten().map(id));
        }
        Ok(())
    }

    /// Ends the current document, and makes the model.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// If there are over four billion distinct runs, or their counts add up to more than a `u64` holds.
    pub fn finish(self) -> Result<Model, Error> {
        let alphabet = Alphabet::from_text(self.text.iter().chain(&self.run_tokens));
        let table = self.count(alphabet.len(), |id| alphabet.symbol(id))?;
        Ok(Model::new(table, alphabet, String::new()))
    }

    fn count(mut self, highest: u32, symbol: impl Fn(u32) -> u32) -> Result<Table, Error> {
        self.end_document();
        self.text.shrink_to_fit();
        self.text
            .iter_mut()
            .for_each(|token| *token = symbol(*token));
        let from_text = counts::count_text(self.k, highest, &self.text, &self.document_ends)?;
        drop(self.text);
        if self.runs.is_empty() {
            return Ok(from_text);
        }

        let mut symbols = vec![PADDING; self.runs.len() * (self.k + 1)];
        let mut tokens = self.run_tokens.into_iter().map(symbol);
        for (run, places) in self.runs.iter().zip(symbols.chunks_mut(self.k + 1)) {
            let places = &mut places[run.padding_before.into()..][..run.tokens.into()];
            places
                .iter_mut()
                .zip(&mut tokens)
                .for_each(|(place, symbol)| *place = symbol);
        }
        let counts = self.runs.iter().map(|run| run.count);
        let mut table = counts::sum_runs(self.k, highest, &symbols, counts)?;
        if from_text.len() > 0 {
            let same: Vec<u32> = (0..=highest).collect();
            table = counts::merge([(&table, &same), (&from_text, &same)], highest)?;
        }
        Ok(table)
    }
}

/// Appends to the current document, as [`Trainer::push`] does.
impl<T: Borrow<u32>> Extend<T> for Trainer {
    fn extend<I: IntoIterator<Item = T>>(&mut self, tokens: I) {
        tokens
            .into_iter()
            .for_each(|token| self.push(*token.borrow()));
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer")
            .field("k", &self.k)
            .field("tokens", &self.text.len())
            .finish_non_exhaustive()
    }
}

/// Takes documents of words, or runs that were counted elsewhere, and makes a [`WordModel`].
///
/// Each method does what that of [`Trainer`] does.
///
/// ```
/// let mut trainer = kgram_model::WordTrainer::new(1)?;
/// for line in "ebb tide\nflood tide".lines() {
///     trainer.add_document(line.split(' '));
/// }
/// assert_eq!(trainer.finish()?.count(["tide"])?, 2);
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct WordTrainer {
    ids: Trainer,
    interner: Interner,
}

impl WordTrainer {
    /// Starts a model that counts runs of `k` + 1 words.
    ///
    /// # Errors
    ///
    /// As [`Trainer::new`].
    pub fn new(k: usize) -> Result<Self, Error> {
        Ok(Self {
            ids: Trainer::new(k)?,
            interner: Interner::default(),
        })
    }

    /// Appends a word, which is any string, to the current document.
    #[inline]
    pub fn push(&mut self, word: &str) {
        self.interner.push(word, &mut self.ids.text);
    }

    /// Ends the current document, unless it is empty.
    pub fn end_document(&mut self) {
        self.ids.end_document();
    }

    /// Appends these words, and ends the document.
    pub fn add_document(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) {
        words.into_iter().for_each(|word| self.push(word.as_ref()));
        self.end_document();
    }

    /// Adds `count` occurrences of a run, as [`WordModel::runs`] gives them.
    ///
    /// # Errors
    ///
    /// As [`Trainer::add_run`].
    pub fn add_run(
        &mut self,
        run: impl IntoIterator<Item = Option<impl AsRef<str>>>,
        count: u64,
    ) -> Result<(), Error> {
        self.ids
            .add_run_of(run, count, |word| self.interner.number(word.as_ref()))
    }

    /// Ends the current document, and makes the model.
    ///
    /// # Errors
    ///
    /// As [`Trainer::finish`].
    pub fn finish(mut self) -> Result<WordModel, Error> {
        self.interner.flush(&mut self.ids.text);
        let (lexicon, symbols) = self.interner.finish();
        let table = self
            .ids
            .count(lexicon.words().len(), |number| symbols[number as usize])?;
        Ok(WordModel::new(table, lexicon, String::new()))
    }
}

/// Appends to the current document, as [`WordTrainer::push`] does.
impl<W: AsRef<str>> Extend<W> for WordTrainer {
    fn extend<I: IntoIterator<Item = W>>(&mut self, words: I) {
        words.into_iter().for_each(|word| self.push(word.as_ref()));
    }
}

impl fmt::Debug for WordTrainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WordTrainer").field(&self.ids).finish()
    }
}
