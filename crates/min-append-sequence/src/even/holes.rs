//! Finds a phase's members from the sources that sit it out, its holes.
//!
//! If `gap[i] = hole[i] - i` is the number of members before the i-th hole, the member of rank r is
//! r plus the number of gaps ≤ r. A table of buckets narrows that search to a few gaps. A source
//! is a hole in no more phases than its count, so a starting sequence of N values makes at most N.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::counts::Counts;
use super::rounds::{Phase, Spot};

#[derive(Clone, Debug)]
pub(super) struct Holes {
    tables: Vec<Table>,
    gaps: Vec<u32>,
    /// For each bucket of ranks, where its gaps begin; then where the last bucket's end.
    buckets: Vec<u32>,
}

/// One phase's part of the gaps and buckets.
#[derive(Clone, Copy, Debug)]
struct Table {
    first_gap: u32,
    first_bucket: u32,
    /// A bucket holds 2^shift ranks.
    shift: u32,
}

const GAPS_PER_BUCKET: u32 = 2;

impl Holes {
    pub(super) fn new(standings: &Counts, phases: &[Phase], total: usize) -> Self {
        let mut this = Self {
            tables: Vec::new(),
            gaps: Vec::with_capacity(total),
            buckets: Vec::new(),
        };
        // One spare place lets the filters write first and decide after, without a branch.
        let mut holes = vec![0; standings.len() - phases[0].width as usize + 1];
        let mut len = 0;
        standings.iter().enumerate().for_each(|(source, standing)| {
            holes[len] = source as u32;
            len += usize::from(standing > phases[0].level);
        });
        this.push_table(&holes[..len], phases[0].width);
        for phase in &phases[1..] {
            for at in 0..core::mem::take(&mut len) {
                let source = holes[at];
                holes[len] = source;
                len += usize::from(standings.get(source as usize) > phase.level);
            }
            this.push_table(&holes[..len], phase.width);
        }
        this.buckets.shrink_to_fit();
        this
    }

    fn push_table(&mut self, holes: &[u32], width: u32) {
        let (first_gap, first_bucket) = (self.gaps.len(), self.buckets.len());
        self.gaps
            .extend(holes.iter().zip(0..).map(|(&hole, before)| hole - before));

        let wanted = (holes.len() as u32 / GAPS_PER_BUCKET).max(1);
        let shift = width.div_ceil(wanted).next_power_of_two().ilog2();
        self.buckets
            .resize(first_bucket + (width >> shift) as usize + 2, 0);
        let buckets = &mut self.buckets[first_bucket..];
        for (&gap, end) in self.gaps[first_gap..].iter().zip(first_gap as u32 + 1..) {
            buckets[(gap >> shift) as usize + 1] = end;
        }
        let mut end = first_gap as u32;
        for bucket in buckets {
            end = end.max(*bucket);
            *bucket = end;
        }
        let (first_gap, first_bucket) = (first_gap as u32, first_bucket as u32);
        self.tables.push(Table {
            first_gap,
            first_bucket,
            shift,
        });
    }

    #[inline]
    pub(super) fn select(&self, phase: u32, rank: u32) -> u32 {
        self.select_among(self.bucket(phase, rank), phase, rank)
    }

    pub(super) fn select_all(&self, spots: &[Spot], sources: &mut Vec<u32>) {
        let buckets: Vec<_> = spots
            .iter()
            .map(|spot| self.bucket(spot.phase, spot.rank))
            .collect();
        let pairs = buckets.into_iter().zip(spots);
        sources.extend(pairs.map(|(gaps, spot)| self.select_among(gaps, spot.phase, spot.rank)));
    }

    #[inline]
    fn bucket(&self, phase: u32, rank: u32) -> Range<u32> {
        let table = self.tables[phase as usize];
        let bucket = (table.first_bucket + (rank >> table.shift)) as usize;
        self.buckets[bucket]..self.buckets[bucket + 1]
    }

    #[inline]
    fn select_among(&self, bucket: Range<u32>, phase: u32, rank: u32) -> u32 {
        let (start, len) = (bucket.start as usize, bucket.len());
        // Counting over a fixed window has no branch to mispredict.
        let within = match self.gaps[start..].first_chunk::<8>() {
            Some(window) if len <= window.len() => {
                let counts = |(&gap, at)| u32::from((gap <= rank) & (at < len as u32));
                window.iter().zip(0..).map(counts).sum()
            }
            _ => self.gaps[start..start + len].partition_point(|&gap| gap <= rank) as u32,
        };
        rank + (bucket.start - self.tables[phase as usize].first_gap) + within
    }
}
