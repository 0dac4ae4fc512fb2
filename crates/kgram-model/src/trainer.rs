//! Gathers what a model is made from. Nothing is counted before the end, because only then is each
//! token's symbol known.

use std::fmt;

use smallvec::SmallVec;

use crate::counts::stored::StoredTokens;
use crate::counts::{self, Renumbered, Table};
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::{PADDING, misplaced_padding};
use crate::{AsToken, CountModel, Error, MAX_K, Token};

/// A [`CountTrainer`] that makes a [`Model`](crate::Model).
///
/// ```
/// let mut trainer = kgram_model::Trainer::new(1)?;
/// trainer.extend([7, 8]);
/// trainer.end_document();
/// trainer.push(9);
/// let model = trainer.finish()?;
/// assert_eq!(model.count([7, 8])?, 1);
/// assert_eq!(model.count([8, 9])?, 0);
/// # Ok::<(), kgram_model::Error>(())
/// ```
pub type Trainer = CountTrainer<u32>;

/// A [`CountTrainer`] that makes a [`WordModel`](crate::WordModel).
///
/// ```
/// let mut trainer = kgram_model::WordTrainer::new(1)?;
/// for line in "ebb tide\nflood tide".lines() {
///     trainer.add_document(line.split(' '));
/// }
/// assert_eq!(trainer.finish()?.count(["tide"])?, 2);
/// # Ok::<(), kgram_model::Error>(())
/// ```
pub type WordTrainer = CountTrainer<str>;

/// Takes documents, or runs that were counted elsewhere, and makes a [`CountModel`]. Use it as
/// [`Trainer`] for ids, or as [`WordTrainer`] for words.
///
/// It holds four bytes for each token until [`Self::finish`], which needs room for a few times the
/// distinct runs besides. If memory runs out before that, [`Self::check_memory`] and `finish` fail.
pub struct CountTrainer<T: Token + ?Sized> {
    k: usize,
    numbering: T::Numbering,
    /// The numbers of the tokens of all documents.
    text: Vec<u32>,
    /// Where in `text` each finished document ends.
    document_ends: Vec<usize>,
    counted: CountedRuns,
    /// Why a token or the end of a document was lost.
    shortage: Option<Shortage>,
}

impl<T: Token + ?Sized> CountTrainer<T> {
    /// Starts a model that counts runs of `k` + 1 tokens.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or above [`MAX_K`].
    pub fn new(k: usize) -> Result<Self, Error> {
        if !(1..=MAX_K).contains(&k) {
            return Err(Error::ContextLength { k });
        }
        Ok(Self {
            k,
            numbering: T::Numbering::default(),
            text: Vec::new(),
            document_ends: Vec::new(),
            counted: CountedRuns::default(),
            shortage: None,
        })
    }

    /// Appends a token to the current document.
    #[inline]
    pub fn push(&mut self, token: T::Ref<'_>) {
        if has_room(&mut self.text, &mut self.shortage) {
            T::push_number(&mut self.numbering, token, &mut self.text);
        }
    }

    /// Ends the current document, unless it is empty. No run crosses into the next.
    pub fn end_document(&mut self) {
        let start = self.document_ends.last().copied().unwrap_or(0);
        if self.text.len() > start && has_room(&mut self.document_ends, &mut self.shortage) {
            self.document_ends.push(self.text.len());
        }
    }

    /// Appends these tokens, and ends the document.
    pub fn add_document(&mut self, tokens: impl IntoIterator<Item = impl AsToken<T>>) {
        self.extend(tokens);
        self.end_document();
    }

    /// Tells early whether [`Self::finish`] is bound to fail, so that a long input need not be read
    /// to its end. Takes O(1) time.
    ///
    /// # Errors
    ///
    /// If something that was added has not fitted into memory.
    #[inline]
    pub fn check_memory(&self) -> Result<(), Error> {
        if let Some(shortage) = self.shortage {
            return Err(shortage.into());
        }
        Ok(T::check_memory(&self.numbering)?)
    }

    /// Adds `count` occurrences of a run of k + 1 places, as [`CountModel::runs`] gives them. `None`
    /// is the padding before a document's start or after its end.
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
    /// If the run has another length, no token, or padding between its tokens, or if memory runs out.
    pub fn add_run(
        &mut self,
        run: impl IntoIterator<Item = Option<impl AsToken<T>>>,
        count: u64,
    ) -> Result<(), Error> {
        let run: SmallVec<[_; 12]> = run.into_iter().collect();
        if run.len() != self.k + 1 {
            return Err(Error::RunLength {
                tokens: run.len(),
                expected: self.k + 1,
            });
        }
        if let Some(place) = misplaced_padding(run.iter().map(Option::is_none)) {
            return Err(Error::MisplacedPadding { place });
        }
        // A run that never occurs must not bring its tokens into the model.
        if count == 0 {
            return Ok(());
        }

        memory::reserve(&mut self.counted.runs, 1, Purpose::Runs)?;
        memory::reserve(&mut self.counted.tokens, run.len(), Purpose::Runs)?;
        self.counted.runs.push(CountedRun {
            padding_before: run.iter().take_while(|place| place.is_none()).count() as u16,
            tokens: run.iter().flatten().count() as u16,
            count,
        });
        for token in run.iter().flatten() {
            let number = T::number(&mut self.numbering, token.as_token());
            self.counted.tokens.push(number);
        }
        self.check_memory()
    }

    /// Ends the current document, and makes the model.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// If there are over four billion distinct runs, or their counts add up to more than a `u64` holds,
    /// or memory runs out.
    pub fn finish(mut self) -> Result<CountModel<T>, Error> {
        self.end_document();
        self.check_memory()?;
        // Counting needs much memory, so give back what the text has to spare.
        self.text.shrink_to_fit();

        let vocabulary =
            T::finish_numbering(self.numbering, &mut self.text, &mut self.counted.tokens)?;
        let highest = vocabulary.highest_symbol();
        let from_text = counts::count_text(self.k, highest, &self.text, &self.document_ends)?;
        drop(self.text);

        let table = if self.counted.runs.is_empty() {
            from_text
        } else {
            let from_runs = self.counted.into_table(self.k, highest)?;
            add_tables(from_runs, &from_text, highest)?
        };
        Ok(CountModel::new(table, vocabulary, ""))
    }
}

/// Makes room for one more value, unless memory has run out, which `shortage` then records.
#[inline]
fn has_room<V>(values: &mut Vec<V>, shortage: &mut Option<Shortage>) -> bool {
    if values.len() < values.capacity() {
        return true;
    }
    if shortage.is_none() {
        *shortage = memory::reserve(values, 1, Purpose::Text).err();
    }
    shortage.is_none()
}

/// Adds up two tables that have the same symbols.
fn add_tables(table: Table, more: &Table, highest: u32) -> Result<Table, Error> {
    if more.len() == 0 {
        return Ok(table);
    }
    let unchanged = memory::collect(0..=highest, Purpose::Vocabulary)?;
    let ours = Renumbered {
        table: &table,
        new_symbols: &unchanged,
    };
    let theirs = Renumbered {
        table: more,
        new_symbols: &unchanged,
    };
    counts::merge(ours, theirs, highest)
}

/// Runs that came with their counts.
#[derive(Clone, Default)]
struct CountedRuns {
    runs: Vec<CountedRun>,
    /// The tokens of all runs, without their padding: first as numbers, and in the end as symbols.
    tokens: Vec<u32>,
}

#[derive(Clone, Copy)]
struct CountedRun {
    /// How many of its first places are padding.
    padding_before: u16,
    /// How many tokens follow those. The places after them are padding again.
    tokens: u16,
    count: u64,
}

impl CountedRuns {
    /// The tokens have to be symbols by now.
    fn into_table(self, k: usize, highest: u32) -> Result<Table, Error> {
        let mut padded = memory::filled(PADDING, self.runs.len() * (k + 1), Purpose::Sorting)?;
        let mut rest = self.tokens.as_slice();
        for (run, places) in self.runs.iter().zip(padded.chunks_mut(k + 1)) {
            let (symbols, later) = rest.split_at(run.tokens.into());
            let start = usize::from(run.padding_before);
            places[start..start + symbols.len()].copy_from_slice(symbols);
            rest = later;
        }
        drop(self.tokens);

        let counts = self.runs.iter().map(|run| run.count);
        counts::sum_runs(k, highest, &padded, counts)
    }
}

/// Appends to the current document, as [`CountTrainer::push`] does.
impl<T: Token + ?Sized, W: AsToken<T>> Extend<W> for CountTrainer<T> {
    fn extend<I: IntoIterator<Item = W>>(&mut self, tokens: I) {
        for token in tokens {
            self.push(token.as_token());
        }
    }
}

// A derived `Clone` would ask for `T: Clone`, which `str` is not.
impl<T: Token + ?Sized> Clone for CountTrainer<T> {
    fn clone(&self) -> Self {
        Self {
            k: self.k,
            numbering: self.numbering.clone(),
            text: self.text.clone(),
            document_ends: self.document_ends.clone(),
            counted: self.counted.clone(),
            shortage: self.shortage,
        }
    }
}

impl<T: Token + ?Sized> fmt::Debug for CountTrainer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(T::TRAINER_NAME)
            .field("k", &self.k)
            .field("tokens", &self.text.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trainer_that_has_lost_a_token_makes_no_model() {
        let mut trainer = WordTrainer::new(1).unwrap();
        trainer.add_document(["ebb", "tide"]);
        trainer.check_memory().unwrap();

        trainer.shortage = Some(Shortage::of::<u32>(25, Purpose::Text));
        let capacity = trainer.text.capacity();
        trainer.add_document(["flood"; 1000]);
        assert_eq!(trainer.text.capacity(), capacity);

        let expected = "out of memory: found no room for 100 bytes for the text to train on";
        assert_eq!(trainer.check_memory().unwrap_err().to_string(), expected);
        assert_eq!(trainer.clone().finish().unwrap_err().to_string(), expected);
    }
}
