use std::fmt;
use std::io::{Read, Write};
use std::sync::Arc;

use crate::counts::{self, Table};
use crate::model::{most_frequent, runs};
use crate::model_kind::{Sealed, Vocabulary};
use crate::vocabulary::{Alphabet, Lexicon, Symbols, WordList, unite};
use crate::{Error, Model, Prompt, Quality, WordTrainer};

/// The counts of all runs of k + 1 words in some documents. A word is any string.
///
/// It is a [`Model`] of the words' ranks, and each method costs what that of `Model` does.
///
/// ```
/// let model = kgram_model::WordModel::train(2, ["to be or not to be".split(' ')])?;
/// assert_eq!((model.count(["to", "be"])?, model.count(["be", "or", "not"])?), (2, 1));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct WordModel {
    ranks: Model,
    lexicon: Arc<Lexicon>,
}

impl WordModel {
    pub(crate) fn new(table: Table, lexicon: Lexicon, note: String) -> Self {
        let ranks = Model::new(table, Alphabet::Dense(lexicon.words().len()), note);
        Self {
            ranks,
            lexicon: Arc::new(lexicon),
        }
    }

    /// Counts the runs of `k` + 1 words in each document. [`WordTrainer`] takes them piece by piece.
    ///
    /// # Errors
    ///
    /// As [`Model::train`].
    pub fn train(
        k: usize,
        documents: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Result<Self, Error> {
        let mut trainer = WordTrainer::new(k)?;
        documents
            .into_iter()
            .for_each(|document| trainer.add_document(document));
        trainer.finish()
    }

    /// Returns the context length. A run has one word more.
    pub fn k(&self) -> usize {
        self.ranks.k()
    }

    /// Sets a note for the model to carry. See [`Model::with_note`].
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self {
            ranks: self.ranks.with_note(note),
            ..self
        }
    }

    /// Returns the note, which is empty unless one was set.
    pub fn note(&self) -> &str {
        self.ranks.note()
    }

    /// Returns the number of words in all documents.
    pub fn total_tokens(&self) -> u64 {
        self.ranks.total_tokens()
    }

    /// Returns the number of documents, which is 0 for a table of runs without padding.
    pub fn total_documents(&self) -> u64 {
        self.ranks.total_documents()
    }

    /// Returns each distinct word, in the order of their bytes.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = &str> {
        self.lexicon.words().iter()
    }

    /// Returns how often a phrase of 1 to k + 1 words occurs.
    ///
    /// # Errors
    ///
    /// If the phrase is empty or longer.
    #[inline]
    pub fn count(&self, phrase: impl IntoIterator<Item = impl AsRef<str>>) -> Result<u64, Error> {
        self.ranks
            .counts()
            .count(self.symbols(phrase).iter().copied())
    }

    /// Returns what [`Self::count`] does for each phrase, in order. See [`Model::count_each`].
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.count_each(&[["to", "be"], ["be", "to"]])?, [2, 0]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a phrase is empty or too long.
    pub fn count_each<W: AsRef<str>>(
        &self,
        phrases: &[impl AsRef<[W]> + Sync],
    ) -> Result<Vec<u64>, Error> {
        let counts = self.ranks.counts();
        let threads = counts.expect_phrases(phrases.iter().map(|phrase| phrase.as_ref().len()))?;
        Ok(threads.answer(phrases, 0, |part, found| {
            let phrases = self.lexicon.phrases(part.iter().map(AsRef::as_ref));
            counts.count_each(phrases.iter(), found);
        }))
    }

    /// Returns the quality of a sentence, and where its weakest run is.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// let quality = model.quality(["to", "be", "or"])?;
    /// assert_eq!((quality.count, quality.weakest), (1, 1..3));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the sentence is empty.
    pub fn quality(
        &self,
        sentence: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Quality, Error> {
        Quality::of(self.ranks.counts(), &self.symbols(sentence))
    }

    /// Returns what [`Self::quality`] does for each sentence, in order, as a batch.
    ///
    /// # Errors
    ///
    /// If a sentence is empty.
    pub fn quality_each<W: AsRef<str>>(
        &self,
        sentences: &[impl AsRef<[W]> + Sync],
    ) -> Result<Vec<Quality>, Error> {
        let lens = sentences.iter().map(|sentence| sentence.as_ref().len());
        Quality::of_each(self.ranks.counts(), sentences, lens, |part| {
            self.lexicon.phrases(part.iter().map(AsRef::as_ref))
        })
    }

    /// Returns, for each place in a text, the length of the longest phrase from there that the
    /// corpus has, up to k + 1. See [`Model::overlap`].
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(2, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.overlap(["not", "to", "be", "sure"]), [3, 2, 1, 0]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn overlap(&self, text: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
        counts::overlap(self.ranks.table(), [&self.symbols(text)[..]].into_iter())
    }

    /// Returns what [`Self::overlap`] does for each text, in order, as a batch.
    pub fn overlap_each<W: AsRef<str>>(&self, texts: &[impl AsRef<[W]> + Sync]) -> Vec<Vec<usize>> {
        self.ranks.overlap_of_each(texts, |part| {
            self.lexicon.phrases(part.iter().map(AsRef::as_ref))
        })
    }

    /// Returns the most frequent phrases of a length. See [`Model::most_frequent`].
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.most_frequent(2, 1)?, [(vec!["to", "be"], 2)]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the length is not from 1 to k + 1.
    pub fn most_frequent(
        &self,
        length: usize,
        most: usize,
    ) -> Result<Vec<(Vec<&str>, u64)>, Error> {
        most_frequent(self, length, most)
    }

    /// Looks up the last k words of a prompt, to ask what comes after it.
    #[inline]
    pub fn prompt(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Prompt<'_, Self> {
        Prompt::new(self, self.symbols(words))
    }

    /// Returns what [`Self::prompt`] does for each prompt, in order, as a batch. See
    /// [`Model::prompt_each`].
    pub fn prompt_each<W: AsRef<str>>(
        &self,
        prompts: &[impl AsRef<[W]> + Sync],
    ) -> Vec<Prompt<'_, Self>> {
        Prompt::new_each(self, prompts, |part| {
            self.lexicon.phrases(
                part.iter()
                    .map(|prompt| self.ranks.context_of(prompt.as_ref())),
            )
        })
    }

    /// Returns the empty prompt at the start of a document, from which whole sentences grow.
    pub fn start(&self) -> Prompt<'_, Self> {
        self.prompt([""; 0]).at_start()
    }

    /// Returns each distinct run with its count. See [`Model::runs`].
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, [["hi"]])?;
    /// let runs: Vec<Vec<_>> = model.runs().map(|(run, _count)| run.collect()).collect();
    /// assert_eq!(runs, [[None, Some("hi")], [Some("hi"), None]]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn runs(
        &self,
    ) -> impl ExactSizeIterator<Item = (impl ExactSizeIterator<Item = Option<&str>>, u64)> {
        runs(self)
    }

    /// Returns the model that training on the documents of both would give.
    ///
    /// ```
    /// use kgram_model::WordModel;
    ///
    /// let (monday, tuesday) = (WordModel::train(1, [["rain"]])?, WordModel::train(1, [["more", "rain"]])?);
    /// assert_eq!(monday.merge(&tuesday)?.count(["rain"])?, 2);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Model::merge`].
    pub fn merge(&self, other: &Self) -> Result<Self, Error> {
        let mut words = WordList::default();
        let symbols = unite(self.tokens(), other.tokens(), |word| _ = words.push(word));
        let table = self
            .ranks
            .merge_tables(&other.ranks, words.len() as usize, &symbols)?;
        Ok(Self::new(
            table,
            Lexicon::from_sorted(words),
            self.note().to_owned(),
        ))
    }

    /// Builds every index ahead. See [`Model::prepare`].
    pub fn prepare(&self) {
        self.lexicon.prepare();
        self.ranks.prepare();
    }

    /// Returns the bytes that it holds on the heap, with the indexes built so far.
    pub fn memory_usage(&self) -> usize {
        self.ranks.memory_usage() + self.lexicon.memory_usage()
    }

    /// Writes the model, in large pieces. The same counts always give the same bytes.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// let mut file = Vec::new();
    /// model.write_to(&mut file)?;
    /// assert_eq!(kgram_model::WordModel::read_from(&file[..])?.total_tokens(), 6);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        counts::stored::write_words(
            self.ranks.table(),
            self.lexicon.words(),
            self.note(),
            writer,
        )
    }

    /// Reads to its end a model that this release or an earlier one wrote.
    ///
    /// # Errors
    ///
    /// If the reader fails, or the input is damaged, from a newer release, or no model over words.
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        let (table, words, note) = counts::stored::read_words(reader)?;
        Ok(Self::new(table, Lexicon::from_sorted(words), note))
    }

    pub(crate) fn words(&self) -> &WordList {
        self.lexicon.words()
    }

    #[inline]
    fn symbols(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Symbols {
        let mut symbols = Symbols::new();
        self.lexicon
            .symbols(words)
            .for_each(|symbol| symbols.push(symbol));
        symbols
    }
}

impl Vocabulary for WordModel {
    type Token<'a> = &'a str;
}

impl Sealed for WordModel {
    #[inline]
    fn ids(&self) -> &Model {
        &self.ranks
    }

    fn share(&self) -> Self {
        self.clone()
    }

    #[inline]
    fn symbol(&self, word: &str) -> u32 {
        self.lexicon.symbol(word)
    }

    #[inline]
    fn token(&self, symbol: u32) -> &str {
        self.lexicon.words().get(symbol)
    }
}

impl fmt::Debug for WordModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ranks.describe("WordModel", f)
    }
}
