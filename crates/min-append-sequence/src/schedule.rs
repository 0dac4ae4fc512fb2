use alloc::{sync::Arc, vec, vec::Vec};
use core::fmt;

use crate::Method;
use crate::error::Error;
use crate::even::Counts;
use crate::even::Rounds;
use crate::pick::Pick;
use crate::picks::Picks;
use crate::source::{Source, Sources, collect_sources};
use crate::weighted::{Taken, Tournament, Weighted};

/// The order in which sources take turns, open at any position.
///
/// Position 0 is the first new pick. Queries return `Ok(None)` for what lies past the end, and an
/// error only for a source that does not exist or a number that does not fit in a `u64`.
///
/// ```
/// let schedule = min_append_sequence::Schedule::from_weights([2, 1])?;
/// assert!(schedule.picks(0).take(6).map(|pick| pick.source).eq([0, 1, 0, 0, 1, 0]));
/// assert_eq!(schedule.counts_after(3_000_000)?, Some(vec![2_000_000, 1_000_000]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
#[derive(Clone)]
pub struct Schedule {
    pub(crate) sources: Sources,
    method: Method,
    pub(crate) engine: Engine,
    /// The number of picks, if caps end them.
    end: Option<u128>,
    /// The source and position of the first pick that would overflow a count.
    overflow: Option<(usize, u64)>,
    /// The number of positions that have a pick.
    pub(crate) reach: u128,
}

#[derive(Clone, Debug)]
pub(crate) enum Engine {
    Even(Rounds),
    Weighted(Weighted),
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
        let sources = collect_sources(sources)?;
        if sources.iter().all(|source| source.weight() == 0) {
            return Err(Error::AllWeightsZero);
        }
        let is_even = |s: &Source| s.weight() == sources[0].weight() && s.cap().is_none();
        let engine = if sources.iter().all(is_even) {
            Engine::Even(Rounds::new(
                Counts::Wide(sources.iter().map(Source::standing).collect()).into(),
                0,
            ))
        } else {
            Engine::Weighted(Weighted::new(&sources, method))
        };
        Ok(Self::assemble(Sources::Full(sources), method, engine))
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
        Ok(Self::even(Counts::Wide(collect_sources(counts)?), 0))
    }

    pub(crate) fn even(counts: Counts, budget: usize) -> Self {
        let counts = Arc::new(counts);
        let engine = Engine::Even(Rounds::new(Arc::clone(&counts), budget));
        Self::assemble(Sources::Counts(counts), Method::default(), engine)
    }

    fn assemble(sources: Sources, method: Method, engine: Engine) -> Self {
        let end = sources
            .iter()
            .map(|source| source.turns_left().map(u128::from))
            .sum();
        let mut this = Self {
            sources,
            method,
            engine,
            end,
            overflow: None,
            reach: 0,
        };
        this.overflow = this.first_overflow();
        let last = this
            .overflow
            .map_or(1 << 64, |(_, position)| position.into());
        this.reach = end.map_or(last, |end| end.min(last));
        this
    }

    fn first_overflow(&self) -> Option<(usize, u64)> {
        let (index, source) = match &self.sources {
            // Equal counts fill up together, in the round of level `u64::MAX`.
            Sources::Counts(_) => (0, self.sources.get(0)),
            Sources::Full(sources) => {
                let outlasts = |s: &Source| s.turns_left().is_none_or(|left| left > s.headroom());
                let last_claim = |s: &Source| s.claim(s.headroom());
                let at_risk = sources
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|(_, s)| outlasts(s));
                at_risk
                    .min_by(|(_, a), (_, b)| self.method.compare(last_claim(a), last_claim(b)))?
            }
        };
        let position = self.claims_before(index, source.claim(source.headroom()).standing);
        Some((index, position.try_into().ok()?))
    }

    /// Returns the sources as they are before position 0.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Source> + Clone {
        self.sources.iter()
    }

    /// Returns the divisor method.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Returns the number of picks after which all sources are spent, or `None` if that never
    /// happens. Caps can add up to more than a `u64` holds.
    pub fn total_picks(&self) -> Option<u128> {
        self.end
    }

    /// Returns the pick at `position`.
    ///
    /// Takes O(log M) time with equal weights and no caps, and O(M) otherwise.
    ///
    /// # Errors
    ///
    /// If a count overflows at or before this pick.
    #[inline]
    pub fn get(&self, position: u64) -> Result<Option<Pick>, Error> {
        if !self.lasts_for(u128::from(position) + 1)? {
            return Ok(None);
        }
        Ok(match &self.engine {
            Engine::Even(rounds) => {
                let spot = rounds.locate(position);
                Some(self.pick(position, rounds.source_at(spot), spot.level))
            }
            Engine::Weighted(weighted) => {
                let seek = weighted.seek(position);
                let turn = |source| self.sources.get(source).count() + seek.taken[source];
                seek.next.map(|source| Pick {
                    position,
                    source,
                    turn: turn(source),
                })
            }
        })
    }

    /// Returns the pick at each of `positions`, which may be in any order.
    ///
    /// This is faster than calling [`Self::get`] for each. Lookups overlap their cache misses;
    /// with weights or caps, positions within about M of each other share one seek.
    ///
    /// # Errors
    ///
    /// As [`Self::get`].
    pub fn get_many(&self, positions: &[u64]) -> Result<Vec<Option<Pick>>, Error> {
        let mut asked = Vec::with_capacity(positions.len());
        for (place, &position) in positions.iter().enumerate() {
            if self.lasts_for(u128::from(position) + 1)? {
                asked.push((position, place));
            }
        }
        let mut picks = vec![None; positions.len()];
        if let Engine::Even(rounds) = &self.engine {
            let mut places = asked.iter();
            rounds.for_each_at(
                asked.iter().map(|&(position, _)| position),
                |source, level| {
                    if let Some(&(position, place)) = places.next() {
                        picks[place] = Some(self.pick(position, source, level));
                    }
                },
            );
            return Ok(picks);
        }
        asked.sort_unstable();
        let mut cursor = self.picks(0);
        for cluster in asked.chunk_by(|a, b| Tournament::can_step(self.sources.len(), a.0, b.0)) {
            for &(position, place) in cluster {
                let is_alone = cluster.len() == 1;
                picks[place] = if is_alone {
                    self.get(position)?
                } else {
                    Some(cursor.visit(position))
                };
            }
        }
        Ok(picks)
    }

    /// Returns the picks from position `from` on.
    ///
    /// `nth` and `skip` seek, so worker r of w takes `picks(from + r).step_by(w)`. A step takes
    /// amortised O(1) time with equal weights and no caps, and O(min(w log M, M)) otherwise.
    ///
    /// The iterator ends when all sources are spent, or before a position or count would overflow.
    /// [`Self::get`] tells the two apart.
    pub fn picks(&self, from: u64) -> Picks<'_> {
        Picks::new(self, from)
    }

    /// Returns every source's count after this many picks, starting counts included.
    ///
    /// Takes O(M) time.
    ///
    /// # Errors
    ///
    /// If a count overflows by then.
    pub fn counts_after(&self, picks: u64) -> Result<Option<Vec<u64>>, Error> {
        Ok(self
            .advanced(picks)?
            .map(|sources| sources.map(|source| source.count()).collect()))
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
        Ok(self.lasts_for(picks.into())?.then(|| match &self.engine {
            Engine::Even(rounds) => source.count() + even_turns(rounds, picks)(index, source),
            Engine::Weighted(weighted) => source.count() + weighted.seek(picks).taken[index],
        }))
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
        Ok(self.advanced(picks)?.map(Iterator::collect))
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
        let is_due = |taken: &u64| source.turns_left().is_none_or(|left| *taken < left);
        let Some(taken) = turn.checked_sub(source.count()).filter(is_due) else {
            return Ok(None);
        };
        let position =
            self.claims_before(index, source.claim(taken.min(source.headroom())).standing);
        let position =
            u64::try_from(position).map_err(|_| Error::PositionOverflow { index, turn })?;
        self.lasts_for(u128::from(position) + 1)?;
        Ok(Some(position))
    }

    fn source(&self, index: usize) -> Result<Source, Error> {
        let sources = self.sources.len();
        if index < sources {
            Ok(self.sources.get(index))
        } else {
            Err(Error::UnknownSource { index, sources })
        }
    }

    /// Whether there are at least this many picks.
    #[inline]
    fn lasts_for(&self, picks: u128) -> Result<bool, Error> {
        match self.overflow {
            Some((index, position))
                if picks > self.reach && self.end.is_none_or(|end| picks <= end) =>
            {
                Err(Error::CountOverflow { index, position })
            }
            _ => Ok(picks <= self.reach),
        }
    }

    #[inline]
    pub(crate) fn pick(&self, position: u64, source: u32, standing: u64) -> Pick {
        let source = source as usize;
        Pick {
            position,
            source,
            turn: self.sources.turn_at(source, standing),
        }
    }

    fn claims_before(&self, index: usize, standing: u64) -> u128 {
        match &self.engine {
            Engine::Even(rounds) => rounds.position_of(index as u32, standing),
            Engine::Weighted(weighted) => weighted.position_of(index as u32, standing),
        }
    }

    pub(crate) fn taken_after(&self, picks: u64) -> Result<Option<Taken>, Error> {
        Ok(self.lasts_for(picks.into())?.then(|| match &self.engine {
            Engine::Even(rounds) => {
                let turns = even_turns(rounds, picks);
                self.sources
                    .iter()
                    .enumerate()
                    .map(|(index, source)| turns(index, source))
                    .collect()
            }
            Engine::Weighted(weighted) => weighted.seek(picks).taken,
        }))
    }

    pub(crate) fn advanced(
        &self,
        picks: u64,
    ) -> Result<Option<impl Iterator<Item = Source>>, Error> {
        let advance = |taken: Taken| {
            self.sources
                .iter()
                .zip(taken)
                .map(|(s, turns)| s.after(turns))
        };
        Ok(self.taken_after(picks)?.map(advance))
    }
}

/// How many of the first `picks` picks go to a source.
fn even_turns(rounds: &Rounds, picks: u64) -> impl Fn(usize, Source) -> u64 {
    let spot = rounds.locate(picks);
    let next = rounds.source_at(spot) as usize;
    move |index, source| {
        spot.level
            .checked_sub(source.standing())
            .map_or(0, |rounds| rounds + u64::from(index < next))
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedule")
            .field("sources", &self.sources.len())
            .field("method", &self.method)
            .field("total_picks", &self.end)
            .finish_non_exhaustive()
    }
}
