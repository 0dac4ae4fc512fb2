use std::borrow::Borrow;
use std::fmt;
use std::io::{Read, Write};
use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::counts::Table;
use crate::generate::Graph;
use crate::machine::threads::under_lock;
use crate::tokens::alphabet::Alphabet;
use crate::vocabulary::{PADDING, Sealed, Vocabulary, unite};
use crate::{Error, Prompt, Trainer, format};

/// The counts of all runs of k + 1 ids in some documents. An id is any `u32`.
#[derive(Clone)]
pub struct Model {
    pub(crate) table: Table,
    pub(crate) alphabet: Alphabet,
    note: String,
    pub(crate) graph: OnceLock<Graph>,
}

/// How well a corpus supports a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Quality {
    /// The count of its rarest run of k + 1 tokens, or its own count if it is shorter.
    pub count: u64,
    /// Where the first such run is in the sentence.
    pub weakest: Range<usize>,
}

/// Stands for a token that the model has not seen.
pub(crate) const UNKNOWN: u32 = u32::MAX;

/// The symbols of a phrase, which may be [`UNKNOWN`].
pub(crate) type Symbols = SmallVec<[u32; 12]>;

#[inline]
pub(crate) fn has_unknown(symbols: &[u32]) -> bool {
    symbols.iter().fold(0, |most, &symbol| symbol.max(most)) == UNKNOWN
}

impl Model {
    pub(crate) fn new(table: Table, alphabet: Alphabet, note: String) -> Self {
        Self { table, alphabet, note, graph: OnceLock::new() }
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
        documents.into_iter().for_each(|document| trainer.add_document(document));
        trainer.finish()
    }

    /// Returns the context length. A run has one token more.
    pub fn k(&self) -> usize {
        self.table.k()
    }

    /// Sets a note for the model to carry, such as how its text was split. The model does not read
    /// it, but will not merge with one whose note differs.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Returns the note, which is empty unless one was set.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Returns the number of tokens in all documents.
    pub fn total_tokens(&self) -> u64 {
        self.table.total(self.table.unpadded_rows())
    }

    /// Returns the number of documents, which is 0 for a table of runs without padding.
    pub fn total_documents(&self) -> u64 {
        self.table.find(&vec![PADDING; self.k()]).map_or(0, |start| self.table.total(start.rows()))
    }

    /// Returns each distinct token, in ascending order.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = u32> {
        self.alphabet.ids()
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
        let phrase = phrase.into_iter();
        if let Some(runs) = self.table.short_runs(phrase.size_hint()) {
            return Ok(runs.count(phrase.map(|token| self.alphabet.symbol(*token.borrow()))));
        }
        self.count_symbols(&self.symbols(phrase))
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
        self.quality_of_symbols(&self.symbols(sentence))
    }

    /// Looks up the last k tokens of a prompt, to ask what comes after it.
    ///
    /// Takes as long as [`Self::count`].
    #[inline]
    pub fn prompt(&self, tokens: impl IntoIterator<Item = impl Borrow<u32>>) -> Prompt<'_, Self> {
        Prompt::new(self, self.symbols(tokens))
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
        Ok(Self::new(table, Alphabet::from_sorted(ids), self.note.clone()))
    }

    /// Writes the model, in large pieces. The same counts always give the same bytes.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        format::write_ids(self, writer)
    }

    /// Reads to its end a model that this release or an earlier one wrote.
    ///
    /// # Errors
    ///
    /// If the reader fails, or the input is damaged, from a newer release, or no model over ids.
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        format::read_ids(reader)
    }

    #[inline]
    fn symbols(&self, tokens: impl IntoIterator<Item = impl Borrow<u32>>) -> Symbols {
        let mut symbols = Symbols::new();
        symbols.extend(
            tokens
                .into_iter()
                .map(|token| self.alphabet.symbol(*token.borrow()).unwrap_or(UNKNOWN)),
        );
        symbols
    }

    #[inline]
    pub(crate) fn count_symbols(&self, symbols: &[u32]) -> Result<u64, Error> {
        let (tokens, longest) = (symbols.len(), self.k() + 1);
        if !(1..=longest).contains(&tokens) {
            return Err(Error::PhraseLength { tokens, longest });
        }
        Ok(if has_unknown(symbols) { 0 } else { self.table.count_of(symbols) })
    }

    pub(crate) fn quality_of_symbols(&self, sentence: &[u32]) -> Result<Quality, Error> {
        let len = sentence.len().min(self.k() + 1);
        let mut weakest = (self.count_symbols(&sentence[..len])?, 0);
        for (start, run) in sentence.windows(len).enumerate().skip(1) {
            weakest = weakest.min((self.count_symbols(run)?, start));
        }
        Ok(Quality { count: weakest.0, weakest: weakest.1..weakest.1 + len })
    }

    pub(crate) fn merge_tables(
        &self,
        other: &Self,
        tokens: usize,
        symbols: &[Vec<u32>; 2],
    ) -> Result<Table, Error> {
        if self.k() != other.k() {
            return Err(Error::DifferentK { ours: self.k(), theirs: other.k() });
        }
        if self.note != other.note {
            return Err(Error::DifferentNotes {
                ours: self.note.clone(),
                theirs: other.note.clone(),
            });
        }
        Table::merge([&self.table, &other.table], tokens as u32, [&symbols[0], &symbols[1]])
    }

    #[inline]
    pub(crate) fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| under_lock(self.table.len(), || Graph::new(&self.table)))
    }

    pub(crate) fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("k", &self.k())
            .field("note", &self.note)
            .field("tokens", &self.alphabet.len())
            .field("runs", &self.table.len())
            .finish_non_exhaustive()
    }
}

pub(crate) fn runs<M: Vocabulary>(
    model: &M,
) -> impl ExactSizeIterator<Item = (impl ExactSizeIterator<Item = Option<M::Token<'_>>>, u64)> {
    let table = &model.ids().table;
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

    fn symbol(&self, token: u32) -> Option<u32> {
        self.alphabet.symbol(token)
    }

    #[inline]
    fn token(&self, symbol: u32) -> u32 {
        self.alphabet.id(symbol)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe("Model", f)
    }
}
