//! The public face of a schedule.
//!
//! Each query first asks the extent whether its position exists, and then asks the engine.

use alloc::{vec, vec::Vec};
use core::fmt;

use crate::engine::{Cursor, Engine, Extent, Request, answer_requests};
use crate::error::Error;
use crate::even::Counts;
use crate::method::Method;
use crate::pick::Pick;
use crate::picks::Picks;
use crate::source::{Source, collect_per_source};
use crate::weighted::NewTurns;

/// The order in which sources take turns, open at any position.
///
/// Position 0 is the first new pick. Queries return `Ok(None)` for what lies past the end, and an
/// error only for a source that does not exist or a number that does not fit in a `u64`. In the costs
/// below, M is the number of sources.
///
/// A schedule is fair in the end, but a source can be far from its share on the way. To mix data so
/// that every batch is even, use a [`Blend`](crate::Blend).
///
/// ```
/// let schedule = min_append_sequence::Schedule::from_weights([2, 1])?;
/// assert!(schedule.picks(0).take(6).map(|pick| pick.source).eq([0, 1, 0, 0, 1, 0]));
/// assert_eq!(schedule.counts_after(3_000_000)?, Some(vec![2_000_000, 1_000_000]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
#[derive(Clone)]
pub struct Schedule {
    engine: Engine,
    extent: Extent,
}

impl Schedule {
    /// Builds the schedule of these sources, which are then known by their index.
    ///
    /// Takes O(M log M) time.
    ///
    /// # Errors
    ///
    /// If there are no sources or too many, or all weights are zero.
    pub fn new(sources: impl IntoIterator<Item = Source>, method: Method) -> Result<Self, Error> {
        let sources = collect_per_source(sources)?;
        if sources.iter().all(|source| source.weight() == 0) {
            return Err(Error::AllWeightsZero);
        }
        Ok(Self::from_engine(Engine::new(sources, method)))
    }

    /// Builds the schedule of sources with these weights, by the default [`Method`].
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn from_weights(weights: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        Self::new(weights.into_iter().map(Source::new), Method::default())
    }

    /// Builds the schedule of equal sources that have had this many turns.
    ///
    /// ```
    /// let shards = min_append_sequence::Schedule::from_counts([9, 2, 5])?;
    /// assert_eq!(shards.counts_after(5)?, Some(vec![9, 6, 6]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no counts, or too many.
    pub fn from_counts(counts: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        let counts = Counts::Wide(collect_per_source(counts)?);
        Ok(Self::from_engine(Engine::from_counts(counts, 0)))
    }

    pub(crate) fn from_engine(engine: Engine) -> Self {
        let extent = Extent::of(&engine);
        Self { engine, extent }
    }

    #[inline]
    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Returns the sources as they are before position 0.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Source> + Clone {
        self.engine.sources().iter()
    }

    /// Returns the divisor method.
    pub fn method(&self) -> Method {
        self.engine.method()
    }

    /// Returns the number of picks after which all sources are spent, or `None` if that never
    /// happens. Caps can add up to more than a `u64` holds.
    pub fn total_picks(&self) -> Option<u128> {
        self.extent.total_picks()
    }

    /// Returns the pick at `position`.
    ///
    /// Takes O(log M) time with equal weights and no caps, and O(M) otherwise. In the first case,
    /// the first query about a position before all sources have drawn level also builds a table, in
    /// O(M log M) time.
    ///
    /// # Errors
    ///
    /// If a count overflows at or before this pick.
    #[inline]
    pub fn get(&self, position: u64) -> Result<Option<Pick>, Error> {
        if !self.extent.has_pick_at(position)? {
            return Ok(None);
        }
        Ok(Some(self.engine.pick_at(position)))
    }

    /// Returns the pick at each of `positions`, which may be in any order.
    ///
    /// This is faster than calling [`Self::get`] for each. With equal weights and no caps, the
    /// lookups overlap their cache misses. Otherwise, positions within about M of each other share
    /// one seek.
    ///
    /// # Errors
    ///
    /// As [`Self::get`].
    pub fn get_many(&self, positions: &[u64]) -> Result<Vec<Option<Pick>>, Error> {
        let mut requests = Vec::with_capacity(positions.len());
        for (answer_index, &position) in positions.iter().enumerate() {
            if self.extent.has_pick_at(position)? {
                requests.push(Request {
                    position,
                    answer_index,
                });
            }
        }

        let mut answers = vec![None; positions.len()];
        answer_requests(&self.engine, &mut requests, &mut answers);
        Ok(answers)
    }

    /// Returns the picks from position `from` on.
    ///
    /// A step takes amortised O(1) time with equal weights and no caps, and O(log M) otherwise.
    /// `nth` and `skip` seek where that is faster, so with weights or caps, passing over n picks
    /// takes O(min(n log M, M)) time.
    ///
    /// To share a run among workers, give each its own blocks of positions, as
    /// [`Worker`](crate::Worker) does. Do not give each every n-th pick: such a stride can fall into
    /// step with the weights, so that a worker never sees some source.
    ///
    /// The iterator ends when all sources are spent, or before a position or count would overflow.
    /// [`Self::get`] tells the two apart.
    pub fn picks(&self, from: u64) -> Picks<'_> {
        Picks::new(
            Cursor::new(&self.engine),
            from,
            self.extent.reachable_picks(),
        )
    }

    /// Returns every source's count after this many picks, starting counts included.
    ///
    /// Takes O(M) time.
    ///
    /// # Errors
    ///
    /// If a count overflows by then.
    pub fn counts_after(&self, picks: u64) -> Result<Option<Vec<u64>>, Error> {
        let Some(sources) = self.iter_sources_after(picks)? else {
            return Ok(None);
        };
        Ok(Some(sources.map(|source| source.count()).collect()))
    }

    /// Returns the count of the source at `index` after this many picks.
    ///
    /// Takes as long as [`Self::get`].
    ///
    /// # Errors
    ///
    /// If there is no such source, or a count overflows by then.
    pub fn count_after(&self, index: usize, picks: u64) -> Result<Option<u64>, Error> {
        let source = self.source(index)?;
        if !self.extent.lasts_for(picks.into())? {
            return Ok(None);
        }
        Ok(Some(
            source.count() + self.engine.new_turns_of(index, picks),
        ))
    }

    /// Returns the sources as they are after this many picks: a checkpoint. A schedule built from
    /// them, with the same method, goes on exactly as this one does. Its positions count from 0
    /// again, so store the number of picks too.
    ///
    /// Takes O(M) time.
    ///
    /// ```
    /// use min_append_sequence::Schedule;
    ///
    /// let schedule = Schedule::from_weights([2, 1])?;
    /// let resumed = Schedule::new(schedule.sources_after(100)?.expect("no end"), schedule.method())?;
    /// assert_eq!(resumed.counts_after(50)?, schedule.counts_after(150)?);
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a count overflows by then.
    pub fn sources_after(&self, picks: u64) -> Result<Option<Vec<Source>>, Error> {
        Ok(self.iter_sources_after(picks)?.map(Iterator::collect))
    }

    /// Returns the position at which the source at `index` takes this turn, or `None` if it never
    /// does: the turn is within its starting count or beyond its cap, or its weight is 0.
    ///
    /// Takes O(log² M) time with equal weights and no caps, and O(M) otherwise.
    ///
    /// ```
    /// let schedule = min_append_sequence::Schedule::from_weights([2, 1])?;
    /// assert_eq!(schedule.position_of(1, 1)?, Some(4));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such source, or the position or a count on the way overflows.
    pub fn position_of(&self, index: usize, turn: u64) -> Result<Option<u64>, Error> {
        let source = self.source(index)?;
        let Some(new_turns) = turn.checked_sub(source.count()) else {
            return Ok(None);
        };
        if !source.is_due_turn_after(new_turns) {
            return Ok(None);
        }

        // A turn beyond the source's headroom has no standing in 64 bits. The turn that overflows
        // stands in for it, and fails one of the two checks below.
        let new_turns = new_turns.min(source.headroom());
        let Ok(position) = u64::try_from(self.engine.position_after(index, new_turns)) else {
            return Err(Error::PositionOverflow { index, turn });
        };

        // The turn is due, so it cannot lie past the end. But a count may overflow before it.
        self.extent.has_pick_at(position)?;
        Ok(Some(position))
    }

    /// Returns the source at an index that a caller gave.
    fn source(&self, index: usize) -> Result<Source, Error> {
        let sources = self.engine.sources();
        if index >= sources.len() {
            return Err(Error::UnknownSource {
                index,
                sources: sources.len(),
            });
        }
        Ok(sources.get(index))
    }

    /// Returns how many of the first `picks` picks go to each source, if there are that many.
    pub(crate) fn new_turns(&self, picks: u64) -> Result<Option<NewTurns>, Error> {
        if !self.extent.lasts_for(picks.into())? {
            return Ok(None);
        }
        Ok(Some(self.engine.new_turns(picks)))
    }

    /// As [`Self::sources_after`], without collecting them.
    pub(crate) fn iter_sources_after(
        &self,
        picks: u64,
    ) -> Result<Option<impl Iterator<Item = Source>>, Error> {
        let Some(new_turns) = self.new_turns(picks)? else {
            return Ok(None);
        };
        let sources = self
            .sources()
            .zip(new_turns)
            .map(|(source, turns)| source.after(turns));
        Ok(Some(sources))
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedule")
            .field("sources", &self.sources().len())
            .field("method", &self.method())
            .field("total_picks", &self.total_picks())
            .finish_non_exhaustive()
    }
}
