//! All stages of a blend, in order.
//!
//! Stages are planned ahead. Whenever weights are set, the stages that caps will begin are built at
//! once, so a query only has to find its stage, and never changes anything.

use alloc::vec::Vec;

use super::stage::{Account, Stage, stages_from};
use super::stage_list::StageList;
use crate::error::{Error, MOST_BLEND_CELLS, check_weight_count};
use crate::pick::Pick;

/// The cap of a source that has none. It has to stop there all the same, as its count is full.
pub(super) const NO_CAP: u64 = u64::MAX;

/// The horizon that leaves out no stage.
///
/// A *horizon* is the last position at which a stage is planned to begin. Only a draft sets a
/// nearer one, because other weights may take over there.
pub(super) const NO_HORIZON: u64 = u64::MAX;

/// The whole state of a blend.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// The count at which each source stops.
    caps: Vec<u64>,
    /// There is at least one, and they ascend strictly by their start.
    stages: StageList,
    /// The first position that is not forgotten. It lies neither before the first stage nor past
    /// the end.
    first_known: u64,
}

impl Timeline {
    /// Plans only the stage that has these accounts at `start`, and knows nothing before that.
    pub(super) fn of_first_stage(
        start: u64,
        accounts: Vec<Account>,
        caps: Vec<u64>,
    ) -> Result<Self, Error> {
        check_size(1, caps.len())?;
        let first = Stage::new(start, accounts, &caps);
        Ok(Self {
            caps,
            stages: StageList::new(first),
            first_known: start,
        })
    }

    /// Adds the stages that caps begin after the last one, up to `horizon`.
    pub(super) fn plan_up_to(&mut self, horizon: u64) -> Result<(), Error> {
        let kept = self.stages.len();
        let next = self.stages[kept - 1].after_first_cap(&self.caps, horizon);
        let planned = plan_stages(next, &self.caps, kept, horizon)?;
        self.stages.replace_after(kept, planned);
        Ok(())
    }

    /// Returns the count at which each source stops.
    pub(crate) fn caps(&self) -> &[u64] {
        &self.caps
    }

    /// Returns the stages that are kept, of which there is at least one.
    pub(crate) fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Returns the first position that is not forgotten.
    #[cfg(feature = "serde")]
    pub(super) fn first_known(&self) -> u64 {
        self.first_known
    }

    /// Returns the number of picks after which all sources are spent, if they ever are.
    pub(crate) fn total_picks(&self) -> Option<u64> {
        let last = self.stages.last()?;
        last.is_end().then_some(last.start())
    }

    /// Returns the first position that has no pick. A blend that never runs out stops at
    /// `u64::MAX`, so that the number of its picks still fits in a `u64`.
    pub(crate) fn end(&self) -> u64 {
        self.total_picks().unwrap_or(u64::MAX)
    }

    /// Fails if `position` is forgotten.
    #[inline]
    pub(crate) fn check_known(&self, position: u64) -> Result<(), Error> {
        if position < self.first_known {
            return Err(Error::Forgotten {
                first: self.first_known,
            });
        }
        Ok(())
    }

    /// Returns the stage that holds a known position.
    #[inline]
    fn stage_at(&self, position: u64) -> &Stage {
        &stages_from(&self.stages, position)[0]
    }

    /// Returns the pick at a known position, or `None` from the end on.
    #[inline]
    pub(crate) fn pick_at(&self, position: u64) -> Option<Pick> {
        // Any earlier end is marked by a stage, which has no picks.
        if position == u64::MAX {
            return None;
        }
        self.stage_at(position).seek(position)
    }

    /// Returns every source's count just before a known position, which is not past the end.
    pub(crate) fn counts_at(&self, position: u64) -> Vec<u64> {
        let mut counts = self.stage_at(position).counts_at(position);
        // Sources that a later stage adds have had no turn yet.
        counts.resize(self.caps.len(), 0);
        counts
    }

    /// Answers [`Blend::position_of`](crate::Blend::position_of).
    pub(crate) fn position_of(&self, index: usize, turn: u64) -> Result<Option<u64>, Error> {
        let Some(&cap) = self.caps.get(index) else {
            return Err(Error::UnknownSource {
                index,
                sources: self.caps.len(),
            });
        };

        // Counts never fall, so the turn can only be in the last stage that begins without it.
        let stages_without_turn = self
            .stages
            .partition_point(|stage| stage.account(index).count <= turn);
        let Some(stage) = self.stages[..stages_without_turn].last() else {
            // The turn was taken before the oldest stage. It is part of the starting count if
            // nothing is forgotten, and otherwise there is no telling.
            self.check_known(0)?;
            return Ok(None);
        };
        if stage.account(index).weight == 0 || turn >= cap {
            return Ok(None);
        }

        let Some(position) = stage.position_of(index, turn) else {
            return Err(Error::PositionOverflow { index, turn });
        };
        self.check_known(position)?;
        Ok(Some(position))
    }

    /// Lets these weights hold from `position` on. After an error, nothing has changed.
    pub(crate) fn set_weights(&mut self, position: u64, weights: &[u64]) -> Result<(), Error> {
        self.set_weights_up_to(position, weights, NO_HORIZON)
    }

    /// As [`Self::set_weights`], but plans no stage that begins after `horizon`.
    pub(super) fn set_weights_up_to(
        &mut self,
        position: u64,
        weights: &[u64],
        horizon: u64,
    ) -> Result<(), Error> {
        self.check_change(position, weights)?;

        let mut caps = self.caps.clone();
        caps.resize(weights.len(), NO_CAP);

        // The stages that begin before the change stay, and all others are planned again.
        let kept = self.stages_begun_before(position);
        let first = self.first_stage_of_change(position, weights, &caps, horizon);
        let planned = plan_stages(first, &caps, kept, horizon)?;
        // Added sources can make the blend too large even if no stage was planned.
        check_size(kept + planned.len(), caps.len())?;

        self.stages.replace_after(kept, planned);
        self.caps = caps;
        Ok(())
    }

    /// Fails unless these weights can take over at `position`.
    fn check_change(&self, position: u64, weights: &[u64]) -> Result<(), Error> {
        self.check_known(position)?;
        if position > self.end() {
            return Err(Error::EndsBefore {
                position,
                picks: self.end(),
            });
        }
        check_weight_count(weights.len(), self.caps.len())?;
        check_weights(weights.iter().copied())
    }

    /// Returns the first stage to begin from `position` to `horizon`, once these weights hold there.
    fn first_stage_of_change(
        &self,
        position: u64,
        weights: &[u64],
        caps: &[u64],
        horizon: u64,
    ) -> Option<Stage> {
        // The accounts come from the stage that leads up to the change. If the change is at the
        // very start, there is none, and they are those that the oldest stage began with.
        let previous = self.stages[..self.stages_begun_before(position)].last();
        let mut accounts = previous.unwrap_or(&self.stages[0]).accounts_at(position);
        accounts.resize(weights.len(), Account::default());
        for (account, &weight) in accounts.iter_mut().zip(weights) {
            account.weight = weight;
        }
        let changed = Stage::new(position, accounts, caps);

        // Setting the shares that hold already must not move a pick, as a fresh tree could. So the
        // previous stage then runs on, until a cap ends it.
        if let Some(previous) = previous
            && changed.has_same_shares_as(previous)
        {
            return previous.after_first_cap(caps, horizon);
        }
        Some(changed)
    }

    /// Forgets the positions before this one, and frees the stages that only they needed.
    pub(crate) fn forget_before(&mut self, position: u64) {
        self.first_known = position.clamp(self.first_known, self.end());

        // The stage that leads up to the first known position stays, even if it ends there, because
        // weights that are set at that position have to be compared with its own.
        let unneeded = self.stages_begun_before(self.first_known).saturating_sub(1);
        self.stages.drop_oldest(unneeded);
    }

    /// Returns how many stages start before `position`.
    fn stages_begun_before(&self, position: u64) -> usize {
        self.stages
            .partition_point(|stage| stage.start() < position)
    }
}

/// Returns `first`, if any, and the stages that follow it up to `horizon` as sources reach their caps.
///
/// Fails as soon as these and the `earlier_stages` before them make the blend too large.
fn plan_stages(
    first: Option<Stage>,
    caps: &[u64],
    earlier_stages: usize,
    horizon: u64,
) -> Result<Vec<Stage>, Error> {
    let mut stages = Vec::new();
    let mut next = first;
    while let Some(stage) = next {
        check_size(earlier_stages + stages.len() + 1, caps.len())?;
        next = stage.after_first_cap(caps, horizon);
        stages.push(stage);
    }
    Ok(stages)
}

/// Fails if a blend of this size would take too much memory.
fn check_size(stages: usize, sources: usize) -> Result<(), Error> {
    if stages.saturating_mul(sources) > MOST_BLEND_CELLS {
        return Err(Error::TooManyStages { stages, sources });
    }
    Ok(())
}

/// Fails unless the sum of the weights is above 0 and fits in a `u64`.
pub(super) fn check_weights(weights: impl Iterator<Item = u64>) -> Result<(), Error> {
    let sum: u128 = weights.map(u128::from).sum();
    if sum == 0 {
        return Err(Error::AllWeightsZero);
    }
    if sum > u128::from(u64::MAX) {
        return Err(Error::WeightsOverflow { sum });
    }
    Ok(())
}
