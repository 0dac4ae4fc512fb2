//! How input is read, and how widely its readings are searched.

use prefix_ranker::Typos;

/// How a [`Composer`](crate::Composer) reads what is typed.
///
/// ```
/// use nextup_compose::Options;
/// use prefix_ranker::Typos;
///
/// let pinyin = Options::new().separators(" '");
/// let keyboard = Options::new().spaced(true).typos(Typos::Auto).unfinished(true);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Options {
    separators: String,
    pub(crate) is_spaced: bool,
    pub(crate) typos: Typos,
    pub(crate) typo_cost: f64,
    pub(crate) may_be_unfinished: bool,
    pub(crate) beam: usize,
    pub(crate) breadth: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            separators: " ".into(),
            is_spaced: false,
            typos: Typos::Zero,
            typo_cost: 4.0,
            may_be_unfinished: false,
            beam: 6,
            breadth: 8,
        }
    }
}

impl Options {
    /// Words may end anywhere, white space separates them, and each is typed exactly and in full.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the characters that separate, where a space stands for all white space. One that is
    /// typed has to fall between two words, or where a word's code has a space, unless the word's
    /// key has it.
    pub fn separators(mut self, separators: impl Into<String>) -> Self {
        self.separators = separators.into();
        self
    }

    /// Lets words end only at separators, as in English. The punctuation around a word stays with
    /// it, and so do the capitals and accents that were typed.
    pub fn spaced(mut self, is_spaced: bool) -> Self {
        self.is_spaced = is_spaced;
        self
    }

    /// Allows typos in each word. A typo never takes a digit or a punctuation mark away, and a word
    /// has more letters than typos.
    pub fn typos(mut self, typos: Typos) -> Self {
        self.typos = typos;
        self
    }

    /// Sets what each typo takes off a score, from 0 to 100. By default that is 4, so a word has to
    /// be 10,000 times as likely to be worth one more.
    pub fn typo_cost(mut self, cost: f64) -> Self {
        self.typo_cost = if cost >= 0.0 { cost.min(100.0) } else { 0.0 };
        self
    }

    /// Lets the last word be unfinished, unless a separator follows it. The end of the sentence is
    /// then not scored.
    pub fn unfinished(mut self, may_be_unfinished: bool) -> Self {
        self.may_be_unfinished = may_be_unfinished;
        self
    }

    /// Sets how many readings are kept up to each key, at least 1. The default is 6, and each
    /// further reading that is asked for adds 4. Where only one is, those are dropped too that are
    /// behind the best by over 0.35 times this number.
    pub fn beam(mut self, readings: usize) -> Self {
        self.beam = readings.max(1);
        self
    }

    /// Sets how many entries are tried for each stretch of the input, at least 1: the heaviest,
    /// besides all that have been used. The default is 8, or the number of readings if that is more.
    pub fn breadth(mut self, entries: usize) -> Self {
        self.breadth = entries.max(1);
        self
    }

    pub(crate) fn is_separator(&self, key: char) -> bool {
        self.separators.contains(key) || (key.is_whitespace() && self.separators.contains(' '))
    }
}
