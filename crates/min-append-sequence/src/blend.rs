//! An order that is even in every batch.

use alloc::{vec, vec::Vec};
use core::fmt;

use crate::blend_picks::BlendPicks;
use crate::error::{Error, MOST_BLEND_CELLS};
use crate::pick::Pick;
use crate::source::{Source, collect_sources};
use crate::stages::stage::{Account, Stage, stages_from};

/// An order of sources that keeps each close to its share at every position, open at any of them.
///
/// With fixed weights and no caps, a source's picks are always within 1.68 of its share.
///
/// ```
/// use min_append_sequence::Blend;
///
/// let blend = Blend::from_weights([50, 25, 25])?;
/// let sources: Vec<usize> = blend.picks(0)?.take(8).map(|pick| pick.source).collect();
/// assert_eq!(sources, [0, 1, 0, 2, 0, 1, 0, 2]);
/// assert_eq!(blend.counts_after(1000)?, Some(vec![500, 250, 250]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// Queries return `Ok(None)` for what lies past the end. Below, M is the number of sources, and S
/// that of the stages. D is the depth of a source, which is about log₂ of 1 / its share.
///
#[doc = include_str!("../ORDER.md")]
#[derive(Clone)]
pub struct Blend {
    pub(crate) caps: Vec<u64>,
    /// There is at least one, and they ascend strictly by their start.
    pub(crate) stages: Vec<Stage>,
    /// The first position that is not forgotten.
    pub(crate) first: u64,
}

impl Blend {
    /// Builds the blend of these sources, which are then known by their index.
    ///
    /// A source's count is the number of its first turn, and its standing plays no part. When it
    /// reaches its cap, or `u64::MAX`, it leaves, and the others share its part in proportion.
    /// That begins a stage, and each stage takes O(M log M) time and O(M) memory.
    ///
    /// ```
    /// use min_append_sequence::{Blend, Source};
    ///
    /// let blend = Blend::new([Source::new(3), Source::new(1), Source::new(4).with_cap(200)])?;
    /// assert_eq!(blend.counts_after(1000)?, Some(vec![600, 200, 200]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no sources, the weights are all zero or do not sum to a `u64`, or stages times
    /// sources come to over 10 million.
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Result<Self, Error> {
        let sources = collect_sources(sources)?;
        check_weights(sources.iter().map(Source::weight))?;
        let caps: Vec<u64> = sources
            .iter()
            .map(|s| s.cap().unwrap_or(u64::MAX))
            .collect();
        let account = |s: &Source| Account {
            weight: s.weight(),
            count: s.count(),
            debt: 0,
        };
        let stages = plan(
            Stage::new(0, sources.iter().map(account).collect(), &caps),
            &caps,
            0,
            u64::MAX,
        )?;
        Ok(Self {
            caps,
            stages,
            first: 0,
        })
    }

    /// Builds the blend of sources with these weights. For floats, see
    /// [`weights_from_shares`](crate::weights_from_shares).
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn from_weights(weights: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        Self::new(weights.into_iter().map(Source::new))
    }

    /// Lets these weights hold from `position` on, in place of any that were set for there or later.
    ///
    /// No earlier pick changes, and each source goes on with its next turn and with what it is
    /// owed. Weights in the proportions that hold already change nothing. Weight 0 rests a source,
    /// and further weights add sources, which have no cap.
    ///
    /// It builds one stage, and one more for each cap that is still to be reached.
    ///
    /// ```
    /// use min_append_sequence::Blend;
    ///
    /// let mut blend = Blend::from_weights([9, 1])?;
    /// blend.set_weights_from(1000, [1, 1, 2])?;
    /// assert_eq!(blend.counts_after(1400)?, Some(vec![1000, 200, 200]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are fewer weights than sources, `position` is forgotten or past the end, or as
    /// [`Self::new`]. The blend then stays as it was.
    pub fn set_weights_from(
        &mut self,
        position: u64,
        weights: impl IntoIterator<Item = u64>,
    ) -> Result<(), Error> {
        self.replan(position, collect_sources(weights)?, u64::MAX)
    }

    /// Plans no stage that begins after `until`, where the caller has other weights to set.
    pub(crate) fn replan(
        &mut self,
        position: u64,
        weights: Vec<u64>,
        until: u64,
    ) -> Result<(), Error> {
        let sources = self.caps.len();
        if weights.len() < sources {
            return Err(Error::TooFewWeights {
                weights: weights.len(),
                sources,
            });
        }
        check_weights(weights.iter().copied())?;
        if !self.lasts_for(position)? {
            return Err(Error::EndsBefore {
                position,
                picks: self.end(),
            });
        }
        let mut caps = self.caps.clone();
        caps.resize(weights.len(), u64::MAX);

        let kept = self.stages.partition_point(|stage| stage.start < position);
        let before = &self.stages[kept.saturating_sub(1)];
        let mut accounts = before.accounts_at(position);
        accounts.resize(weights.len(), Account::default());
        accounts
            .iter_mut()
            .zip(weights)
            .for_each(|(account, weight)| account.weight = weight);
        let stage = Stage::new(position, accounts, &caps);
        let goes_on = kept > 0 && stage.has_shares_of(before);
        let next = if goes_on {
            before.next(&caps)
        } else {
            Some(stage)
        };
        let planned = next
            .filter(|next| next.start <= until)
            .map_or(Ok(Vec::new()), |next| plan(next, &caps, kept, until))?;
        check_size(kept + planned.len(), caps.len())?;

        self.stages.splice(kept.., planned);
        self.caps = caps;
        Ok(())
    }

    /// Frees the stages that lie before `position`, so that weights can keep changing for ever.
    /// No later pick changes, and to ask about an earlier one is then an error.
    ///
    /// ```
    /// use min_append_sequence::Blend;
    ///
    /// let mut blend = Blend::from_weights([9000, 990, 10])?;
    /// for batch in 1..=1000 {
    ///     blend.set_weights_from(batch * 256, [9000 - batch % 2, 990 + batch % 2, 10])?;
    ///     blend.forget_before(batch * 256);
    /// }
    /// assert_eq!(blend.counts_after(256_000)?.expect("no end")[2], 256);
    /// assert!(blend.get(0).is_err());
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    pub fn forget_before(&mut self, position: u64) {
        self.first = position.clamp(self.first, self.end());
        // New weights at `first` are compared with those just before it.
        let earlier = self
            .stages
            .partition_point(|stage| stage.start < self.first);
        self.stages.drain(..earlier.saturating_sub(1));
    }

    /// Returns the number of picks after which all sources are spent, or `None` if they outlast
    /// the last position, which is `u64::MAX - 1`.
    pub fn total_picks(&self) -> Option<u64> {
        self.stages
            .last()
            .filter(|last| last.tree.is_none())
            .map(|last| last.start)
    }

    /// Returns the pick at `position`, in O(D + log S) time.
    ///
    /// # Errors
    ///
    /// If it is forgotten.
    #[inline]
    pub fn get(&self, position: u64) -> Result<Option<Pick>, Error> {
        self.check_known(position)?;
        let stage = &stages_from(&self.stages, position)[0];
        Ok(stage
            .tree
            .as_ref()
            .filter(|_| position < u64::MAX)
            .map(|tree| {
                let (source, taken) = tree.seek(position - stage.start);
                Pick {
                    position,
                    source,
                    turn: stage.accounts[source].count + taken,
                }
            }))
    }

    /// Returns the picks from position `from` on. A step takes amortised O(D) time, and `nth` and
    /// `skip` seek.
    ///
    /// # Errors
    ///
    /// If that position is forgotten.
    pub fn picks(&self, from: u64) -> Result<BlendPicks<'_>, Error> {
        self.check_known(from)?;
        Ok(BlendPicks::new(&self.stages, from, self.end()))
    }

    /// Returns every source's count after this many picks, starting counts included, in O(M) time.
    ///
    /// # Errors
    ///
    /// If that position is forgotten.
    pub fn counts_after(&self, picks: u64) -> Result<Option<Vec<u64>>, Error> {
        Ok(self.lasts_for(picks)?.then(|| {
            let stage = &stages_from(&self.stages, picks)[0];
            let mut counts = stage.taken_before(picks);
            counts
                .iter_mut()
                .zip(&stage.accounts)
                .for_each(|(count, a)| *count += a.count);
            counts.resize(self.caps.len(), 0);
            counts
        }))
    }

    /// Returns the position at which the source at `index` takes this turn, in O(D + log S) time.
    /// That is `None` if the turn is within its starting count, or never comes.
    ///
    /// ```
    /// let blend = min_append_sequence::Blend::from_weights([999, 1])?;
    /// let position = blend.position_of(1, 7)?.expect("no end");
    /// assert_eq!(blend.get(position)?.map(|pick| (pick.source, pick.turn)), Some((1, 7)));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such source, the turn is forgotten, or it would come after the last position.
    pub fn position_of(&self, index: usize, turn: u64) -> Result<Option<u64>, Error> {
        let unknown = Error::UnknownSource {
            index,
            sources: self.caps.len(),
        };
        let cap = *self.caps.get(index).ok_or(unknown)?;
        let begun = self
            .stages
            .partition_point(|stage| stage.account(index).count <= turn);
        let Some(stage) = self.stages[..begun].last() else {
            return self.check_known(0).map(|()| None);
        };
        let Account { weight, count, .. } = stage.account(index);
        let Some(tree) = stage.tree.as_ref().filter(|_| weight > 0 && turn < cap) else {
            return Ok(None);
        };
        let picks = tree.picks_until(index, turn - count + 1);
        let after = picks.and_then(|picks| stage.start.checked_add(picks));
        let position = after.ok_or(Error::PositionOverflow { index, turn })? - 1;
        self.check_known(position).map(|()| Some(position))
    }

    fn end(&self) -> u64 {
        self.total_picks().unwrap_or(u64::MAX)
    }

    #[inline]
    fn check_known(&self, position: u64) -> Result<(), Error> {
        if position < self.first {
            Err(Error::Forgotten { first: self.first })
        } else {
            Ok(())
        }
    }

    fn lasts_for(&self, picks: u64) -> Result<bool, Error> {
        self.check_known(picks).map(|()| picks <= self.end())
    }
}

/// A stage, and those that follow it up to `until` as sources reach their caps. `earlier` stages come
/// before it.
pub(crate) fn plan(
    first: Stage,
    caps: &[u64],
    earlier: usize,
    until: u64,
) -> Result<Vec<Stage>, Error> {
    let mut stages = vec![first];
    loop {
        check_size(earlier + stages.len(), caps.len())?;
        match stages
            .last()
            .and_then(|last| last.next(caps))
            .filter(|next| next.start <= until)
        {
            Some(next) => stages.push(next),
            None => return Ok(stages),
        }
    }
}

fn check_size(stages: usize, sources: usize) -> Result<(), Error> {
    let fits = stages.saturating_mul(sources) <= MOST_BLEND_CELLS;
    if fits {
        Ok(())
    } else {
        Err(Error::TooManyStages { stages, sources })
    }
}

pub(crate) fn check_weights(weights: impl Iterator<Item = u64>) -> Result<(), Error> {
    match weights.map(u128::from).sum() {
        0 => Err(Error::AllWeightsZero),
        sum if sum > u128::from(u64::MAX) => Err(Error::WeightsOverflow { sum }),
        _ => Ok(()),
    }
}

impl fmt::Debug for Blend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blend")
            .field("sources", &self.caps.len())
            .field("stages", &self.stages.len())
            .field("total_picks", &self.total_picks())
            .finish_non_exhaustive()
    }
}
