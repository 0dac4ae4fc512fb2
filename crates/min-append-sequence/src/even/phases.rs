//! Turns a position into a phase, a standing and a rank, and back.
//!
//! A phase begins at each distinct starting standing, where the sources that have it join in. All
//! its rounds are equally long, so a binary search finds the phase, and one division the round and
//! the rank. The standings 0, 2, 0 and 3 give three phases, of which the last has no end:
//!
//! ```text
//! phase      0          1        2
//! standing   0    1     2        3          4
//! sources    0 2  0 2   0 1 2    0 1 2 3    0 1 2 3  ...
//! position   0    2     4        7          11
//! ```

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::counts::Counts;

/// The phases of a schedule, in order. There is at least one, and the first starts at position 0.
///
/// Those that start beyond 64 bits are left out.
#[derive(Clone, Debug)]
pub(super) struct Phases {
    /// The first position of each phase. They are apart from the rest, so that the binary search
    /// reads fewer lines of cache.
    starts: Vec<u64>,
    phases: Vec<Phase>,
}

/// Successive rounds with the same members.
#[derive(Clone, Copy, Debug)]
pub(super) struct Phase {
    /// The standing of its first round. Its members are the sources that started no higher.
    pub(super) first_standing: u64,
    /// The number of its members, and so of the picks in each of its rounds.
    pub(super) width: u32,
}

/// Where a position falls among the rounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// The index of its phase.
    pub(super) phase: u32,
    /// How many picks of its round come before it.
    pub(super) rank: u32,
    /// The standing of its round. It saturates, but only beyond the pick that overflows a count.
    pub(super) standing: u64,
}

impl Phases {
    /// Finds the phases of sources with these standings. It may use a table of `budget` entries.
    pub(super) fn new(standings: &Counts, budget: usize) -> Self {
        let mut starts = Vec::new();
        let mut phases: Vec<Phase> = Vec::new();
        let mut start = 0;
        let mut width = 0;
        for cohort in cohorts(standings, budget) {
            // The previous phase lasts until its members have caught up with this cohort.
            if let Some(previous) = phases.last() {
                let rounds = cohort.standing - previous.first_standing;
                let picks = u128::from(rounds) * u128::from(previous.width);
                let Ok(end) = u64::try_from(u128::from(start) + picks) else {
                    break;
                };
                start = end;
            }

            width += cohort.size;
            starts.push(start);
            phases.push(Phase {
                first_standing: cohort.standing,
                width,
            });
        }
        Self { starts, phases }
    }

    pub(super) fn all(&self) -> &[Phase] {
        &self.phases
    }

    /// Returns the number of members of a phase.
    #[inline]
    pub(super) fn width(&self, phase: u32) -> u32 {
        self.phases[phase as usize].width
    }

    /// Returns whether a phase is over by `position`.
    #[inline]
    pub(super) fn has_ended(&self, phase: u32, position: u64) -> bool {
        let next_start = self.starts.get(phase as usize + 1);
        next_start.is_some_and(|&start| start <= position)
    }

    /// Returns where a position falls.
    #[inline]
    pub(super) fn locate(&self, position: u64) -> Spot {
        let phases_begun = self.starts.partition_point(|&start| start <= position);
        self.locate_in(phases_begun as u32 - 1, position)
    }

    /// As [`Self::locate`], for a position that is known to lie in this phase.
    #[inline]
    pub(super) fn locate_in(&self, phase: u32, position: u64) -> Spot {
        let index = phase as usize;
        let width = u64::from(self.phases[index].width);
        let picks_into_phase = position - self.starts[index];
        let full_rounds = picks_into_phase / width;
        Spot {
            phase,
            rank: (picks_into_phase % width) as u32,
            standing: self.phases[index]
                .first_standing
                .saturating_add(full_rounds),
        }
    }

    /// Replaces the contents of `found` with the phase of each position.
    ///
    /// All the binary searches go in step, one halving at a time. The reads of one halving do not
    /// depend on each other, so the processor overlaps their cache misses.
    pub(super) fn find_all(&self, positions: &[u64], found: &mut Vec<u32>) {
        found.clear();
        found.resize(positions.len(), 0);

        // Each position lies in one of the `span` phases from its entry in `found` on.
        let mut span = self.starts.len() as u32;
        while span > 1 {
            let half = span / 2;
            for (phase, &position) in found.iter_mut().zip(positions) {
                let is_in_later_half = self.starts[(*phase + half) as usize] <= position;
                *phase += select_unpredictable(is_in_later_half, half, 0);
            }
            span -= half;
        }
    }

    /// Returns the phase that has the round of this standing, which some source must have reached.
    /// For a phase that was left out, it returns the last one that was not.
    pub(super) fn phase_of_round(&self, standing: u64) -> u32 {
        let phases_begun = self
            .phases
            .partition_point(|phase| phase.first_standing <= standing);
        phases_begun as u32 - 1
    }

    /// Returns the position of a spot, which is the inverse of [`Self::locate`].
    pub(super) fn position_of(&self, spot: Spot) -> u128 {
        let index = spot.phase as usize;
        let phase = self.phases[index];
        let full_rounds = u128::from(spot.standing - phase.first_standing);
        let picks_into_phase = full_rounds * u128::from(phase.width) + u128::from(spot.rank);
        u128::from(self.starts[index]) + picks_into_phase
    }
}

/// The sources that start at one standing, and so join the rounds together.
struct Cohort {
    standing: u64,
    size: u32,
}

/// Returns the cohorts in ascending order of their standings.
fn cohorts(standings: &Counts, budget: usize) -> Vec<Cohort> {
    // Counting takes linear time, but needs an entry for every standing up to the highest.
    let highest = standings.highest();
    if highest <= budget as u64 {
        let histogram = standings.histogram(highest as usize);
        return (0..)
            .zip(histogram)
            .map(|(standing, size)| Cohort { standing, size })
            .filter(|cohort| cohort.size > 0)
            .collect();
    }

    let mut sorted: Vec<u64> = standings.iter().collect();
    sorted.sort_unstable();
    sorted
        .chunk_by(|a, b| a == b)
        .map(|equal| Cohort {
            standing: equal[0],
            size: equal.len() as u32,
        })
        .collect()
}
