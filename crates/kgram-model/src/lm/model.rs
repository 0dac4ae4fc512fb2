use std::borrow::Borrow;
use std::fmt;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use super::Estimator;
use super::form::Tables;
use super::ngram::Markers;
use super::probing::WordOfText;
use super::stored::{self, Contents, Opened};
use super::term::Terms;
use super::trie::TrieWriter;
use crate::machine::Threads;
use crate::memory::{self, Shortage};
use crate::scratch::Scratch;
use crate::vocabulary::SymbolLists;
use crate::{Ends, Error, HashMap, LanguageModelBuilder, Score, State, Term, WordModel, WordScore};

/// About how many items of plain work, as [`Threads::all`] counts them, scoring a text is.
const WORK_OF_A_TEXT: usize = 32;

/// The probability of each word after the words before it, with back-off to shorter contexts.
///
/// It has a fast form and a [compact](Self::to_compact) one, which answer the same calls. A clone takes
/// O(1) time, and shares all that is large.
///
/// ```
/// use kgram_model::{Ends, LanguageModel, WordModel};
///
/// let lines = ["the tide turns", "the ferry leaves", "the ferry turns"];
/// let counts = WordModel::train(2, lines.map(|line| line.split(' ')))?;
/// let model = LanguageModel::estimate(&counts, 0)?;
/// let perplexity = |text: &str| model.score(text.split(' '), Ends::Both).perplexity();
/// assert!(perplexity("the tide leaves") < perplexity("tide the leaves"));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct LanguageModel {
    contents: Contents,
    /// The symbol of each word that is a token id in decimal. It is built on first use.
    token_symbols: Arc<OnceLock<HashMap<u32, u32>>>,
}

/// A word that was looked up once. It means something only to the model that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordId(u32);

impl LanguageModel {
    pub(super) fn new(contents: Contents) -> Self {
        Self {
            contents,
            token_symbols: Arc::default(),
        }
    }

    /// Estimates a model of order k + 1 by interpolated modified Kneser-Ney, as KenLM does. Each
    /// document is a sentence. The note is that of `counts`.
    ///
    /// It leaves out the n-grams of two words or more that occur at most `prune` times, so 0 keeps
    /// all. [`Estimator`] has more options.
    ///
    /// # Errors
    ///
    /// As [`Estimator::estimate`].
    pub fn estimate(counts: &WordModel, prune: u64) -> Result<Self, Error> {
        Estimator::new().prune(&[0, prune])?.estimate(counts)
    }

    /// Returns the compact form: a trie of about a quarter of the size, in which the probabilities and
    /// back-off weights above the unigrams take 8 bits each. That changes a perplexity by a few parts
    /// in a thousand. It scores more slowly, and a prediction reads all words that have the prefix.
    ///
    /// Takes O(n log n) time.
    ///
    /// ```
    /// use kgram_model::{Ends, LanguageModel, WordModel};
    ///
    /// let model = LanguageModel::estimate(&WordModel::train(2, [["we", "sail"]])?, 0)?;
    /// let score = |model: &LanguageModel| model.score(["we", "sail"], Ends::Both);
    /// assert_eq!(score(&model.to_compact()?), score(&model));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn to_compact(&self) -> Result<Self, Error> {
        if self.is_compact() {
            return Ok(self.clone());
        }
        let contents = &self.contents;
        let mut trie = TrieWriter::new(&Scratch::Memory, self.order())?;
        contents.tables.list(|ngram| trie.add(ngram))??;
        let mut file = memory::FallibleFile::default();
        trie.finish(
            &contents.note,
            contents.fallback_orders.bits,
            &contents.words,
            &mut file,
        )?;
        Self::open(file.0)
    }

    /// Returns whether it has the compact form.
    pub fn is_compact(&self) -> bool {
        matches!(self.contents.tables, Tables::Trie(_))
    }

    /// Returns the orders whose counts were too few to estimate discounts from. They took 0.5, 1
    /// and 1.5 instead, so the probabilities still sum to 1, but may be poor.
    pub fn fallback_orders(&self) -> impl Iterator<Item = usize> {
        (1..=self.order()).filter(|&order| self.contents.fallback_orders.contains(order))
    }

    /// Returns the length of its longest n-grams.
    pub fn order(&self) -> usize {
        self.contents.tables.order()
    }

    /// Returns the number of n-grams of each length from 1. The three markers are unigrams too.
    ///
    /// Takes O(n) time.
    pub fn ngram_counts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.contents.tables.ngram_counts().into_iter()
    }

    /// Returns each word, in the order of their bytes.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.contents.words.iter()
    }

    /// Sets a note for the model to carry, such as how its text was split.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.contents.note = note.into();
        self
    }

    /// Returns the note.
    pub fn note(&self) -> &str {
        &self.contents.note
    }

    /// Scores a text. A word that is spelt like a marker is a word like any other.
    ///
    /// Takes O(order) time a word.
    pub fn score(&self, words: impl IntoIterator<Item = impl AsRef<str>>, ends: Ends) -> Score {
        self.score_words(words, ends).sum()
    }

    /// Scores each word of a text, and then its end if it has one.
    ///
    /// ```
    /// use kgram_model::{Ends, LanguageModel, WordModel};
    ///
    /// let model = LanguageModel::estimate(&WordModel::train(2, [["we", "sail"]])?, 0)?;
    /// let matched = model.score_words(["we", "sail"], Ends::Both).map(|word| word.matched);
    /// assert!(matched.eq([2, 3, 3]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn score_words(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
        ends: Ends,
    ) -> impl Iterator<Item = WordScore> {
        self.score_symbols(self.contents.words.symbols(words), ends)
    }

    /// As [`Self::score_words`], for words that were looked up. It is faster than
    /// [`Self::advance_by_id`] for each, since their cache misses overlap.
    #[inline]
    pub fn score_words_by_id(
        &self,
        words: impl IntoIterator<Item = WordId>,
        ends: Ends,
    ) -> impl Iterator<Item = WordScore> {
        self.score_symbols(words.into_iter().map(|WordId(symbol)| symbol), ends)
    }

    #[inline]
    fn score_symbols(
        &self,
        symbols: impl Iterator<Item = u32>,
        ends: Ends,
    ) -> impl Iterator<Item = WordScore> {
        let tokens = symbols.chain(self.closing_symbol(ends));
        let first = self.first_state(ends).history;
        let matches = self.contents.tables.score_text(first, tokens);
        matches.map(WordScore::of_match)
    }

    /// Returns what [`Self::score`] does for each text, in order.
    ///
    /// Their cache misses overlap, and under the feature `parallel` they are spread over threads.
    pub fn score_each<W: AsRef<str>>(
        &self,
        texts: &[impl AsRef<[W]> + Sync],
        ends: Ends,
    ) -> Vec<Score> {
        let threads = Threads::all(WORK_OF_A_TEXT * texts.len());
        threads.answer(texts, Score::default(), |part, scores| {
            let lens = part.iter().map(|text| text.as_ref().len());
            let words = part.iter().flat_map(|text| text.as_ref());
            let symbols = SymbolLists::new(lens, self.contents.words.symbols(words));
            self.score_part(symbols.iter(), ends, scores);
        })
    }

    /// As [`Self::score_each`], for words that were looked up.
    pub fn score_each_by_id(
        &self,
        texts: &[impl AsRef<[WordId]> + Sync],
        ends: Ends,
    ) -> Vec<Score> {
        let threads = Threads::all(WORK_OF_A_TEXT * texts.len());
        threads.answer(texts, Score::default(), |part, scores| {
            let symbols = part
                .iter()
                .map(|text| text.as_ref().iter().map(|&WordId(symbol)| symbol));
            self.score_part(symbols, ends, scores);
        })
    }

    /// Returns the state at the start of a sentence. [`State::default`] has no context at all.
    pub fn start(&self) -> State {
        let mut state = State::default();
        self.advance_by_symbol(&mut state, self.markers().start());
        state
    }

    /// Looks a word up. All words that the model lacks have one id.
    #[inline]
    pub fn id(&self, word: &str) -> WordId {
        // The symbol of a word that is not found is the greatest number, and the unknown word's
        // comes just after those of the words. So the lesser of the two is right either way.
        let symbol = self.contents.words.symbol(word);
        WordId(symbol.min(self.markers().unknown()))
    }

    /// Looks a token id up, in a model whose words are ids in decimal, without spelling it.
    ///
    /// The first call takes a pass over the words.
    #[inline]
    pub fn id_of_token(&self, token: u32) -> WordId {
        let symbols = self.token_symbols.get_or_init(|| {
            let token_of = |word: &str| word.parse().ok().filter(|id: &u32| id.to_string() == word);
            let words = self.words().zip(1..);
            words
                .filter_map(|(word, symbol)| Some((token_of(word)?, symbol)))
                .collect()
        });
        WordId(
            symbols
                .get(&token)
                .copied()
                .unwrap_or(self.markers().unknown()),
        )
    }

    /// As [`Self::score`], for token ids. For a batch, pass what [`Self::id_of_token`] gives to
    /// [`Self::score_each_by_id`].
    ///
    /// ```
    /// use kgram_model::{Ends, Model, lm::Estimator};
    ///
    /// let model = Estimator::new().estimate_ids(&Model::train(2, [[464, 14505, 4962]])?)?;
    /// assert_eq!(model.score_tokens([464, 7], Ends::Both), model.score(["464", "7"], Ends::Both));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn score_tokens(
        &self,
        tokens: impl IntoIterator<Item = impl Borrow<u32>>,
        ends: Ends,
    ) -> Score {
        let symbols = tokens
            .into_iter()
            .map(|token| self.id_of_token(*token.borrow()).0);
        self.score_symbols(symbols, ends).sum()
    }

    /// Returns the id of the start of a sentence. A model gives it no probability to speak of.
    pub fn start_id(&self) -> WordId {
        WordId(self.markers().start())
    }

    /// Returns the id of the end of a sentence.
    pub fn end_id(&self) -> WordId {
        WordId(self.markers().end())
    }

    /// Moves a state on by a word, and scores the word. It allocates nothing.
    ///
    /// ```
    /// # use kgram_model::{LanguageModel, WordModel};
    /// # let model = LanguageModel::estimate(&WordModel::train(1, [["a", "c"], ["b", "c"]])?, 0)?;
    /// let [mut one, mut other] = [model.start(); 2];
    /// model.advance(&mut one, "a");
    /// model.advance(&mut other, "b");
    /// assert_ne!(one, other);
    /// assert_eq!(model.advance(&mut one, "c").matched, 2);
    /// model.advance_by_id(&mut other, model.id("c"));
    /// assert_eq!(one, other);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    #[inline]
    pub fn advance(&self, state: &mut State, word: &str) -> WordScore {
        self.advance_by_id(state, self.id(word))
    }

    /// As [`Self::advance`], for a word that was looked up, or the end of a sentence.
    #[inline]
    pub fn advance_by_id(&self, state: &mut State, word: WordId) -> WordScore {
        let WordId(symbol) = word;
        self.advance_by_symbol(state, symbol)
    }

    /// Returns the words that begin with `prefix`, the most probable after `state` first, each with
    /// the log10 probability that [`Self::advance`] would give it. None is a marker.
    ///
    /// Takes O(order × log n) time to begin, and as a rule O(log n) a word. The compact form begins
    /// with a pass over the words that have the prefix.
    ///
    /// ```
    /// # use kgram_model::{LanguageModel, WordModel};
    /// let lines = ["we sail", "we sail", "we swim", "we row"];
    /// let counts = WordModel::train(1, lines.map(|line| line.split(' ')))?;
    /// let model = LanguageModel::estimate(&counts, 0)?;
    /// let mut state = model.start();
    /// model.advance(&mut state, "we");
    /// assert!(model.predict(&state, "s").map(|(word, _)| word).eq(["sail", "swim"]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn predict<'m>(
        &'m self,
        state: &State,
        prefix: &str,
    ) -> impl Iterator<Item = (&'m str, f32)> + use<'m> {
        let Contents { words, tables, .. } = &self.contents;
        let predictions = tables.predict(&state.history, &words.beginning_with(prefix));
        predictions.map(|prediction| (words.get(prediction.word), prediction.log10_probability))
    }

    /// Calls `take` with each n-gram, its log10 probability and its log10 back-off weight: the
    /// shorter first, and those of one length in ascending order of their [`Term`]s.
    ///
    /// Passing them to a [`LanguageModelBuilder`] makes a model that scores alike.
    ///
    /// # Errors
    ///
    /// The first that `take` returns. If there is no memory to sort the n-grams, the program
    /// aborts; [`Self::visit_ngrams`] gives an error instead.
    pub fn try_for_each_ngram<E>(
        &self,
        take: impl FnMut(&[Term], f32, f32) -> Result<(), E>,
    ) -> Result<(), E> {
        memory::or_abort(self.list_ngrams(take))
    }

    /// As [`Self::try_for_each_ngram`], for an error type that can also say that memory ran out.
    ///
    /// # Errors
    ///
    /// The first that `take` returns, or if there is no memory to sort the n-grams of some length.
    /// The shorter ones have then been given.
    pub fn visit_ngrams<E: From<Error>>(
        &self,
        take: impl FnMut(&[Term], f32, f32) -> Result<(), E>,
    ) -> Result<(), E> {
        self.list_ngrams(take).map_err(Error::from)?
    }

    /// The inner result is that of `take`.
    fn list_ngrams<E>(
        &self,
        mut take: impl FnMut(&[Term], f32, f32) -> Result<(), E>,
    ) -> Result<Result<(), E>, Shortage> {
        let Contents { words, tables, .. } = &self.contents;
        let mut terms = Terms::new(words);
        tables.list(|ngram| {
            take(
                terms.of(ngram.symbols),
                ngram.log10_probability,
                ngram.backoff.log10(),
            )
        })
    }

    /// Writes the model, in the form that [`Self::open`] uses in place.
    ///
    /// # Errors
    ///
    /// If the writer fails, or the machine is big-endian.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        stored::write(&self.contents, writer)
    }

    /// Opens a stored model where it lies: in a `Vec`, an `Arc<[u8]>`, or a memory map, which
    /// processes share. Bytes that are not aligned to 8 are copied.
    ///
    /// Takes one pass over the bytes, to check them.
    ///
    /// ```
    /// use kgram_model::{LanguageModel, WordModel};
    ///
    /// let mut file = Vec::new();
    /// LanguageModel::estimate(&WordModel::train(2, [["we", "sail"]])?, 0)?.write_to(&mut file)?;
    /// assert!(LanguageModel::open(file)?.words().eq(["sail", "we"]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are damaged, from a newer release, or no language model, or the machine is
    /// big-endian.
    pub fn open(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, Error> {
        match stored::open(bytes::Bytes::from_owner(bytes))? {
            Opened::Indexed(contents) => Ok(Self::new(contents)),
            Opened::DataOnly(contents) => Self::new(contents).indexed_again(),
        }
    }

    /// Rebuilds a model of an unknown layout from the list of its n-grams.
    fn indexed_again(self) -> Result<Self, Error> {
        let mut builder = LanguageModelBuilder::new(self.order())?;
        self.visit_ngrams(|terms, probability, backoff| builder.add(terms, probability, backoff))?;

        let mut rebuilt = builder.finish()?;
        rebuilt.contents.note = self.contents.note;
        rebuilt.contents.fallback_orders = self.contents.fallback_orders;
        Ok(rebuilt)
    }

    #[inline]
    fn markers(&self) -> Markers {
        self.contents.tables.markers()
    }

    #[inline(always)]
    fn advance_by_symbol(&self, state: &mut State, symbol: u32) -> WordScore {
        WordScore::of_match(self.contents.tables.advance(&mut state.history, symbol))
    }

    /// The state in which a text with these ends begins.
    fn first_state(&self, ends: Ends) -> State {
        if ends.has_start() {
            self.start()
        } else {
            State::default()
        }
    }

    /// What is scored after the words of a text with these ends, if anything is.
    fn closing_symbol(&self, ends: Ends) -> Option<u32> {
        if ends.has_end() {
            Some(self.markers().end())
        } else {
            None
        }
    }

    /// Scores one thread's part of a batch. Each text is given as its symbols, and has a score in
    /// `scores` that is added to.
    fn score_part(
        &self,
        texts: impl Iterator<Item = impl Iterator<Item = u32>>,
        ends: Ends,
        scores: &mut [Score],
    ) {
        // All words go into one list, so that prefetching can run ahead across the ends of texts.
        let closing_symbol = self.closing_symbol(ends);
        let mut words = Vec::new();
        for (text, symbols) in texts.enumerate() {
            let tokens = symbols.chain(closing_symbol);
            words.extend(tokens.map(|symbol| WordOfText { text, symbol }));
        }

        let first = self.first_state(ends).history;
        self.contents
            .tables
            .score_texts(&first, &words, |text, found| {
                scores[text] += WordScore::of_match(found).into();
            });
    }
}

impl fmt::Debug for LanguageModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LanguageModel")
            .field("order", &self.order())
            .field("note", &self.note())
            .field("words", &self.words().len())
            .finish_non_exhaustive()
    }
}
