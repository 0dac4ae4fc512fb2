use alloc::{sync::Arc, vec::Vec};
use core::hash::{Hash, Hasher};

use crate::error::{Error, MAX_SOURCES, check_source_count};
use crate::even::Counts;
use crate::method::Claim;

/// One of the parties that take turns: a data set, a shard, a state.
///
/// Its four numbers are all the state there is, and it equals any source that has the same.
/// Store those of [`Schedule::sources_after`](crate::Schedule::sources_after) to checkpoint a schedule.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Source {
    weight: u64,
    #[cfg_attr(feature = "serde", serde(default))]
    count: u64,
    standing: Option<u64>,
    cap: Option<u64>,
}

impl Source {
    /// A source with this weight, no turns taken and no cap. Weight 0 is never picked.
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
    /// Both go up by one with each pick.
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

    fn numbers(&self) -> (u64, u64, u64, Option<u64>) {
        (self.weight, self.count, self.standing(), self.cap)
    }

    /// How many more turns it is due, or `None` for no end of them.
    pub(crate) fn turns_left(&self) -> Option<u64> {
        if self.weight == 0 {
            Some(0)
        } else {
            self.cap.map(|cap| cap.saturating_sub(self.count))
        }
    }

    /// How many more turns fit in its counters.
    pub(crate) fn headroom(&self) -> u64 {
        u64::MAX - self.count.max(self.standing())
    }

    /// Its claim once it has had `taken` more turns, which must be within its headroom.
    pub(crate) fn claim(&self, taken: u64) -> Claim {
        Claim {
            standing: self.standing() + taken,
            weight: self.weight,
        }
    }

    pub(crate) fn after(self, taken: u64) -> Self {
        Self {
            count: self.count + taken,
            standing: self.standing.map(|n| n + taken),
            ..self
        }
    }

    /// The same source, with a standing that follows its count.
    pub(crate) fn without_standing(self) -> Self {
        Self {
            standing: None,
            ..self
        }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.numbers() == other.numbers()
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.numbers().hash(state);
    }
}

/// A schedule's sources. Bare counts take far less room, and the engine shares them.
#[derive(Clone, Debug)]
pub(crate) enum Sources {
    Counts(Arc<Counts>),
    Full(Vec<Source>),
}

impl Sources {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Counts(counts) => counts.len(),
            Self::Full(sources) => sources.len(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Source {
        match self {
            Self::Counts(counts) => Source::new(1).with_count(counts.get(index)),
            Self::Full(sources) => sources[index],
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Source> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The number of the turn that a source takes at this standing.
    #[inline]
    pub(crate) fn turn_at(&self, index: usize, standing: u64) -> u64 {
        match self {
            Self::Counts(_) => standing,
            Self::Full(sources) => sources[index].count + (standing - sources[index].standing()),
        }
    }
}

/// Collects one item for each source, without taking in more than the limit.
pub(crate) fn collect_sources<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>, Error> {
    let items = items.into_iter();
    check_source_count(items.size_hint().0.max(1))?;
    let items: Vec<T> = items.take(MAX_SOURCES + 1).collect();
    check_source_count(items.len())?;
    Ok(items)
}
