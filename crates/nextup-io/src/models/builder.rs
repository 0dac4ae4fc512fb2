//! Makes a language model of text or of counts in one step, within a budget of memory.

use std::io::{Read, Write};
use std::path::PathBuf;

use kgram_model::MAX_ORDER;
use kgram_model::lm::{Estimate, StreamEstimator};

use super::probabilities::Probabilities;
use super::pruning::{Pruning, check_some_are_kept};
use crate::arpa;
use crate::budget::{DEFAULT_MEMORY, with_reserve, without_reserve};
use crate::corpus::{self, Split, documents};
use crate::counts::Run;
use crate::counts::stream::{self, Item};
use crate::error::{Error, Setting, Warning};
use crate::label::{self, Label};
use crate::text::comment::Comment;

const DEFAULT_K: usize = 2;

/// How to build a language model.
#[derive(Clone, Debug)]
#[must_use]
pub struct BuildOptions {
    k: Option<usize>,
    split: Option<Split>,
    pruning: Pruning,
    memory: usize,
    folder: Option<PathBuf>,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl BuildOptions {
    /// Keeps every n-gram, and builds within [`DEFAULT_MEMORY`].
    pub fn new() -> Self {
        Self {
            k: None,
            split: None,
            pruning: Pruning::new(),
            memory: DEFAULT_MEMORY,
            folder: None,
        }
    }

    /// Sets the order, less one. By default it is 2 for text, and what the rows show for counts.
    pub fn k(self, k: Option<usize>) -> Self {
        Self { k, ..self }
    }

    /// Sets the split. By default it is `words` for text, and as for [`import`](super::import) for counts.
    pub fn split(self, split: Option<Split>) -> Self {
        Self { split, ..self }
    }

    /// Sets what is left out.
    pub fn pruning(self, pruning: Pruning) -> Self {
        Self { pruning, ..self }
    }

    /// Sets the budget of memory, in bytes.
    pub fn memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets the folder for temporary files, where that is not the system's.
    pub fn temporary_folder(self, folder: Option<PathBuf>) -> Self {
        Self { folder, ..self }
    }
}

/// Takes corpora or tables of counts, and estimates what [`Trainer`](super::Trainer) and
/// [`Counts::estimate`](super::Counts::estimate) would. After an error it is of no more use.
#[derive(Debug)]
pub struct Builder {
    options: BuildOptions,
    /// It is made once the order and the split are known.
    stream: Option<StreamEstimator>,
    comments: Vec<Comment>,
}

impl Builder {
    /// Begins a model. Nothing is checked until something is read.
    pub fn new(options: BuildOptions) -> Self {
        Self {
            options,
            stream: None,
            comments: Vec::new(),
        }
    }

    /// Adds each line that has words as a sentence, and tells of any bad rows that it passed over.
    ///
    /// # Errors
    ///
    /// As [`corpus::read`], `Estimator::stream` and `StreamEstimator::push`.
    pub fn read_text(
        &mut self,
        reader: impl Read,
        options: &corpus::Options,
    ) -> Result<Option<Warning>, Error> {
        let split = *self.options.split.get_or_insert_default();
        let k = *self.options.k.get_or_insert(DEFAULT_K);
        let stream = self.stream(k)?;
        let options = options.clone().join_lines(false);
        let summary = documents::try_read(reader, split, &options, |word| {
            match word {
                Some(word) => stream.push(word).map_err(explain)?,
                None => stream.end_sentence(),
            }
            Ok(())
        })?;
        Ok(summary.skipped)
    }

    /// Adds the rows of a table as [`Counts::export`](super::Counts::export) writes it. They may be
    /// in any order, and may repeat.
    ///
    /// # Errors
    ///
    /// If a row is malformed or has another length than the first, if the table is not of sentences
    /// or names another split, or as `Estimator::stream` and `StreamEstimator::add_run`.
    pub fn read_counts(&mut self, reader: impl Read) -> Result<(), Error> {
        stream::read(reader, |item| match item {
            Item::Comment(comment) => self.add_comment(comment),
            Item::Row { line, run, count } => self.add_run(line, run, count),
        })
    }

    fn add_comment(&mut self, comment: Comment) -> Result<(), Error> {
        let line = comment.line;
        comment.add_to(&mut self.comments)?;
        if label::mark_in(&self.comments) {
            let found = "those of documents that had several lines";
            let error = Error::described(line, "the counts of sentences", found);
            return Err(error.settled_by(&[Setting::Lines]));
        }
        self.named_split().map(drop)
    }

    fn add_run(&mut self, line: u64, run: Run, count: u64) -> Result<(), Error> {
        let k = *self.options.k.get_or_insert((run.len() - 1).max(1));
        if run.len() - 1 != k {
            let expected = format!(
                "a run of {} words, as k or the first row says",
                k.saturating_add(1)
            );
            return Err(Error::described(line, expected, run.len()));
        }
        // An empty document leaves rows of nothing but padding.
        if run.iter().all(Option::is_none) {
            return Ok(());
        }
        self.stream(k)?.add_run(run, count).map_err(explain)
    }

    fn named_split(&self) -> Result<Option<Split>, Error> {
        label::named_split(self.options.split, &self.comments)
    }

    /// The split of a table can be guessed only once all its words are known, which is too late.
    fn split_of_vocabulary(&self) -> Result<Split, Error> {
        let split = self.named_split()?;
        if split.is_none() && self.options.pruning.has_vocabulary() {
            let found = "no line `# split:` above the rows";
            let error = Error::unsuitable("a split for the vocabulary", found);
            return Err(error.settled_by(&[Setting::Split]));
        }
        Ok(split.unwrap_or_default())
    }

    fn stream(&mut self, k: usize) -> Result<&mut StreamEstimator, Error> {
        if !(1..MAX_ORDER).contains(&k) {
            return Err(Error::unsuitable(
                format_args!("k from 1 to {}", MAX_ORDER - 1),
                k,
            ));
        }
        if self.stream.is_none() {
            let options = &self.options;
            let split = self.split_of_vocabulary()?;
            let memory = without_reserve(options.memory).saturating_sub(options.pruning.memory());
            let folder = options.folder.clone().unwrap_or_else(std::env::temp_dir);
            self.stream = Some(options.pruning.estimator(split).stream(k, memory, folder)?);
        }
        Ok(self.stream.as_mut().expect("it was just made"))
    }

    /// Counts the n-grams of every order.
    ///
    /// # Errors
    ///
    /// If there was no word, if the split could never produce most of a table's words, or as
    /// `StreamEstimator::finish`.
    pub fn finish(self) -> Result<Built, Error> {
        let named_split = self.named_split()?;
        let stream = self.stream.ok_or(kgram_model::Error::NoDocuments)?;
        let estimate = stream.finish().map_err(explain)?;
        check_some_are_kept(estimate.words().len())?;
        let split = match named_split {
            Some(split) => {
                label::check_fit(split, estimate.words())?;
                split
            }
            None => label::likeliest_split(|| estimate.words()),
        };
        let estimate = estimate.with_note(Label::new(split).note());
        Ok(Built { estimate, split })
    }
}

/// A language model whose n-grams are counted, and that can be given out in any one form. Each fails
/// if its writer or a temporary file does.
#[derive(Debug)]
pub struct Built {
    estimate: Estimate,
    split: Split,
}

impl Built {
    /// Returns the split that the model will have.
    pub fn split(&self) -> Split {
        self.split
    }

    /// Returns the orders whose counts were too few to estimate discounts from.
    pub fn fallback_orders(&self) -> impl Iterator<Item = usize> {
        self.estimate.fallback_orders()
    }

    /// Makes the fast form.
    ///
    /// # Errors
    ///
    /// If that would pass the budget, or as [the type](Self) says.
    pub fn into_probabilities(self) -> Result<Probabilities, Error> {
        let model = self.estimate.into_model().map_err(explain)?;
        Ok(Probabilities::from_stored(model))
    }

    /// Writes the compact form.
    ///
    /// # Errors
    ///
    /// As [the type](Self) says.
    pub fn write_compact(self, writer: impl Write) -> Result<(), Error> {
        Ok(self.estimate.write_compact(writer)?)
    }

    /// Writes an ARPA file.
    ///
    /// # Errors
    ///
    /// As [`arpa::write`], or as [the type](Self) says.
    pub fn write_arpa(self, writer: impl Write) -> Result<(), Error> {
        arpa::write_estimate(writer, self.estimate, self.split)
    }
}

/// Puts a shortage in terms of the user's own budget.
#[cold]
fn explain(error: kgram_model::Error) -> Error {
    match error {
        kgram_model::Error::VocabularyTooLarge { words, needed } => {
            let needed = with_reserve(needed as u64);
            let found = format!("{words} so far, which alone need {needed} bytes");
            let error = Error::unsuitable("distinct words that fit the budget", found);
            error.settled_by(&[Setting::Memory])
        }
        kgram_model::Error::ModelTooLarge { needed } => {
            let found = format!("one that needs {} bytes", with_reserve(needed));
            let error = Error::unsuitable("a model whose fast form fits the budget", found);
            error.settled_by(&[Setting::Memory, Setting::Form])
        }
        kgram_model::Error::PartialCounts => {
            let found = "that some runs were left out (`ngram import` completes a single `<s>`)";
            Error::unsuitable("the counts of whole sentences", found)
        }
        other => other.into(),
    }
}
