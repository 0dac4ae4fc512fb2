//! Equal weights and no caps.
//!
//! The picks then run in rounds. In the round of level L, its members, the sources that started at
//! a standing of at most L, go in ascending order. Rounds with the same members form a phase. So a
//! position is a phase, a level and a rank, and its source is the member of that rank.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use once_cell::race::OnceBox;

use super::counts::Counts;
use super::holes::Holes;
use super::wavelet::{MemberList, Wavelet};

#[derive(Clone, Debug)]
pub(crate) struct Rounds {
    /// The first position of each phase. Phases that no `u64` reaches are left out.
    starts: Vec<u64>,
    phases: Vec<Phase>,
    standings: Arc<Counts>,
    /// How many holes may be listed.
    budget: usize,
    /// Built when a phase that some source sits out is first asked about.
    members: OnceBox<Members>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Phase {
    /// The level of its first round.
    pub(super) level: u64,
    /// The number of its members.
    pub(super) width: u32,
}

#[derive(Clone, Debug)]
enum Members {
    Holes(Holes),
    Wavelet(Wavelet),
}

/// Where a position falls.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub(super) phase: u32,
    pub(super) rank: u32,
    /// Saturates, which happens only beyond the point where a count overflows.
    pub(crate) level: u64,
}

/// How many positions go through each step of a batch together, so that their cache misses overlap.
const BATCH: usize = 1024;

impl Rounds {
    /// `budget` is a number of table entries that the caller's input already justifies.
    pub(crate) fn new(standings: Arc<Counts>, budget: usize) -> Self {
        let budget = budget.max(2 * standings.len());
        let (mut starts, mut phases) = (Vec::new(), Vec::<Phase>::new());
        let (mut start, mut width) = (0, 0);
        for (level, newcomers) in distinct_levels(&standings, budget) {
            let rounds = phases.last().map_or(0, |last| level - last.level);
            let next = rounds
                .checked_mul(width.into())
                .and_then(|picks| picks.checked_add(start));
            let Some(next) = next else { break };
            (start, width) = (next, width + newcomers);
            starts.push(start);
            phases.push(Phase { level, width });
        }
        Self {
            starts,
            phases,
            standings,
            budget,
            members: OnceBox::new(),
        }
    }

    #[inline]
    fn members(&self) -> &Members {
        self.members.get_or_init(|| {
            let sources = self.standings.len() as u64;
            let holes: u64 = self
                .phases
                .iter()
                .map(|phase| sources - u64::from(phase.width))
                .sum();
            Box::new(if holes <= self.budget.min(u32::MAX as usize / 2) as u64 {
                Members::Holes(Holes::new(&self.standings, &self.phases, holes as usize))
            } else {
                Members::Wavelet(Wavelet::new(&self.standings))
            })
        })
    }

    /// Whether every source takes part, so that a rank is a source.
    #[inline]
    fn is_full(&self, spot: Spot) -> bool {
        self.width(spot) as usize == self.standings.len()
    }

    #[inline]
    pub(crate) fn locate(&self, position: u64) -> Spot {
        self.spot_in(
            self.starts.partition_point(|&start| start <= position) - 1,
            position,
        )
    }

    #[inline]
    fn spot_in(&self, phase: usize, position: u64) -> Spot {
        let Phase { level, width } = self.phases[phase];
        let (offset, width) = (position - self.starts[phase], u64::from(width));
        let level = level.saturating_add(offset / width);
        Spot {
            phase: phase as u32,
            rank: (offset % width) as u32,
            level,
        }
    }

    #[inline]
    pub(crate) fn source_at(&self, spot: Spot) -> u32 {
        if self.is_full(spot) {
            return spot.rank;
        }
        match self.members() {
            Members::Holes(holes) => holes.select(spot.phase, spot.rank),
            Members::Wavelet(wavelet) => wavelet.select(self.width(spot), spot.rank),
        }
    }

    fn width(&self, spot: Spot) -> u32 {
        self.phases[spot.phase as usize].width
    }

    /// Calls `found` with the source and level of each position, in order.
    pub(crate) fn for_each_at(
        &self,
        mut positions: impl Iterator<Item = u64>,
        mut found: impl FnMut(u32, u64),
    ) {
        let (mut batch, mut spots, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            batch.clear();
            batch.extend(positions.by_ref().take(BATCH));
            if batch.is_empty() {
                return;
            }
            self.locate_all(&batch, &mut spots);
            sources.clear();
            match spots
                .iter()
                .any(|&spot| !self.is_full(spot))
                .then(|| self.members())
            {
                None => sources.extend(spots.iter().map(|spot| spot.rank)),
                Some(Members::Holes(holes)) => holes.select_all(&spots, &mut sources),
                Some(Members::Wavelet(wavelet)) => {
                    wavelet.select_all(spots.iter().map(|&s| (self.width(s), s.rank)), &mut sources)
                }
            }
            sources
                .iter()
                .zip(&spots)
                .for_each(|(&source, spot)| found(source, spot.level));
        }
    }

    /// Runs one binary search for each position, all in step.
    fn locate_all(&self, positions: &[u64], spots: &mut Vec<Spot>) {
        let mut phases = [0u32; BATCH];
        let mut span = self.starts.len() as u32;
        while span > 1 {
            let half = span / 2;
            for (phase, &position) in phases.iter_mut().zip(positions) {
                let is_later = self.starts[(*phase + half) as usize] <= position;
                *phase += core::hint::select_unpredictable(is_later, half, 0);
            }
            span -= half;
        }
        spots.clear();
        spots.extend(
            phases
                .iter()
                .zip(positions)
                .map(|(&p, &at)| self.spot_in(p as usize, at)),
        );
    }

    /// The position at which `source`, a member by then, is picked at `level`. A position beyond
    /// `u64` is only known to be so.
    pub(crate) fn position_of(&self, source: u32, level: u64) -> u128 {
        let phase = self.phases.partition_point(|phase| phase.level <= level) - 1;
        let Phase {
            level: first,
            width,
        } = self.phases[phase];
        let (mut low, mut high) = (0, width);
        while low < high {
            let rank = low.midpoint(high);
            if self.source_at(Spot {
                phase: phase as u32,
                rank,
                level,
            }) < source
            {
                low = rank + 1;
            } else {
                high = rank;
            }
        }
        let rounds = u128::from(level - first);
        u128::from(self.starts[phase]) + rounds * u128::from(width) + u128::from(low)
    }
}

/// Each distinct standing in ascending order, with the number of sources that have it.
fn distinct_levels(standings: &Counts, budget: usize) -> Vec<(u64, u32)> {
    let highest = standings.highest();
    if highest <= budget as u64 {
        let mut histogram = vec![0u32; highest as usize + 1];
        standings
            .iter()
            .for_each(|standing| histogram[standing as usize] += 1);
        (0..)
            .zip(histogram)
            .filter(|&(_, sources)| sources > 0)
            .collect()
    } else {
        let mut sorted: Vec<u64> = standings.iter().collect();
        sorted.sort_unstable();
        sorted
            .chunk_by(|a, b| a == b)
            .map(|run| (run[0], run.len() as u32))
            .collect()
    }
}

/// Visits ascending positions for less than it costs to look each one up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    last: Option<(u64, Spot)>,
    list: MemberList,
}

impl Walker {
    /// The source and level at `position`, which is not before the one last visited.
    #[inline]
    pub(crate) fn visit(&mut self, rounds: &Rounds, position: u64) -> (u32, u64) {
        let spot = match self.last {
            Some((last, spot)) if position - last < u64::from(rounds.width(spot) - spot.rank) => {
                Spot {
                    rank: spot.rank + (position - last) as u32,
                    ..spot
                }
            }
            Some((_, Spot { phase, .. }))
                if rounds
                    .starts
                    .get(phase as usize + 1)
                    .is_none_or(|&next| position < next) =>
            {
                rounds.spot_in(phase as usize, position)
            }
            _ => rounds.locate(position),
        };
        self.last = Some((position, spot));
        if rounds.is_full(spot) {
            return (spot.rank, spot.level);
        }
        let source = match rounds.members() {
            Members::Holes(holes) => holes.select(spot.phase, spot.rank),
            Members::Wavelet(wavelet) => self.list.select(wavelet, rounds.width(spot), spot.rank),
        };
        (source, spot.level)
    }
}
