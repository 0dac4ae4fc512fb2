use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// How likely one word was, after those before it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WordScore {
    /// The logarithm of its probability, to base 10.
    pub log10_probability: f32,
    /// The length of the longest n-gram that ends with it and is in the model.
    pub matched: usize,
    /// Whether it was scored as the unknown word.
    pub is_unknown: bool,
}

/// How likely some text is. The scores of sentences add up to that of a corpus.
///
/// ```
/// use kgram_model::{Ends, LanguageModel, Score, WordModel};
///
/// let model = LanguageModel::estimate(&WordModel::train(1, [["we", "sail"]])?, 0)?;
/// let total: Score = model.score_each(&[["we", "sail"], ["we", "fly"]], Ends::Both).into_iter().sum();
/// assert_eq!((total.tokens(), total.unknown_words()), (6, 1));
/// assert_eq!(model.score(["we"], Ends::Both) + Score::default(), model.score(["we"], Ends::Both));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    of_known: f64,
    of_unknown: f64,
    tokens: u64,
    unknown_words: u64,
}

impl Score {
    /// Returns the logarithm of its probability, to base 10.
    pub fn log10_probability(&self) -> f64 {
        self.of_known + self.of_unknown
    }

    /// Returns the number of tokens that were scored: the words, and each end of a sentence.
    pub fn tokens(&self) -> u64 {
        self.tokens
    }

    /// Returns the number of words that the model lacks.
    pub fn unknown_words(&self) -> u64 {
        self.unknown_words
    }

    /// Returns one over the geometric mean of the tokens' probabilities, or 1 if there are none.
    pub fn perplexity(&self) -> f64 {
        perplexity(self.log10_probability(), self.tokens)
    }

    /// Returns the perplexity of the tokens that the model has.
    pub fn perplexity_of_known(&self) -> f64 {
        perplexity(self.of_known, self.tokens - self.unknown_words)
    }
}

fn perplexity(log10_probability: f64, tokens: u64) -> f64 {
    10f64.powf(-log10_probability / tokens.max(1) as f64)
}

impl From<WordScore> for Score {
    #[inline]
    fn from(
        WordScore {
            log10_probability,
            is_unknown,
            ..
        }: WordScore,
    ) -> Self {
        let own = f64::from(log10_probability);
        let (of_known, of_unknown) = if is_unknown { (0.0, own) } else { (own, 0.0) };
        Self {
            of_known,
            of_unknown,
            tokens: 1,
            unknown_words: is_unknown.into(),
        }
    }
}

impl AddAssign for Score {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.of_known += other.of_known;
        self.of_unknown += other.of_unknown;
        self.tokens += other.tokens;
        self.unknown_words += other.unknown_words;
    }
}

impl Add for Score {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl<S: Into<Self>> Sum<S> for Score {
    fn sum<I: Iterator<Item = S>>(scores: I) -> Self {
        let mut sum = Self::default();
        scores.for_each(|score| sum += score.into());
        sum
    }
}
