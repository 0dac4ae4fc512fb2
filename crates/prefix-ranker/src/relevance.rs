//! The factors by which a search weighs how well an entry matched.

/// Keeps every sum of a score finite.
const GREATEST_PRIOR: f64 = 1e300;

/// How much each way of matching counts in [`Ranker::search`](crate::Ranker::search).
///
/// Among equal typos, the greatest score comes first. An entry has the score of its best match:
///
/// ```text
/// score = key × (faded uses + place × prior × share)
/// share = (weight + 1) / (the greatest weight + 1)
/// ```
///
/// `key` and `place` are the products of the factors that apply to the match. Each factor is held
/// to the range from 0 to 1, and one that is not a number counts as 0.
///
/// ```
/// use prefix_ranker::{Entry, Ranker, Relevance};
///
/// let new_york = Entry::new("New York").with_alias("Big Apple").with_weight(800);
/// let mut ranker = Ranker::new([new_york, Entry::new("Bilbao").with_weight(100)])?;
/// assert!(ranker.search("Bi").map(|c| c.text()).eq(["Bilbao", "New York"]));
/// ranker.set_relevance(Relevance::default().alias(1.0));
/// assert!(ranker.search("Bi").map(|c| c.text()).eq(["New York", "Bilbao"]));
/// # Ok::<(), prefix_ranker::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Relevance {
    pub(crate) prior: f64,
    pub(crate) alias: f64,
    pub(crate) missed_punctuation: f64,
    pub(crate) later_word: f64,
    pub(crate) initials: f64,
    pub(crate) glued: f64,
    pub(crate) scattered: f64,
    pub(crate) typed_tag: f64,
}

impl Default for Relevance {
    fn default() -> Self {
        Self {
            prior: 1.0,
            alias: 1.0 / 16.0,
            missed_punctuation: 1e-9,
            later_word: 1.0 / 8.0,
            initials: 1.0 / 16.0,
            glued: 1.0 / 8.0,
            scattered: 1.0 / 32.0,
            typed_tag: 1.0 / 4.0,
        }
    }
}

impl Relevance {
    /// Sets how many fresh uses the greatest weight is worth. It may be above 1. With the default
    /// of 1, one fresh use beats any weight, and a faded one does not.
    pub fn prior(mut self, uses: f64) -> Self {
        self.prior = at_most(GREATEST_PRIOR, uses);
        self
    }

    /// Sets the factor of `key` for a match with an alias. The default is 1/16.
    pub fn alias(mut self, factor: f64) -> Self {
        self.alias = as_factor(factor);
        self
    }

    /// Sets the factor of `key` for a key that lacks the punctuation that was typed, as C does for
    /// `c#`. The default is 10⁻⁹, so that hardly any weight or use makes up for it.
    pub fn missed_punctuation(mut self, factor: f64) -> Self {
        self.missed_punctuation = as_factor(factor);
        self
    }

    /// Sets the factor of `place` for a match that begins at a later word. The default is 1/8.
    pub fn later_word(mut self, factor: f64) -> Self {
        self.later_word = as_factor(factor);
        self
    }

    /// Sets the factor of `place` for a match with a key's initials. The default is 1/16.
    pub fn initials(mut self, factor: f64) -> Self {
        self.initials = as_factor(factor);
        self
    }

    /// Sets the factor of `place` where words of the key were typed as one, or one as several. The
    /// default is 1/8.
    pub fn glued(mut self, factor: f64) -> Self {
        self.glued = as_factor(factor);
        self
    }

    /// Sets the factor of `place` for typed words that the key does not have side by side, in their
    /// order. It stands in for [`later_word`](Self::later_word). The default is 1/32.
    pub fn scattered(mut self, factor: f64) -> Self {
        self.scattered = as_factor(factor);
        self
    }

    /// Sets the factor of `place` where some typed words matched tags. The default is 1/4.
    pub fn typed_tag(mut self, factor: f64) -> Self {
        self.typed_tag = as_factor(factor);
        self
    }
}

/// Holds a number to the range from 0 to 1.
pub(crate) fn as_factor(number: f64) -> f64 {
    at_most(1.0, number)
}

fn at_most(greatest: f64, number: f64) -> f64 {
    // This is false for NaN and for −0 too.
    if number > 0.0 {
        number.min(greatest)
    } else {
        0.0
    }
}
