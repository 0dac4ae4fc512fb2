use std::fmt;
use std::io::Write;
use std::sync::Arc;

use smallvec::SmallVec;

use super::parts::Parts;
use super::probing::{Markers, Predictions};
use super::stored::{self, Opened};
use crate::machine::Threads;
use crate::vocabulary::SymbolLists;
use crate::{
    Ends, Error, LanguageModelBuilder, MAX_ORDER, Score, State, Term, WordModel, WordScore,
};

/// The probability of each word after the words before it, with back-off to shorter contexts.
///
/// A clone takes O(1) time, and shares all that is large.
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
    parts: Parts,
}

/// A word that was looked up once. It means something only to the model that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordId(u32);

impl LanguageModel {
    pub(super) fn new(parts: Parts) -> Self {
        Self { parts }
    }

    /// Estimates a model of order k + 1 by interpolated modified Kneser-Ney, as KenLM does. Each
    /// document is a sentence. The note is that of `counts`.
    ///
    /// It leaves out the n-grams of two words or more that occur at most `prune` times, so 0 keeps
    /// all. If the corpus is too small, see [`Self::fallback_orders`].
    ///
    /// Takes O(n log n) time for n n-grams, and about 100 bytes for each at the peak.
    ///
    /// # Errors
    ///
    /// If k + 1 is above [`MAX_ORDER`], or the counts are not those of whole, padded documents.
    pub fn estimate(counts: &WordModel, prune: u64) -> Result<Self, Error> {
        if counts.k() >= MAX_ORDER {
            return Err(Error::Order {
                order: counts.k() + 1,
            });
        }
        let table = counts.table();
        let words = Arc::new(counts.words().for_storing());
        let (backoff, fell_back) =
            super::estimate::estimate(table, Markers(words.len()), words.seed() as u32, prune)?;
        let fallbacks = fell_back
            .iter()
            .rev()
            .fold(0, |bits, &bit| bits << 1 | u32::from(bit));
        Ok(Self::new(Parts {
            note: counts.note().into(),
            fallbacks,
            words,
            backoff,
        }))
    }

    /// Returns the orders whose counts were too few to estimate discounts from. They took 0.5, 1
    /// and 1.5 instead, so the probabilities still sum to 1, but may be poor.
    pub fn fallback_orders(&self) -> impl Iterator<Item = usize> {
        (1..=self.order()).filter(|order| self.parts.fallbacks >> (order - 1) & 1 == 1)
    }

    /// Returns the length of its longest n-grams.
    pub fn order(&self) -> usize {
        self.parts.backoff.orders().len()
    }

    /// Returns the number of n-grams of each length from 1. The three markers are unigrams too.
    ///
    /// Takes O(n) time.
    pub fn ngram_counts(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.order()).map(|shorter| self.parts.backoff.count(shorter + 1))
    }

    /// Returns each word, in the order of their bytes.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.words.iter()
    }

    /// Sets a note for the model to carry, such as how its text was split.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self::new(Parts {
            note: note.into(),
            ..self.parts
        })
    }

    /// Returns the note.
    pub fn note(&self) -> &str {
        &self.parts.note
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
        let mut state = self.first_state(ends);
        let symbols = self
            .parts
            .words
            .symbols(words)
            .chain(self.last_symbol(ends));
        symbols.map(move |symbol| self.parts.backoff.advance(&mut state, symbol))
    }

    /// Returns what [`Self::score`] does for each text, in order.
    ///
    /// Their cache misses overlap, and under the feature `parallel` they are spread over threads.
    pub fn score_each<W: AsRef<str>>(
        &self,
        texts: &[impl AsRef<[W]> + Sync],
        ends: Ends,
    ) -> Vec<Score> {
        Threads::all(32 * texts.len()).answer(texts, Score::default(), |part, scores| {
            let part = part.iter().map(AsRef::as_ref);
            let texts = SymbolLists::new(
                part.clone().map(<[W]>::len),
                self.parts.words.symbols(part.flatten()),
            );
            self.score_part(texts.iter(), ends, scores);
        })
    }

    /// As [`Self::score_each`], for words that were looked up.
    pub fn score_each_by_id(
        &self,
        texts: &[impl AsRef<[WordId]> + Sync],
        ends: Ends,
    ) -> Vec<Score> {
        Threads::all(32 * texts.len()).answer(texts, Score::default(), |part, scores| {
            self.score_part(
                part.iter().map(|text| text.as_ref().iter().map(|id| id.0)),
                ends,
                scores,
            );
        })
    }

    /// Returns the state at the start of a sentence. [`State::default`] has no context at all.
    pub fn start(&self) -> State {
        self.parts.backoff.start()
    }

    /// Looks a word up. All words that the model lacks have one id.
    #[inline]
    pub fn id(&self, word: &str) -> WordId {
        WordId(
            self.parts
                .words
                .symbol(word)
                .min(self.parts.backoff.markers().unknown()),
        )
    }

    /// Returns the id of the end of a sentence.
    pub fn end_id(&self) -> WordId {
        WordId(self.parts.backoff.markers().end())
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
        self.parts.backoff.advance(state, word.0)
    }

    /// Returns the words that begin with `prefix`, the most probable after `state` first, each with
    /// the log10 probability that [`Self::advance`] would give it. None is a marker.
    ///
    /// Takes O(order × log n) time to begin, and as a rule O(log n) a word.
    ///
    /// ```
    /// # use kgram_model::{LanguageModel, WordModel};
    /// let lines = ["we sail", "we sail", "we swim", "we row"];
    /// let model = LanguageModel::estimate(&WordModel::train(1, lines.map(|line| line.split(' ')))?, 0)?;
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
        let Parts { words, backoff, .. } = &self.parts;
        let predictions = Predictions::new(backoff, state, &words.beginning_with(prefix));
        predictions.map(|(symbol, probability)| (words.get(symbol), probability))
    }

    /// Calls `take` with each n-gram, its log10 probability and its log10 back-off weight: the
    /// shorter first, and those of one length in ascending order of their [`Term`]s.
    ///
    /// Passing them to a [`LanguageModelBuilder`] makes a model that scores alike.
    ///
    /// # Errors
    ///
    /// The first that `take` returns.
    pub fn try_for_each_ngram<E>(
        &self,
        mut take: impl FnMut(&[Term], f32, f32) -> Result<(), E>,
    ) -> Result<(), E> {
        let markers = self.parts.backoff.markers();
        let term = |&symbol: &u32| match symbol {
            _ if symbol == markers.unknown() => Term::Unknown,
            _ if symbol == markers.start() => Term::Start,
            _ if symbol == markers.end() => Term::End,
            _ => Term::Word(self.parts.words.get(symbol)),
        };
        super::probing::try_for_each_ngram(
            self.parts.backoff.orders(),
            |symbols, probability, backoff| {
                take(
                    &SmallVec::<[Term; MAX_ORDER]>::from_iter(symbols.iter().map(term)),
                    probability,
                    backoff,
                )
            },
        )
    }

    /// Writes the model, in the form that [`Self::open`] uses in place.
    ///
    /// # Errors
    ///
    /// If the writer fails, or the machine is big-endian.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        stored::write(&self.parts, writer)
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
    /// If they are damaged, from a newer release, or no language model, or the machine is big-endian.
    pub fn open(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, Error> {
        let opened = match stored::open(bytes::Bytes::from_owner(bytes))? {
            Opened::Indexed(parts) => return Ok(Self::new(parts)),
            Opened::DataOnly(parts) => Self::new(parts),
        };
        let mut builder = LanguageModelBuilder::new(opened.order())?;
        opened.try_for_each_ngram(|terms, probability, backoff| {
            builder.add(terms, probability, backoff)
        })?;
        let Parts { words, backoff, .. } = builder.finish()?.parts;
        Ok(Self::new(Parts {
            words,
            backoff,
            ..opened.parts
        }))
    }

    fn first_state(&self, ends: Ends) -> State {
        if ends.has_start() {
            self.start()
        } else {
            State::default()
        }
    }

    fn last_symbol(&self, ends: Ends) -> Option<u32> {
        ends.has_end().then(|| self.end_id().0)
    }

    fn score_part<T: Iterator<Item = u32>>(
        &self,
        texts: impl Iterator<Item = T>,
        ends: Ends,
        scores: &mut [Score],
    ) {
        let (last, mut words) = (self.last_symbol(ends), Vec::new());
        for (number, text) in texts.enumerate() {
            words.extend(text.chain(last).map(|symbol| (number, symbol)));
        }
        let take = |number: usize, score: WordScore| scores[number] += score.into();
        self.parts
            .backoff
            .advance_each(self.first_state(ends), words.into_iter(), take);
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
