use std::borrow::Borrow;
use std::fmt;
use std::io::{Read, Write};
use std::sync::Arc;

use crate::counts::{self, Counts, PhraseRows, Table};
use crate::generate::Graph;
use crate::machine::{Lazy, Threads};
use crate::model_kind::{Sealed, Vocabulary};
use crate::vocabulary::{Alphabet, PADDING, SymbolLists, Symbols, unite};
use crate::{Error, Prompt, Quality, Trainer};

/// The counts of all runs of k + 1 ids in some documents. An id is any `u32`.
///
/// A clone takes O(1) time, and shares the counts and all indexes.
///
/// ```
/// let melody = kgram_model::Model::train(2, [[60, 62, 64, 60, 62, 67]])?;
/// assert_eq!(melody.count([60, 62])?, 2);
/// assert!(melody.prompt([60, 62]).followers().eq([(64, 1), (67, 1)]));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct Model {
    shared: Arc<Shared>,
    note: String,
}

struct Shared {
    counts: Counts,
    alphabet: Alphabet,
    graph: Lazy<Graph>,
}

impl Model {
    pub(crate) fn new(table: Table, alphabet: Alphabet, note: String) -> Self {
        let shared = Shared {
            counts: Counts::new(table),
            alphabet,
            graph: Lazy::new(),
        };
        Self {
            shared: Arc::new(shared),
            note,
        }
    }

    /// Counts the runs of `k` + 1 tokens in each document. [`Trainer`] takes them piece by piece.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// As [`Trainer::new`] and [`Trainer::finish`].
    pub fn train(
        k: usize,
        documents: impl IntoIterator<Item = impl IntoIterator<Item = impl Borrow<u32>>>,
    ) -> Result<Self, Error> {
        let mut trainer = Trainer::new(k)?;
        documents
            .into_iter()
            .for_each(|document| trainer.add_document(document));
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
            note: note.into(),
            ..self
        }
    }

    /// Returns the note, which is empty unless one was set.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Returns the number of tokens in all documents.
    pub fn total_tokens(&self) -> u64 {
        self.table().total(self.table().unpadded_rows())
    }

    /// Returns the number of documents, which is 0 for a table of runs without padding.
    pub fn total_documents(&self) -> u64 {
        self.table()
            .count_of(std::iter::repeat_n(PADDING, self.k()))
    }

    /// Returns each distinct token, in ascending order.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = u32> {
        self.shared.alphabet.ids()
    }

    /// Returns how often a phrase of 1 to k + 1 tokens occurs.
    ///
    /// Takes O(k log R) time for R distinct runs. After many calls, whole runs take O(k).
    ///
    /// # Errors
    ///
    /// If the phrase is empty or longer.
    #[inline]
    pub fn count(&self, phrase: impl IntoIterator<Item = impl Borrow<u32>>) -> Result<u64, Error> {
        self.counts().count(self.symbols(phrase))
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
    pub fn count_each(&self, phrases: &[impl AsRef<[u32]> + Sync]) -> Result<Vec<u64>, Error> {
        let threads = self
            .counts()
            .expect_phrases(phrases.iter().map(|phrase| phrase.as_ref().len()))?;
        Ok(threads.answer(phrases, 0, |part, counts| {
            self.counts()
                .count_each(part.iter().map(|ids| self.symbols(ids.as_ref())), counts);
        }))
    }

    /// Returns the quality of a sentence, and where its weakest run is.
    ///
    /// Takes as long as [`Self::count`] for each token.
    ///
    /// # Errors
    ///
    /// If the sentence is empty.
    pub fn quality(
        &self,
        sentence: impl IntoIterator<Item = impl Borrow<u32>>,
    ) -> Result<Quality, Error> {
        Quality::of(self.counts(), &Symbols::from_iter(self.symbols(sentence)))
    }

    /// Returns what [`Self::quality`] does for each sentence, in order, as a batch.
    ///
    /// # Errors
    ///
    /// If a sentence is empty.
    pub fn quality_each(
        &self,
        sentences: &[impl AsRef<[u32]> + Sync],
    ) -> Result<Vec<Quality>, Error> {
        let lens = sentences.iter().map(|sentence| sentence.as_ref().len());
        Quality::of_each(self.counts(), sentences, lens, |part| {
            self.phrases(part.iter().map(AsRef::as_ref))
        })
    }

    /// Returns, for each place in a text, the length of the longest phrase from there that the
    /// corpus has, up to k + 1.
    ///
    /// Takes O(k log R) time a token.
    ///
    /// ```
    /// let model = kgram_model::Model::train(2, [[1, 2, 3, 4]])?;
    /// assert_eq!(model.overlap([1, 2, 3, 9, 4]), [3, 2, 1, 0, 1]);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn overlap(&self, text: impl IntoIterator<Item = impl Borrow<u32>>) -> Vec<usize> {
        counts::overlap(
            self.table(),
            [&Symbols::from_iter(self.symbols(text))[..]].into_iter(),
        )
    }

    /// Returns what [`Self::overlap`] does for each text, in order, as a batch.
    pub fn overlap_each(&self, texts: &[impl AsRef<[u32]> + Sync]) -> Vec<Vec<usize>> {
        self.overlap_of_each(texts, |part| self.phrases(part.iter().map(AsRef::as_ref)))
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
    /// If the length is not from 1 to k + 1.
    pub fn most_frequent(&self, length: usize, most: usize) -> Result<Vec<(Vec<u32>, u64)>, Error> {
        most_frequent(self, length, most)
    }

    /// Looks up the last k tokens of a prompt, to ask what comes after it.
    ///
    /// Takes as long as [`Self::count`].
    #[inline]
    pub fn prompt(&self, tokens: impl IntoIterator<Item = impl Borrow<u32>>) -> Prompt<'_, Self> {
        Prompt::new(self, self.symbols(tokens).collect())
    }

    /// Returns what [`Self::prompt`] does for each prompt, in order, as a batch for
    /// [`Prompt::best_each`]. Like the first `best`, the first batch links the runs.
    pub fn prompt_each(&self, prompts: &[impl AsRef<[u32]> + Sync]) -> Vec<Prompt<'_, Self>> {
        Prompt::new_each(self, prompts, |part| {
            self.phrases(part.iter().map(|prompt| self.context_of(prompt.as_ref())))
        })
    }

    /// Returns the empty prompt at the start of a document, from which whole sentences grow.
    pub fn start(&self) -> Prompt<'_, Self> {
        self.prompt([0; 0]).at_start()
    }

    /// Returns each distinct run of k + 1 places with its count, in ascending order. `None` is
    /// padding, of which each document has k places before it and k after.
    ///
    /// Passing them to [`Trainer::add_run`] makes the same model again.
    pub fn runs(
        &self,
    ) -> impl ExactSizeIterator<Item = (impl ExactSizeIterator<Item = Option<u32>>, u64)> {
        runs(self)
    }

    /// Returns the model that training on the documents of both would give.
    ///
    /// Takes O(k × R) time.
    ///
    /// # Errors
    ///
    /// If they differ in k or in their notes, or the sum is past a model's limits.
    pub fn merge(&self, other: &Self) -> Result<Self, Error> {
        let mut ids = Vec::new();
        let symbols = unite(self.tokens(), other.tokens(), |id| ids.push(id));
        let table = self.merge_tables(other, ids.len(), &symbols)?;
        Ok(Self::new(
            table,
            Alphabet::from_sorted(ids),
            self.note.clone(),
        ))
    }

    /// Builds every index that queries would build on first use, so that none of them has to.
    ///
    /// Takes O(n) time, on all cores under the feature `parallel`.
    pub fn prepare(&self) {
        let threads = Threads::all(self.table().len() as usize);
        self.counts().prepare(threads);
        self.graph(threads).prepare(threads, self.table());
    }

    /// Returns the bytes that it holds on the heap, with the indexes built so far.
    pub fn memory_usage(&self) -> usize {
        let Shared {
            counts,
            alphabet,
            graph,
        } = &*self.shared;
        counts.memory_usage() + alphabet.memory_usage() + graph.get().map_or(0, Graph::memory_usage)
    }

    /// Writes the model, in large pieces. The same counts always give the same bytes.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        counts::stored::write_ids(self.table(), &self.shared.alphabet, &self.note, writer)
    }

    /// Reads to its end a model that this release or an earlier one wrote.
    ///
    /// # Errors
    ///
    /// If the reader fails, or the input is damaged, from a newer release, or no model over ids.
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        counts::stored::read_ids(reader)
            .map(|(table, alphabet, note)| Self::new(table, alphabet, note))
    }

    #[inline]
    fn symbols(
        &self,
        ids: impl IntoIterator<Item = impl Borrow<u32>>,
    ) -> impl Iterator<Item = u32> {
        let alphabet = &self.shared.alphabet;
        ids.into_iter().map(|id| alphabet.symbol(*id.borrow()))
    }

    #[inline]
    pub(crate) fn counts(&self) -> &Counts {
        &self.shared.counts
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        self.counts().table()
    }

    #[inline]
    pub(crate) fn graph(&self, threads: Threads) -> &Graph {
        self.shared
            .graph
            .get_or_build(threads, |threads| Graph::new(threads, self.table()))
    }

    /// The last k tokens of a prompt.
    #[inline]
    pub(crate) fn context_of<'a, T>(&self, prompt: &'a [T]) -> &'a [T] {
        &prompt[prompt.len().saturating_sub(self.k())..]
    }

    /// The rows that begin with up to k symbols.
    #[inline]
    pub(crate) fn find(&self, symbols: &[u32]) -> Option<PhraseRows> {
        match self.shared.graph.get() {
            Some(graph) => graph.find(self.table(), symbols),
            None => self.table().find(symbols.iter().copied()),
        }
    }

    fn phrases<'a>(&self, phrases: impl Iterator<Item = &'a [u32]> + Clone) -> SymbolLists {
        SymbolLists::new(
            phrases.clone().map(<[u32]>::len),
            self.symbols(phrases.flatten()),
        )
    }

    /// `symbols` looks up a part of the texts.
    pub(crate) fn overlap_of_each<T: Sync>(
        &self,
        texts: &[T],
        symbols: impl Fn(&[T]) -> SymbolLists + Sync,
    ) -> Vec<Vec<usize>> {
        Threads::all(128 * texts.len()).answer(texts, Vec::new(), |part, overlaps| {
            let texts = symbols(part);
            let mut lens = counts::overlap(self.table(), texts.slices()).into_iter();
            texts
                .slices()
                .zip(overlaps)
                .for_each(|(text, overlap)| overlap.extend(lens.by_ref().take(text.len())));
        })
    }

    pub(crate) fn merge_tables(
        &self,
        other: &Self,
        tokens: usize,
        symbols: &[Vec<u32>; 2],
    ) -> Result<Table, Error> {
        if self.k() != other.k() {
            return Err(Error::DifferentK {
                ours: self.k(),
                theirs: other.k(),
            });
        }
        if self.note != other.note {
            return Err(Error::DifferentNotes {
                ours: self.note.clone(),
                theirs: other.note.clone(),
            });
        }
        counts::merge(
            [(self.table(), &symbols[0]), (other.table(), &symbols[1])],
            tokens as u32,
        )
    }

    pub(crate) fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("k", &self.k())
            .field("note", &self.note)
            .field("tokens", &self.shared.alphabet.len())
            .field("runs", &self.table().len())
            .finish_non_exhaustive()
    }
}

type Counted<T> = Vec<(Vec<T>, u64)>;

pub(crate) fn most_frequent<M: Vocabulary>(
    model: &M,
    length: usize,
    most: usize,
) -> Result<Counted<M::Token<'_>>, Error> {
    model.ids().counts().check_len(length)?;
    let table = model.ids().table();
    let phrase = |row| {
        table
            .symbols(row)
            .take(length)
            .map(|symbol| model.token(symbol))
            .collect()
    };
    let rows = counts::most_frequent_phrases(table, length, most);
    Ok(rows
        .into_iter()
        .map(|(row, count)| (phrase(row), count))
        .collect())
}

pub(crate) fn runs<M: Vocabulary>(
    model: &M,
) -> impl ExactSizeIterator<Item = (impl ExactSizeIterator<Item = Option<M::Token<'_>>>, u64)> {
    let table = model.ids().table();
    let token = move |symbol| (symbol != PADDING).then(|| model.token(symbol));
    (0..table.len()).map(move |row| (table.symbols(row).map(token), table.count(row)))
}

impl Vocabulary for Model {
    type Token<'a> = u32;
}

impl Sealed for Model {
    #[inline]
    fn ids(&self) -> &Model {
        self
    }

    fn share(&self) -> Self {
        self.clone()
    }

    fn symbol(&self, token: u32) -> u32 {
        self.shared.alphabet.symbol(token)
    }

    #[inline]
    fn token(&self, symbol: u32) -> u32 {
        self.shared.alphabet.id(symbol)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe("Model", f)
    }
}

/// In these tests a slab is tiny.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_and_graphs_keep_their_invariants_however_they_are_made() {
        for seed in 0..150 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let (k, tokens) = (
                [1, 2, 3, 9, 40][rng.usize(..5)],
                [2, 5, 300][rng.usize(..3)],
            );
            let mut document = |_| (0..rng.usize(..250)).map(|_| rng.u32(..tokens)).collect();
            let documents: [Vec<u32>; 3] = std::array::from_fn(&mut document);
            let trained = Model::train(k, &documents).unwrap();

            // Every place of a padded document begins a run.
            let (mut by_runs, mut unpadded) = (Trainer::new(k).unwrap(), Trainer::new(k).unwrap());
            for document in documents.iter().filter(|document| !document.is_empty()) {
                let tokens = Vec::from_iter(document.iter().copied().map(Some));
                for run in [vec![None; k], tokens, vec![None; k]]
                    .concat()
                    .windows(k + 1)
                {
                    by_runs.add_run(run.iter().copied(), 1).unwrap();
                    if !run.contains(&None) && rng.u8(..4) > 0 {
                        unpadded
                            .add_run(run.iter().copied(), rng.u64(1..1 << 40))
                            .unwrap();
                    }
                }
            }
            let stored = [&trained, &by_runs.finish().unwrap()].map(|model| {
                let mut bytes = Vec::new();
                model.write_to(&mut bytes).map(|()| bytes).unwrap()
            });
            assert_eq!(stored[0], stored[1]);

            let unpadded = unpadded.finish().unwrap();
            let (merged, read) = (trained.merge(&unpadded), Model::read_from(&stored[0][..]));
            for model in [merged.unwrap(), read.unwrap(), trained, unpadded] {
                model.table().check();
                model.graph(Threads::Caller).check(model.table());
            }
        }
    }
}
