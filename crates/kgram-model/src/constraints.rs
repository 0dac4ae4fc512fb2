use std::fmt;
use std::ops::{Bound, RangeBounds};

/// What the new tokens of a continuation must satisfy. `T` is the model's token, `u32` or `&str`.
///
/// Any combination is allowed. With [`end_on`](Self::end_on), [`finish`](Self::finish) or
/// [`include`](Self::include), the search may keep two bits for each run at each step. The length
/// is then limited to 2^33 divided by the number of distinct runs, but to no less than 256 and no
/// more than a million.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Constraints<T> {
    pub(crate) shortest: usize,
    pub(crate) longest: usize,
    pub(crate) floor: u64,
    pub(crate) end: Option<T>,
    pub(crate) finish: bool,
    pub(crate) include: Option<T>,
    pub(crate) banned: Vec<T>,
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
            include: None,
            banned: Vec::new(),
        }
    }

    /// Sets the token to end on.
    pub fn end_on(self, token: T) -> Self {
        Self { end: Some(token), ..self }
    }

    /// Asks to end where a document ends: on the last k tokens of one.
    pub fn finish(self) -> Self {
        Self { finish: true, ..self }
    }

    /// Sets the one token that must be among the new ones, in place of any set before.
    ///
    /// A sampler is not drawn to that token, only kept from missing it. A rare one therefore tends to
    /// come late, in a text near the greatest length, so keep that length modest.
    pub fn include(self, token: T) -> Self {
        Self { include: Some(token), ..self }
    }

    /// Adds tokens that must not be among the new ones.
    pub fn ban(mut self, tokens: impl IntoIterator<Item = T>) -> Self {
        self.banned.extend(tokens);
        self
    }

    /// Sets the least quality. It is never below 1, because an unseen run is never generated.
    pub fn floor(self, quality: u64) -> Self {
        Self { floor: quality.max(1), ..self }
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
    /// The token to include never occurs, or is banned.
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
