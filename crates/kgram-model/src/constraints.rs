//! What a continuation has to satisfy, and why none may.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use crate::generate::{Ending, IncludedSymbols, Rules};
use crate::vocabulary::UNKNOWN;
use crate::{Error, MAX_INCLUDED, MAX_LENGTH};

/// With an ending or one included token, the greatest length times the number of distinct runs may
/// be this much. The search keeps up to two bits for each, which is 2 GiB.
const MOST_LENGTH_TIMES_RUNS: u64 = 1 << 33;

/// However many runs a model has, such a text may be this long.
const LEAST_LAYERED_LIMIT: u64 = 256;

/// However few runs a model has, such a text may be no longer than this, since each length takes a
/// layer of its own.
const GREATEST_LAYERED_LIMIT: u64 = 1_000_000;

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
    /// No token is here twice.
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
        let mut shortest = match tokens.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let longest = match tokens.end_bound() {
            Bound::Included(&end) => end,
            Bound::Excluded(&end) => end.saturating_sub(1),
            Bound::Unbounded => usize::MAX,
        };
        // A range that ends before 0 is empty. Its end cannot go any lower, so its start is raised.
        if tokens.end_bound() == Bound::Excluded(&0) {
            shortest = shortest.max(1);
        }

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
    /// assert_eq!(wanted.clone().include("lion"), wanted);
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

    /// Checks that they are within the limits, for a model of so many distinct runs.
    #[inline]
    pub(crate) fn check(&self, runs: u32) -> Result<(), Error> {
        if self.included.len() > MAX_INCLUDED {
            return Err(Error::TooManyIncluded {
                tokens: self.included.len(),
            });
        }
        if self.shortest > self.longest {
            return Err(Error::EmptyRange {
                shortest: self.shortest,
                longest: self.longest,
            });
        }
        let limit = self.length_limit(runs);
        if self.longest > limit {
            return Err(Error::TooLong {
                length: self.longest,
                limit,
            });
        }
        Ok(())
    }

    /// The greatest length that may be asked for. There must be no more than [`MAX_INCLUDED`]
    /// tokens to include.
    #[inline]
    fn length_limit(&self, runs: u32) -> usize {
        let needs_layers = self.end.is_some() || self.finish || !self.included.is_empty();
        if !needs_layers {
            return MAX_LENGTH;
        }
        // Each included token after the first doubles the size of a layer.
        let doublings = self.included.len().saturating_sub(1);
        let limit = (MOST_LENGTH_TIMES_RUNS >> doublings) / u64::from(runs.max(1));
        limit.clamp(LEAST_LAYERED_LIMIT, GREATEST_LAYERED_LIMIT) as usize
    }

    /// Turns checked constraints into rules, given the symbol of each token. Returns `None` if they
    /// ask for a token that the model lacks, since no text can then fit.
    #[inline]
    pub(crate) fn rules(&self, symbol_of: impl Fn(&T) -> u32) -> Option<Rules> {
        let ending = Ending {
            symbol: self.end.as_ref().map(&symbol_of),
            finishes_document: self.finish,
        };
        let included: IncludedSymbols = self.included.iter().map(&symbol_of).collect();
        if ending.symbol == Some(UNKNOWN) || included.contains(&UNKNOWN) {
            return None;
        }

        let lengths = self.shortest as u32..=self.longest as u32;
        let banned = self.banned.iter().map(symbol_of).collect();
        Some(Rules::new(lengths, self.floor, ending, included, banned))
    }

    /// Returns the obstacle if a token that they ask for is unknown to the model, or is banned.
    pub(crate) fn token_obstacle(&self, symbol_of: impl Fn(&T) -> u32) -> Option<Obstacle> {
        let banned: Vec<u32> = self.banned.iter().map(&symbol_of).collect();
        let is_unusable = |token: &T| {
            let symbol = symbol_of(token);
            symbol == UNKNOWN || banned.contains(&symbol)
        };
        if self.end.as_ref().is_some_and(is_unusable) {
            return Some(Obstacle::End);
        }
        if self.included.iter().any(is_unusable) {
            return Some(Obstacle::Include);
        }
        None
    }

    /// Asks for the least length alone, then with the floor, and then with the bans too. Returns
    /// the first of the three that makes a continuation impossible.
    ///
    /// The other lengths need not be tried, because under these constraints each longer text that
    /// fits begins with one of the least length that does.
    pub(crate) fn search_obstacle(&self, is_impossible: impl Fn(&Self) -> bool) -> Option<Obstacle>
    where
        T: Copy,
    {
        let length_alone = Self::length(self.shortest);
        if is_impossible(&length_alone) {
            return Some(Obstacle::Length);
        }
        let with_floor = length_alone.floor(self.floor);
        if is_impossible(&with_floor) {
            return Some(Obstacle::Floor);
        }
        let with_bans = with_floor.ban(self.banned.iter().copied());
        if is_impossible(&with_bans) {
            return Some(Obstacle::Ban);
        }
        None
    }

    /// Whether a continuation has to end where a document does.
    pub(crate) fn must_finish(&self) -> bool {
        self.finish
    }

    /// Whether the range of lengths allows a continuation of no tokens.
    pub(crate) fn allow_empty_text(&self) -> bool {
        self.shortest == 0
    }
}

/// A reason, enough by itself, why no continuation fits. See
/// [`Prompt::obstacle`](crate::Prompt::obstacle).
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
