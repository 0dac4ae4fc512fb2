//! A source, and how many turns it has left.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use crate::error::{Error, MAX_SOURCES, check_source_count};

/// One of the parties that take turns: a data set, a shard, a state.
///
/// It has a weight, a count, a standing and a cap, and equals any source that has the same four.
/// They are all the state that a schedule has, so to checkpoint one, store what
/// [`Schedule::sources_after`](crate::Schedule::sources_after) returns. A [`Blend`](crate::Blend)
/// also keeps what each source is owed, so store the blend itself.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Source {
    weight: u64,
    #[cfg_attr(feature = "serde", serde(default))]
    count: u64,
    /// `None` means that the standing is the count, and stays so if the count is set.
    standing: Option<u64>,
    cap: Option<u64>,
}

impl Source {
    /// Returns a source with this weight, no turns taken and no cap. Weight 0 is never picked.
    pub const fn new(weight: u64) -> Self {
        Self {
            weight,
            count: 0,
            standing: None,
            cap: None,
        }
    }

    /// Sets the weight.
    #[must_use]
    pub const fn with_weight(self, weight: u64) -> Self {
        Self { weight, ..self }
    }

    /// Sets how many turns it has had, which is also the number of its next turn.
    #[must_use]
    pub const fn with_count(self, count: u64) -> Self {
        Self { count, ..self }
    }

    /// Sets the count that decides its priority, where that differs from the turns it has had.
    ///
    /// The count and the standing both go up by one with each pick. Only a schedule heeds the
    /// standing.
    ///
    /// ```
    /// use min_append_sequence::{Method, Schedule, Source};
    ///
    /// let sources = [Source::new(1).with_count(700).with_standing(0), Source::new(1).with_count(50)];
    /// let first = Schedule::new(sources, Method::default())?.get(0)?.expect("no end");
    /// assert_eq!((first.source, first.turn), (0, 700));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    #[must_use]
    pub const fn with_standing(self, standing: u64) -> Self {
        Self {
            standing: Some(standing),
            ..self
        }
    }

    /// Sets the count at which it stops, as a number or an `Option`.
    #[must_use]
    pub fn with_cap(self, cap: impl Into<Option<u64>>) -> Self {
        Self {
            cap: cap.into(),
            ..self
        }
    }

    /// Returns the weight.
    pub const fn weight(&self) -> u64 {
        self.weight
    }

    /// Returns how many turns it has had.
    pub const fn count(&self) -> u64 {
        self.count
    }

    /// Returns the count that decides its priority. Unless it was set, that is [`Self::count`].
    pub fn standing(&self) -> u64 {
        self.standing.unwrap_or(self.count)
    }

    /// Returns the count at which it stops.
    pub const fn cap(&self) -> Option<u64> {
        self.cap
    }

    /// Returns what equality and hashing go by. The fields would not do, because a standing that
    /// was set to the count has to equal one that was never set.
    fn identity(&self) -> impl Eq + Hash + use<> {
        (self.weight, self.count, self.standing(), self.cap)
    }

    /// Returns how many more turns it is due, or `None` if there is no end of them.
    pub(crate) fn turns_left(&self) -> Option<u64> {
        if self.weight == 0 {
            return Some(0);
        }
        self.cap.map(|cap| cap.saturating_sub(self.count))
    }

    /// Returns whether it is due another turn once it has had `new_turns` more.
    pub(crate) fn is_due_turn_after(&self, new_turns: u64) -> bool {
        self.turns_left()
            .is_none_or(|turns_left| new_turns < turns_left)
    }

    /// Returns how many more turns it can have before its count or its standing overflows.
    pub(crate) fn headroom(&self) -> u64 {
        u64::MAX - self.count.max(self.standing())
    }

    /// Returns the source as it is after `new_turns` more turns, which are within its headroom.
    pub(crate) fn after(self, new_turns: u64) -> Self {
        Self {
            count: self.count + new_turns,
            standing: self.standing.map(|standing| standing + new_turns),
            ..self
        }
    }

    /// Returns the same source, with a standing that follows its count.
    pub(crate) fn without_standing(self) -> Self {
        Self {
            standing: None,
            ..self
        }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// Collects one item for each source. Fails if there are none or too many, even if they never end.
pub(crate) fn collect_per_source<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>, Error> {
    let items = items.into_iter();

    // An iterator that admits to being too long is refused before any memory goes to it.
    let (fewest_items, _) = items.size_hint();
    if fewest_items > MAX_SOURCES {
        return Err(Error::TooManySources {
            sources: fewest_items,
        });
    }

    // One item beyond the limit is enough to show that there are too many.
    let items: Vec<T> = items.take(MAX_SOURCES + 1).collect();
    check_source_count(items.len())?;
    Ok(items)
}
