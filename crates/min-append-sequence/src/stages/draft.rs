//! A timeline that is planned only as far as its latest change of weights.
//!
//! A change replaces all stages from its position on. To build them first would waste time, and
//! could exceed a limit on size that the finished blend keeps within.

use alloc::vec::Vec;

use super::stage::Account;
use super::timeline::{NO_CAP, NO_HORIZON, Timeline, check_weights};
use crate::error::Error;
use crate::source::Source;

/// A timeline that may lack its last stages, and so cannot be asked about.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    timeline: Timeline,
}

impl Draft {
    /// Begins the blend of these sources at position 0.
    pub(crate) fn new(sources: &[Source]) -> Result<Self, Error> {
        check_weights(sources.iter().map(Source::weight))?;
        let caps = sources.iter().map(|source| source.cap().unwrap_or(NO_CAP));
        let accounts = sources.iter().map(|source| Account {
            weight: source.weight(),
            count: source.count(),
            debt: 0,
        });
        Self::starting_at(0, accounts.collect(), caps.collect())
    }

    /// Begins the blend that has these accounts at `start`, and knows nothing before that.
    pub(super) fn starting_at(
        start: u64,
        accounts: Vec<Account>,
        caps: Vec<u64>,
    ) -> Result<Self, Error> {
        let timeline = Timeline::of_first_stage(start, accounts, caps)?;
        Ok(Self { timeline })
    }

    /// Lets these weights hold from `position` on. After an error, the order is as it was.
    pub(crate) fn set_weights(&mut self, position: u64, weights: &[u64]) -> Result<(), Error> {
        self.timeline.plan_up_to(position)?;
        self.timeline.set_weights_up_to(position, weights, position)
    }

    /// Plans the stages that caps begin after the latest change.
    pub(crate) fn finish(mut self) -> Result<Timeline, Error> {
        self.timeline.plan_up_to(NO_HORIZON)?;
        Ok(self.timeline)
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    /// Returns how many stages are built for so many changes, and as many caps that come later.
    fn stages_built(size: usize) -> usize {
        let sources = vec![Source::new(1).with_cap(1_000_000); size];
        let mut draft = Draft::new(&sources).unwrap();

        let mut built = 1;
        for change in 1..=size {
            let mut weights = vec![1; size];
            weights[change - 1] = 2;
            draft.set_weights(change as u64, &weights).unwrap();
            // One stage for each earlier change is kept, and all others were built for this one.
            built += draft.timeline.stages().len() - change;
        }
        built + draft.finish().unwrap().stages().len() - (size + 1)
    }

    #[test]
    fn each_change_and_each_cap_builds_one_stage() {
        assert_eq!(stages_built(10), 21);
        assert_eq!(stages_built(100), 201);
    }
}
