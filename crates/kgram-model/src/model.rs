//! The model of counts. It turns tokens into symbols, asks the layers below, and turns their answers
//! back into tokens.

use std::fmt;
use std::io::{Read, Write};
use std::sync::Arc;

use crate::counts::stored::{self, Stored, StoredTokens};
use crate::counts::{self, Counts, Renumbered, Table};
use crate::generate::LinkedCounts;
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};
use crate::model_kind::{Sealed, Vocabulary};
use crate::vocabulary::{PADDING, SymbolLists, Symbols, Union, Words};
use crate::{AsToken, CountTrainer, Error, Prompt, Quality, Token};

/// About how many items of plain work, as [`Threads::all`] counts them, the overlap of a text is.
const WORK_OF_AN_OVERLAP: usize = 128;

/// A model of ids, which may be any `u32`. Its methods are those of [`CountModel`].
///
/// ```
/// let melody = kgram_model::Model::train(2, [[60, 62, 64, 60, 62, 67]])?;
/// assert_eq!(melody.count([60, 62])?, 2);
/// assert!(melody.prompt([60, 62]).followers().eq([(64, 1), (67, 1)]));
/// # Ok::<(), kgram_model::Error>(())
/// ```
pub type Model = CountModel<u32>;

/// A model of words, which may be any strings and are ordered by their bytes. Its methods are those
/// of [`CountModel`].
///
/// ```
/// let model = kgram_model::WordModel::train(2, ["to be or not to be".split(' ')])?;
/// assert_eq!(model.count(["to", "be"])?, 2);
/// assert_eq!(model.count(["be", "or", "not"])?, 1);
/// # Ok::<(), kgram_model::Error>(())
/// ```
pub type WordModel = CountModel<str>;

/// The counts of all runs of k + 1 tokens in some documents. Use it as [`Model`] for ids, or as
/// [`WordModel`] for words.
///
/// A clone takes O(1) time, and shares the counts and all indexes.
///
/// Code for either kind is generic over the [`Token`]:
///
/// ```
/// use kgram_model::{CountModel, Model, Token, WordModel};
///
/// fn commonest<T: Token + ?Sized>(model: &CountModel<T>) -> Option<T::Ref<'_>> {
///     let mut phrases = model.most_frequent(1, 1).ok()?;
///     let (mut tokens, _count) = phrases.pop()?;
///     tokens.pop()
/// }
/// assert_eq!(commonest(&Model::train(1, [[7, 8, 8]])?), Some(8));
/// assert_eq!(commonest(&WordModel::train(1, [["ho", "ho", "hum"]])?), Some("ho"));
/// # Ok::<(), kgram_model::Error>(())
/// ```
pub struct CountModel<T: Token + ?Sized> {
    shared: Arc<Shared<T>>,
    note: Arc<str>,
}

struct Shared<T: Token + ?Sized> {
    vocabulary: T::TokenSet,
    linked: LinkedCounts,
}

/// Some tokens, and how often they occur together.
type CountedPhrase<'m, T> = (Vec<<T as Token>::Ref<'m>>, u64);

impl<T: Token + ?Sized> CountModel<T> {
    pub(crate) fn new(table: Table, vocabulary: T::TokenSet, note: &str) -> Self {
        let linked = LinkedCounts::new(table);
        Self {
            shared: Arc::new(Shared { vocabulary, linked }),
            note: note.into(),
        }
    }

    /// Counts the runs of `k` + 1 tokens in each document. A [`CountTrainer`] takes them piece by piece.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// As [`CountTrainer::new`] and [`CountTrainer::finish`].
    pub fn train(
        k: usize,
        documents: impl IntoIterator<Item = impl IntoIterator<Item = impl AsToken<T>>>,
    ) -> Result<Self, Error> {
        let mut trainer = CountTrainer::new(k)?;
        for document in documents {
            trainer.add_document(document);
            trainer.check_memory()?;
        }
        trainer.finish()
    }

    /// Returns the context length. A run has one token more.
    pub fn k(&self) -> usize {
        self.table().k()
    }

    /// Sets a note for the model to carry, such as how its text was split. The model does not read
    /// it, but will not merge with one whose note differs.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self {
            note: Arc::from(note.into()),
            ..self
        }
    }

    /// Returns the note, which is empty unless one was set.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Returns the number of tokens in all documents.
    pub fn total_tokens(&self) -> u64 {
        // Each token begins exactly one run, and the other runs begin with padding.
        self.table().total(self.table().rows_from_tokens())
    }

    /// Returns the number of documents, which is 0 for a table of runs without padding.
    pub fn total_documents(&self) -> u64 {
        // Only the first run of a document begins with all k places of its padding.
        let padding = std::iter::repeat_n(PADDING, self.k());
        self.table().count_phrase(padding)
    }

    /// Returns each distinct token, in ascending order.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = T::Ref<'_>> {
        (0..self.highest_symbol()).map(|before| self.token(before + 1))
    }

    /// Returns how often a phrase of 1 to k + 1 tokens occurs.
    ///
    /// Takes O(k log R) time for R distinct runs. After many calls, whole runs take O(k).
    ///
    /// # Errors
    ///
    /// If the phrase is empty or longer.
    #[inline]
    pub fn count(&self, phrase: impl IntoIterator<Item = impl AsToken<T>>) -> Result<u64, Error> {
        if T::LOOKUP_IS_SLOW {
            self.counts().count(self.symbols(phrase).iter().copied())
        } else {
            self.counts().count(T::symbols(self.vocabulary(), phrase))
        }
    }

    /// Returns what [`Self::count`] does for each phrase, in order.
    ///
    /// Their cache misses overlap, and under the feature `parallel` they are spread over threads.
    ///
    /// ```
    /// let model = kgram_model::Model::train(1, [[7, 8, 7, 8]])?;
    /// assert_eq!(model.count_each(&[[7, 8], [8, 7], [8, 8]])?, [2, 1, 0]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a phrase is empty or too long.
    pub fn count_each<W: AsToken<T>>(
        &self,
        phrases: &[impl AsRef<[W]> + Sync],
    ) -> Result<Vec<u64>, Error> {
        let lens = phrases.iter().map(|phrase| phrase.as_ref().len());
        let threads = self.counts().announce_phrases(lens)?;
        let counts = threads.answer(phrases, 0, |part, counts| {
            let phrases = part.iter().map(AsRef::as_ref);
            if T::LOOKUP_IS_SLOW {
                let lists = self.symbol_lists(phrases);
                self.counts().count_each(lists.iter(), counts);
            } else {
                let symbols = phrases
                    .map(|phrase| T::symbols(self.vocabulary(), phrase.iter().map(W::as_token)));
                self.counts().count_each(symbols, counts);
            }
        });
        Ok(counts)
    }

    /// Returns the quality of a sentence, and where its weakest run is.
    ///
    /// Takes as long as [`Self::count`] for each token.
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
        sentence: impl IntoIterator<Item = impl AsToken<T>>,
    ) -> Result<Quality, Error> {
        Quality::of(self.counts(), &self.symbols(sentence))
    }

    /// Returns what [`Self::quality`] does for each sentence, in order, as a batch.
    ///
    /// # Errors
    ///
    /// If a sentence is empty.
    pub fn quality_each<W: AsToken<T>>(
        &self,
        sentences: &[impl AsRef<[W]> + Sync],
    ) -> Result<Vec<Quality>, Error> {
        let lens = sentences.iter().map(|sentence| sentence.as_ref().len());
        Quality::of_each(self.counts(), sentences, lens, |part| {
            self.symbol_lists(part.iter().map(AsRef::as_ref))
        })
    }

    /// Returns, for each place in a text, the length of the longest phrase from there that the
    /// corpus has, up to k + 1.
    ///
    /// Takes O(k log R) time a token.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(2, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.overlap(["not", "to", "be", "sure"]), [3, 2, 1, 0]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn overlap(&self, text: impl IntoIterator<Item = impl AsToken<T>>) -> Vec<usize> {
        let symbols = self.symbols(text);
        counts::overlap(self.table(), std::iter::once(symbols.as_slice()))
    }

    /// Returns what [`Self::overlap`] does for each text, in order, as a batch.
    pub fn overlap_each<W: AsToken<T>>(&self, texts: &[impl AsRef<[W]> + Sync]) -> Vec<Vec<usize>> {
        let threads = Threads::all(WORK_OF_AN_OVERLAP * texts.len());
        threads.answer(texts, Vec::new(), |part, overlaps| {
            let lists = self.symbol_lists(part.iter().map(AsRef::as_ref));
            // The answers for all texts of the part come in one list, and are dealt out again.
            let lens = counts::overlap(self.table(), lists.slices());
            let mut start = 0;
            for (text, overlap) in lists.slices().zip(overlaps) {
                let end = start + text.len();
                *overlap = lens[start..end].to_vec();
                start = end;
            }
        })
    }

    /// Returns up to `most` phrases of `length` tokens with their counts: the most frequent first,
    /// and equally frequent ones in ascending order.
    ///
    /// Takes O(R log `most`) time, and O(`most`) memory.
    ///
    /// ```
    /// let model = kgram_model::Model::train(2, [[5, 6, 5, 6, 7]])?;
    /// assert_eq!(model.most_frequent(2, 2)?, [(vec![5, 6], 2), (vec![6, 5], 1)]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the length is not from 1 to k + 1, or memory runs out.
    pub fn most_frequent(
        &self,
        length: usize,
        most: usize,
    ) -> Result<Vec<CountedPhrase<'_, T>>, Error> {
        self.counts().check_phrase_len(length)?;
        let rows = counts::most_frequent_phrases(self.table(), length, most)?;
        let mut phrases = memory::with_capacity(rows.len(), Purpose::Phrases)?;
        for &(row, count) in &rows {
            let symbols = self.table().symbols(row).take(length);
            let tokens = symbols.map(|symbol| self.token(symbol));
            // Each phrase is small, so the error tells the size of all of them.
            let tokens = memory::collect(tokens, Purpose::Phrases).map_err(|_| {
                let all_tokens = rows.len().saturating_mul(length);
                Shortage::of::<T::Ref<'_>>(all_tokens, Purpose::Phrases)
            })?;
            phrases.push((tokens, count));
        }
        Ok(phrases)
    }

    /// Looks up the last k tokens of a prompt, to ask what comes after it.
    ///
    /// Takes as long as [`Self::count`].
    #[inline]
    pub fn prompt(&self, tokens: impl IntoIterator<Item = impl AsToken<T>>) -> Prompt<'_, Self> {
        Prompt::new(self, self.symbols(tokens))
    }

    /// Returns what [`Self::prompt`] does for each prompt, in order, as a batch for
    /// [`Prompt::best_each`]. Like the first `best`, the first batch links the runs.
    pub fn prompt_each<W: AsToken<T>>(
        &self,
        prompts: &[impl AsRef<[W]> + Sync],
    ) -> Vec<Prompt<'_, Self>> {
        Prompt::new_each(self, prompts, |part| {
            let contexts = part.iter().map(|prompt| self.context_of(prompt.as_ref()));
            self.symbol_lists(contexts)
        })
    }

    /// Returns the empty prompt at the start of a document, from which whole sentences grow.
    pub fn start(&self) -> Prompt<'_, Self> {
        Prompt::new(self, Symbols::new()).at_start()
    }

    /// Returns each distinct run of k + 1 places with its count, in ascending order. `None` is
    /// padding, of which each document has k places before it and k after.
    ///
    /// Passing them to [`CountTrainer::add_run`] makes the same model again.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, [["hi"]])?;
    /// let runs: Vec<Vec<_>> = model.runs().map(|(run, _count)| run.collect()).collect();
    /// assert_eq!(runs, [[None, Some("hi")], [Some("hi"), None]]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn runs(
        &self,
    ) -> impl ExactSizeIterator<Item = (impl ExactSizeIterator<Item = Option<T::Ref<'_>>>, u64)>
    {
        let table = self.table();
        let token_or_padding = move |symbol| match symbol {
            PADDING => None,
            _ => Some(self.token(symbol)),
        };
        (0..table.len()).map(move |row| {
            let run = table.symbols(row).map(token_or_padding);
            (run, table.count(row))
        })
    }

    /// Returns the model that training on the documents of both would give.
    ///
    /// Takes O(k × R) time.
    ///
    /// ```
    /// use kgram_model::WordModel;
    ///
    /// let monday = WordModel::train(1, [["rain"]])?;
    /// let tuesday = WordModel::train(1, [["more", "rain"]])?;
    /// assert_eq!(monday.merge(&tuesday)?.count(["rain"])?, 2);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they differ in k or in their notes, or the sum is past a model's limits, or memory runs out.
    pub fn merge(&self, other: &Self) -> Result<Self, Error> {
        if self.k() != other.k() {
            return Err(Error::DifferentK {
                ours: self.k(),
                theirs: other.k(),
            });
        }
        if self.note != other.note {
            return Err(Error::DifferentNotes {
                ours: self.note().to_owned(),
                theirs: other.note().to_owned(),
            });
        }

        let union = Union::new(self.tokens(), other.tokens())?;
        let vocabulary = T::from_sorted(union.tokens)?;
        let ours = Renumbered {
            table: self.table(),
            new_symbols: &union.ours,
        };
        let theirs = Renumbered {
            table: other.table(),
            new_symbols: &union.theirs,
        };
        let table = counts::merge(ours, theirs, vocabulary.highest_symbol())?;
        Ok(Self::new(table, vocabulary, &self.note))
    }

    /// Builds every index that queries would build on first use, so that none of them has to.
    /// It leaves out those for which there is no memory.
    ///
    /// Takes O(R) time for R distinct runs, on all cores under the feature `parallel`.
    pub fn prepare(&self) {
        T::prepare(self.vocabulary());
        // An index that does not fit is left to the first query that needs it.
        _ = self.linked().prepare();
    }

    /// Returns the bytes that it holds on the heap, with the indexes built so far.
    pub fn memory_usage(&self) -> usize {
        T::memory_usage(self.vocabulary()) + self.linked().memory_usage()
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
        stored::write(self.table(), self.vocabulary(), &self.note, writer)
    }

    /// Reads to its end a model that this release or an earlier one wrote.
    ///
    /// # Errors
    ///
    /// If the reader fails, or the input is damaged, from a newer release, or no model over this
    /// kind of token, or if memory runs out.
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        let Stored {
            table,
            vocabulary,
            note,
        } = stored::read(reader)?;
        Ok(Self::new(table, vocabulary, &note))
    }

    #[inline]
    fn vocabulary(&self) -> &T::TokenSet {
        &self.shared.vocabulary
    }

    fn highest_symbol(&self) -> u32 {
        self.vocabulary().highest_symbol()
    }

    #[inline]
    fn counts(&self) -> &Counts {
        self.shared.linked.counts()
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        self.shared.linked.table()
    }

    /// The last k tokens of a prompt.
    #[inline]
    fn context_of<'a, W>(&self, prompt: &'a [W]) -> &'a [W] {
        let surplus = prompt.len().saturating_sub(self.k());
        &prompt[surplus..]
    }

    #[inline]
    fn symbols(&self, tokens: impl IntoIterator<Item = impl AsToken<T>>) -> Symbols {
        let mut symbols = Symbols::new();
        for symbol in T::symbols(self.vocabulary(), tokens) {
            symbols.push(symbol);
        }
        symbols
    }

    /// Looks up the tokens of many phrases.
    fn symbol_lists<'a, W: AsToken<T> + 'a>(
        &self,
        phrases: impl Iterator<Item = &'a [W]> + Clone,
    ) -> SymbolLists {
        let lens = phrases.clone().map(<[W]>::len);
        let tokens = phrases.flatten().map(W::as_token);
        SymbolLists::new(lens, T::symbols(self.vocabulary(), tokens))
    }
}

impl WordModel {
    pub(crate) fn words(&self) -> &Words {
        self.vocabulary()
    }
}

impl<T: Token + ?Sized> Vocabulary for CountModel<T> {
    type Token<'a> = T::Ref<'a>;
}

impl<T: Token + ?Sized> Sealed for CountModel<T> {
    #[inline]
    fn linked(&self) -> &LinkedCounts {
        &self.shared.linked
    }

    #[inline]
    fn symbol(&self, token: <Self as Vocabulary>::Token<'_>) -> u32 {
        T::symbol(self.vocabulary(), token)
    }

    #[inline]
    fn token(&self, symbol: u32) -> <Self as Vocabulary>::Token<'_> {
        T::token(self.vocabulary(), symbol)
    }
}

// A derived `Clone` would ask for `T: Clone`, which `str` is not.
impl<T: Token + ?Sized> Clone for CountModel<T> {
    fn clone(&self) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            note: Arc::clone(&self.note),
        }
    }
}

impl<T: Token + ?Sized> fmt::Debug for CountModel<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(T::MODEL_NAME)
            .field("k", &self.k())
            .field("note", &self.note)
            .field("tokens", &self.highest_symbol())
            .field("runs", &self.table().len())
            .finish_non_exhaustive()
    }
}

/// These tests are inside the crate because there a slab is tiny, so small texts take many slabs.
#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Trainer;

    fn random_documents(rng: &mut Rng) -> Vec<Vec<u32>> {
        let tokens = [2, 5, 300][rng.usize(..3)];
        let mut documents = Vec::new();
        for _ in 0..3 {
            let len = rng.usize(..250);
            documents.push((0..len).map(|_| rng.u32(..tokens)).collect());
        }
        documents
    }

    /// Every place of a padded document begins a run, as long as the run fits.
    fn runs_of(k: usize, documents: &[Vec<u32>]) -> Vec<Vec<Option<u32>>> {
        let mut runs = Vec::new();
        for document in documents.iter().filter(|document| !document.is_empty()) {
            let mut padded = vec![None; k];
            padded.extend(document.iter().copied().map(Some));
            padded.extend(vec![None; k]);
            runs.extend(padded.windows(k + 1).map(<[_]>::to_vec));
        }
        runs
    }

    fn bytes_of(model: &Model) -> Vec<u8> {
        let mut bytes = Vec::new();
        model.write_to(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn tables_and_graphs_keep_their_invariants_however_they_are_made() {
        for seed in 0..150 {
            let mut rng = Rng::with_seed(seed);
            let k = [1, 2, 3, 9, 40][rng.usize(..5)];
            let documents = random_documents(&mut rng);
            let trained = Model::train(k, &documents).unwrap();

            let mut all_runs = Trainer::new(k).unwrap();
            let mut some_unpadded_runs = Trainer::new(k).unwrap();
            for run in runs_of(k, &documents) {
                all_runs.add_run(run.iter().copied(), 1).unwrap();
                if !run.contains(&None) && rng.u8(..4) > 0 {
                    let count = rng.u64(1..1 << 40);
                    some_unpadded_runs.add_run(run, count).unwrap();
                }
            }
            assert_eq!(bytes_of(&all_runs.finish().unwrap()), bytes_of(&trained));

            let unpadded = some_unpadded_runs.finish().unwrap();
            let merged = trained.merge(&unpadded).unwrap();
            let read = Model::read_from(&bytes_of(&trained)[..]).unwrap();
            for model in [merged, read, trained, unpadded] {
                model.table().check();
                model
                    .linked()
                    .graph(Threads::Caller)
                    .unwrap()
                    .check(model.table());
            }
        }
    }
}
