use std::fmt;
use std::ops::{Bound, RangeBounds};

use crate::generate::Rules;
use crate::vocabulary::UNKNOWN;
use crate::{Error, MAX_INCLUDED, MAX_LENGTH};

/// What the new tokens of a continuation must satisfy. `T` is the model's token, `u32` or `&str`.
///
/// Any combination is allowed. With [`end_on`](Self::end_on), [`finish`](Self::finish) or
/// [`include`](Self::include), the search may keep two bits for each run at each step. The length
/// is then limited to 2^33 divided by the number of distinct runs, but to no less than 256 and no
/// more than a million. Each included token after the first doubles the bits, and halves the 2^33.
///
/// ```
/// use kgram_model::{Constraints, WordModel};
///
/// let model = WordModel::train(1, ["we sail at dawn", "we row at dusk"].map(|line| line.split(' ')))?;
/// let wanted = Constraints::lengths(2..=5).include("row").ban(["dusk"]).finish();
/// assert!(model.start().best(&wanted)?.expect("possible").tokens().eq(["we", "row", "at", "dawn"]));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Constraints<T> {
    shortest: usize,
    longest: usize,
    floor: u64,
    end: Option<T>,
    finish: bool,
    included: Vec<T>,
    banned: Vec<T>,
}

impl<T> Constraints<T> {
    /// Asks for exactly this many tokens.
    #[inline]
    pub fn length(tokens: usize) -> Self {
        Self::lengths(tokens..=tokens)
    }

    /// Asks for any number of tokens in this range, which needs an end.
    #[inline]
    pub fn lengths(tokens: impl RangeBounds<usize>) -> Self {
        let shortest = match tokens.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let (shortest, longest) = match tokens.end_bound() {
            Bound::Included(&end) => (shortest, end),
            Bound::Excluded(&0) => (shortest.max(1), 0),
            Bound::Excluded(&end) => (shortest, end - 1),
            Bound::Unbounded => (shortest, usize::MAX),
        };
        Self {
            shortest,
            longest,
            floor: 1,
            end: None,
            finish: false,
            included: Vec::new(),
            banned: Vec::new(),
        }
    }

    /// Sets the token to end on.
    pub fn end_on(self, token: T) -> Self {
        Self {
            end: Some(token),
            ..self
        }
    }

    /// Asks to end where a document ends: on the last k tokens of one.
    pub fn finish(self) -> Self {
        Self {
            finish: true,
            ..self
        }
    }

    /// Adds a token that must be among the new ones, before or after the others. There may be up to
    /// [`MAX_INCLUDED`] different ones. To add a token again changes nothing.
    ///
    /// ```
    /// use kgram_model::{Constraints, WordModel};
    ///
    /// let model = WordModel::train(1, ["a lion ate a honey cake".split(' ')])?;
    /// let wanted = Constraints::length(5).include("honey").include("lion");
    /// let best = model.start().best(&wanted)?.expect("possible");
    /// assert!(best.tokens().eq(["a", "lion", "ate", "a", "honey"]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn include(mut self, token: T) -> Self
    where
        T: PartialEq,
    {
        if !self.included.contains(&token) {
            self.included.push(token);
        }
        self
    }

    /// Adds tokens that must not be among the new ones.
    pub fn ban(mut self, tokens: impl IntoIterator<Item = T>) -> Self {
        self.banned.extend(tokens);
        self
    }

    /// Sets the least quality. It is never below 1, because an unseen run is never generated.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// let twice = |length| kgram_model::Constraints::length(length).floor(2);
    /// assert!(model.prompt(["to"]).best(&twice(1))?.is_some());
    /// assert!(model.prompt(["to"]).best(&twice(2))?.is_none());
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn floor(self, quality: u64) -> Self {
        Self {
            floor: quality.max(1),
            ..self
        }
    }

    /// Checks the lengths, for a model of so many distinct runs.
    #[inline]
    pub(crate) fn check(&self, runs: u32) -> Result<(), Error> {
        let &Self {
            shortest, longest, ..
        } = self;
        if self.included.len() > MAX_INCLUDED {
            return Err(Error::TooManyIncluded {
                tokens: self.included.len(),
            });
        }
        let limit = if self.end.is_some() || self.finish || !self.included.is_empty() {
            ((1 << (34 - self.included.len().max(1))) / u64::from(runs.max(1)))
                .clamp(256, 1_000_000) as usize
        } else {
            MAX_LENGTH
        };
        if shortest > longest {
            Err(Error::EmptyRange { shortest, longest })
        } else if longest > limit {
            Err(Error::TooLong {
                length: longest,
                limit,
            })
        } else {
            Ok(())
        }
    }

    /// Puts checked constraints in symbols. Returns `None` if they ask for an unknown token.
    #[inline]
    pub(crate) fn rules(&self, symbol: impl Fn(&T) -> u32) -> Option<Rules> {
        let (end, included) = (
            self.end.as_ref().map(&symbol),
            smallvec::SmallVec::from_iter(self.included.iter().map(&symbol)),
        );
        let (lengths, banned) = (
            self.shortest as u32..=self.longest as u32,
            self.banned.iter().map(symbol),
        );
        (end != Some(UNKNOWN) && !included.contains(&UNKNOWN)).then(|| {
            Rules::new(
                lengths,
                self.floor,
                (end, self.finish),
                included,
                banned.collect(),
            )
        })
    }

    /// Returns the first of them that is enough to rule out every continuation of a prompt.
    pub(crate) fn obstacle(
        &self,
        symbol: impl Fn(&T) -> u32,
        has_ends: impl Fn() -> bool,
        fails: impl Fn(&Self) -> bool,
    ) -> Option<Obstacle>
    where
        T: Copy,
    {
        let is_unusable = |token| {
            symbol(token) == UNKNOWN || self.banned.iter().any(|ban| symbol(ban) == symbol(token))
        };
        let length = || Self::length(self.shortest);
        if self.end.iter().any(is_unusable) {
            Some(Obstacle::End)
        } else if self.included.iter().any(is_unusable) {
            Some(Obstacle::Include)
        } else if self.finish && !has_ends() {
            Some(Obstacle::Finish)
        } else if fails(&length()) {
            Some(Obstacle::Length)
        } else if fails(&length().floor(self.floor)) {
            Some(Obstacle::Floor)
        } else {
            fails(&length().floor(self.floor).ban(self.banned.clone())).then_some(Obstacle::Ban)
        }
    }

    pub(crate) fn allow_nothing(&self) -> bool {
        self.shortest == 0
    }
}

/// A reason, enough by itself, why no continuation fits. See [`Prompt::obstacle`](crate::Prompt::obstacle).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// No token ever followed the prompt; if it is matched at the start of a document, none there.
    Prompt,
    /// The token to end on never occurs, or is banned.
    End,
    /// A token to include never occurs, or is banned.
    Include,
    /// The model knows of no document's end, because its runs came without padding.
    Finish,
    /// No continuation is long enough.
    Length,
    /// No continuation that is long enough reaches the floor.
    Floor,
    /// Each continuation that is long and good enough has a banned token.
    Ban,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Prompt => "nothing ever followed the prompt where it has to match",
            Self::End => "the token to end on never occurs, or is banned",
            Self::Include => "the token to include never occurs, or is banned",
            Self::Finish => "the model knows of no document's end",
            Self::Length => "no continuation is that long",
            Self::Floor => "no continuation of that length reaches the floor",
            Self::Ban => "every continuation of that length has a banned token",
        })
    }
}
