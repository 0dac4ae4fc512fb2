//! The stored form of a blend: its oldest stage, and the weights that were set after that.
//!
//! Opening a checkpoint sets those weights again, which plans the same stages. No tree is stored,
//! and neither is a stage that a cap began. Every release has to read this form, so the names, the
//! order and the types of the fields never change.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::split::ONE_PICK;
use super::stage::{Account, Stage};
use super::timeline::{NO_CAP, Timeline, check_weights};
use crate::error::{Error, check_source_count};

/// A blend as it is stored.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Blend", deny_unknown_fields)]
pub(crate) struct Checkpoint {
    /// The position at which the oldest stage starts.
    start: u64,
    /// The sources as they are at `start`.
    sources: Vec<StoredSource>,
    /// Each later position at which weights were set, in ascending order, with those weights.
    changes: Vec<(u64, Vec<u64>)>,
    /// How many positions are forgotten.
    forgotten: u64,
}

/// A source's account and cap.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSource {
    weight: u64,
    count: u64,
    cap: Option<u64>,
    /// Its debt: the whole picks, rounded down, and then the high and the low 32 bits of the
    /// fraction. Numbers this small survive formats that read every number as a double.
    owed: (i32, u32, u32),
}

impl StoredSource {
    fn new(account: Account, cap: u64) -> Self {
        let whole_picks = (account.debt >> 64) as i32;
        let high_fraction = (account.debt >> 32) as u32;
        let low_fraction = account.debt as u32;
        Self {
            weight: account.weight,
            count: account.count,
            cap: (cap != NO_CAP).then_some(cap),
            owed: (whole_picks, high_fraction, low_fraction),
        }
    }

    fn account(&self) -> Account {
        let (whole_picks, high_fraction, low_fraction) = self.owed;
        let fraction = (i128::from(high_fraction) << 32) + i128::from(low_fraction);
        Account {
            weight: self.weight,
            count: self.count,
            debt: i128::from(whole_picks) * ONE_PICK + fraction,
        }
    }
}

impl Checkpoint {
    /// Returns the checkpoint from which [`Self::replay`] builds this timeline again.
    pub(crate) fn of(timeline: &Timeline) -> Self {
        let caps = timeline.caps();
        let stages = timeline.stages();
        let oldest = &stages[0];

        let sources = caps
            .iter()
            .enumerate()
            .map(|(source, &cap)| StoredSource::new(oldest.account(source), cap))
            .collect();

        let mut changes = Vec::new();
        for (previous, stage) in stages.iter().zip(&stages[1..]) {
            if has_new_weights(stage, previous, caps) {
                changes.push((stage.start(), weights_to_store(stage, caps)));
            }
        }

        Self {
            start: oldest.start(),
            sources,
            changes,
            forgotten: timeline.first_known(),
        }
    }

    /// Builds the timeline again. The checkpoint may be damaged, so it gets the checks that a
    /// caller's arguments get.
    pub(crate) fn replay(&self) -> Result<Timeline, Error> {
        self.check_sources()?;

        let accounts = self.sources.iter().map(StoredSource::account).collect();
        let caps = self
            .sources
            .iter()
            .map(|source| source.cap.unwrap_or(NO_CAP))
            .collect();
        let mut draft = Draft::starting_at(self.start, accounts, caps)?;
        for (position, weights) in &self.changes {
            draft.set_weights(*position, weights)?;
        }

        let mut timeline = draft.finish()?;
        timeline.forget_before(self.forgotten);
        Ok(timeline)
    }

    fn check_sources(&self) -> Result<(), Error> {
        check_source_count(self.sources.len())?;
        // If all sources were spent from the start, the weights are rightly all zero.
        if self.sources.iter().any(|source| source.weight > 0) {
            check_weights(self.sources.iter().map(|source| source.weight))?;
        }
        Ok(())
    }
}

/// Returns whether the weights of `stage` differ from the previous ones by more than caps explain.
fn has_new_weights(stage: &Stage, previous: &Stage, caps: &[u64]) -> bool {
    caps.iter().enumerate().any(|(source, &cap)| {
        let account = stage.account(source);
        account.count < cap && account.weight != previous.account(source).weight
    })
}

/// Returns weights that begin `stage` when they are set at its start.
fn weights_to_store(stage: &Stage, caps: &[u64]) -> Vec<u64> {
    let mut weights = Vec::with_capacity(caps.len());
    for (source, &cap) in caps.iter().enumerate() {
        let account = stage.account(source);
        // New weights end a blend if they all go to spent sources. The stage then holds only zeros,
        // which would be refused. Any weight for the spent sources has the same effect.
        if stage.is_end() && account.count >= cap {
            weights.push(1);
        } else {
            weights.push(account.weight);
        }
    }
    weights
}
