//! Looks up many positions at once, in any order.
//!
//! One lookup is a chain of cache misses, each of which waits for the one before. A batch takes all
//! its positions through one step before it begins the next, so that their misses overlap.

use alloc::vec::Vec;

use super::phases::Spot;
use super::rounds::{Members, Rounds};
use crate::claims::Claim;

/// The buffers for the steps of a lookup, which serve for one batch after another.
#[derive(Default)]
pub(crate) struct Batch {
    positions: Vec<u64>,
    phases: Vec<u32>,
    spots: Vec<Spot>,
    sources: Vec<u32>,
}

impl Batch {
    /// How many positions to look up at once, so that the buffers stay in the cache.
    pub(crate) const LEN: usize = 1024;

    /// Returns the claim that is granted at each of the positions.
    pub(crate) fn look_up(
        &mut self,
        rounds: &Rounds,
        positions: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = Claim> {
        self.positions.clear();
        self.positions.extend(positions);

        self.find_spots(rounds);
        self.find_sources(rounds);

        let found = self.sources.iter().zip(&self.spots);
        found.map(|(&source, spot)| Claim {
            source,
            standing: spot.standing,
        })
    }

    /// Fills `spots` from `positions`.
    fn find_spots(&mut self, rounds: &Rounds) {
        rounds.phases.find_all(&self.positions, &mut self.phases);

        let spots = self
            .phases
            .iter()
            .zip(&self.positions)
            .map(|(&phase, &position)| rounds.phases.locate_in(phase, position));
        self.spots.clear();
        self.spots.extend(spots);
    }

    /// Fills `sources` from `spots`.
    fn find_sources(&mut self, rounds: &Rounds) {
        self.sources.clear();
        let ranks = self.spots.iter().map(|spot| spot.rank);

        // Asking for the members may build their table, so do without them if possible.
        if self.phases.iter().all(|&phase| rounds.is_full(phase)) {
            self.sources.extend(ranks);
            return;
        }

        match rounds.members() {
            Members::Holes(holes) => holes.members_at(&self.spots, &mut self.sources),
            Members::Wavelet(wavelet) => {
                let widths = self.phases.iter().map(|&phase| rounds.phases.width(phase));
                wavelet.members(widths.collect(), ranks.collect(), &mut self.sources);
            }
        }
    }
}
