use std::iter::Sum;
use std::ops::{Add, AddAssign};

use super::probing::Match;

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

impl WordScore {
    #[inline]
    pub(super) fn of_match(found: Match) -> Self {
        Self {
            log10_probability: found.log10_probability,
            matched: found.ngram_len,
            is_unknown: found.is_unknown,
        }
    }
}

/// How likely some text is. The scores of sentences add up to that of a corpus.
///
/// ```
/// use kgram_model::{Ends, LanguageModel, Score, WordModel};
///
/// let model = LanguageModel::estimate(&WordModel::train(1, [["we", "sail"]])?, 0)?;
/// let scores = model.score_each(&[["we", "sail"], ["we", "fly"]], Ends::Both);
/// let total: Score = scores.iter().copied().sum();
/// assert_eq!(total, scores[0] + scores[1]);
/// assert_eq!(total.tokens(), 6);
/// assert_eq!(total.unknown_words(), 1);
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// The sum of the log10 probabilities of the tokens that the model has.
    of_known: f64,
    /// The same for the words that it lacks.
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
    // With no tokens the logarithm is 0, and dividing it by 1 gives a perplexity of 1.
    let mean = log10_probability / tokens.max(1) as f64;
    10_f64.powf(-mean)
}

impl From<WordScore> for Score {
    #[inline]
    fn from(word: WordScore) -> Self {
        let mut score = Self {
            tokens: 1,
            ..Self::default()
        };
        if word.is_unknown {
            score.of_unknown = word.log10_probability.into();
            score.unknown_words = 1;
        } else {
            score.of_known = word.log10_probability.into();
        }
        score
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

    #[inline]
    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl<S: Into<Self>> Sum<S> for Score {
    fn sum<I: Iterator<Item = S>>(scores: I) -> Self {
        scores.map(S::into).fold(Self::default(), Self::add)
    }
}
