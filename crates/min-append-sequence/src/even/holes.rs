//! Finds a phase's member of a given rank from the phase's *holes*: the sources that sit it out.
//!
//! If there were no holes, the member of rank r would be source r. Each hole before that member
//! moves it up by one. To tell which holes those are, each is stored as its *mark*: the number of
//! members below it. The holes before the member of rank r are those with a mark of at most r.
//!
//! ```text
//! source   0  1  2  3  4  5  6
//! rank     0  .  .  1  2  .  3     The holes are 1, 2 and 5.
//! mark        1  1        3        Two marks are at most 2, so rank 2 is source 2 + 2.
//! ```
//!
//! A phase's marks ascend. Its ranks are cut into *buckets* of equal size, and a table says where
//! the marks of each bucket begin, so a lookup has to count only a few marks as a rule.
//!
//! A source is a hole in no more phases than its standing. So the counts of a sequence of N values
//! make at most N holes in all phases together.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::counts::Counts;
use super::phases::{Phase, Spot};

/// The most holes that can be listed. With their buckets, any index then fits in a `u32`.
pub(super) const MOST_HOLES: usize = u32::MAX as usize / 2;

/// Buckets are made at least large enough to hold this many marks on average.
const MARKS_PER_BUCKET: u32 = 2;

/// A bucket of up to this many marks is counted through, and a larger one is bisected.
const WINDOW: usize = 8;

/// The holes of all phases.
#[derive(Clone, Debug)]
pub(super) struct Holes {
    /// For each phase, where its part of the other two fields is.
    sections: Vec<Section>,
    /// The marks of one phase after another.
    marks: Vec<u32>,
    /// For one phase after another, the index in `marks` at which each of its buckets begins, and
    /// then the index at which its last bucket ends.
    bucket_starts: Vec<u32>,
}

/// One phase's part of the marks and the buckets.
#[derive(Clone, Copy, Debug)]
struct Section {
    first_mark: u32,
    first_bucket: u32,
    /// A bucket spans 2 to this power of ranks, so shifting a rank by it gives the rank's bucket.
    bucket_shift: u32,
}

impl Holes {
    /// Lists the holes of these phases, of which there are `total_holes` in all.
    pub(super) fn new(standings: &Counts, phases: &[Phase], total_holes: usize) -> Self {
        let mut this = Self {
            sections: Vec::new(),
            marks: Vec::with_capacity(total_holes),
            bucket_starts: Vec::new(),
        };

        // A source that has joined never leaves, so a phase's holes are among those of the phase
        // before. Only the first phase has to look at all sources.
        let mut holes = holes_of(phases[0], standings);
        this.push_phase(&holes, phases[0].width);
        for &phase in &phases[1..] {
            remove_members(&mut holes, phase, standings);
            this.push_phase(&holes, phase.width);
        }

        this.bucket_starts.shrink_to_fit();
        this
    }

    /// Appends the section of a phase that has `width` members and these holes, in ascending order.
    fn push_phase(&mut self, holes: &[u32], width: u32) {
        let most_buckets = (holes.len() as u32 / MARKS_PER_BUCKET).max(1);
        let ranks_per_bucket = width.div_ceil(most_buckets).next_power_of_two();
        let section = Section {
            first_mark: self.marks.len() as u32,
            first_bucket: self.bucket_starts.len() as u32,
            bucket_shift: ranks_per_bucket.ilog2(),
        };
        self.sections.push(section);

        // Of the sources below a hole, all but the earlier holes are members.
        let marks = holes
            .iter()
            .zip(0..)
            .map(|(&hole, earlier_holes)| hole - earlier_holes);
        self.marks.extend(marks);

        self.push_buckets(section, width);
    }

    /// Appends the buckets of the last section, whose marks are in place.
    fn push_buckets(&mut self, section: Section, width: u32) {
        // The highest mark is `width`, that of a hole above all members.
        let buckets = (width >> section.bucket_shift) as usize + 1;
        let first_bucket = section.first_bucket as usize;
        self.bucket_starts.resize(first_bucket + buckets + 1, 0);
        let starts = &mut self.bucket_starts[first_bucket..];

        // The next bucket starts after a bucket's last mark. Every mark writes as if it were the
        // last, and later ones overwrite that, which needs no branch.
        let marks = &self.marks[section.first_mark as usize..];
        for (&mark, index_after) in marks.iter().zip(section.first_mark + 1..) {
            let bucket = (mark >> section.bucket_shift) as usize;
            starts[bucket + 1] = index_after;
        }

        // An empty bucket wrote nothing. The one after it starts where it starts itself.
        let mut latest_start = section.first_mark;
        for start in starts {
            latest_start = latest_start.max(*start);
            *start = latest_start;
        }
    }

    /// Returns the source that is picked at a spot.
    #[inline]
    pub(super) fn member_at(&self, spot: Spot) -> u32 {
        self.member_in_bucket(spot, self.bucket_of(spot))
    }

    /// Appends the source that is picked at each spot to `sources`.
    pub(super) fn members_at(&self, spots: &[Spot], sources: &mut Vec<u32>) {
        // A lookup reads its bucket and then its marks, and both may miss the cache. Reading all
        // buckets first lets the processor overlap those misses, and then the others.
        let buckets: Vec<Range<u32>> = spots.iter().map(|&spot| self.bucket_of(spot)).collect();
        let members = spots
            .iter()
            .zip(buckets)
            .map(|(&spot, bucket)| self.member_in_bucket(spot, bucket));
        sources.extend(members);
    }

    /// Returns the indices of the marks in the bucket of a spot's rank.
    #[inline]
    fn bucket_of(&self, spot: Spot) -> Range<u32> {
        let section = self.sections[spot.phase as usize];
        let bucket = (section.first_bucket + (spot.rank >> section.bucket_shift)) as usize;
        self.bucket_starts[bucket]..self.bucket_starts[bucket + 1]
    }

    /// As [`Self::member_at`], once the spot's bucket is known.
    #[inline]
    fn member_in_bucket(&self, spot: Spot, bucket: Range<u32>) -> u32 {
        // All marks of earlier buckets are below the rank, and all of later buckets are above it.
        let first_mark = self.sections[spot.phase as usize].first_mark;
        let holes_in_earlier_buckets = bucket.start - first_mark;
        let holes_in_bucket = self.count_marks_up_to(spot.rank, bucket);
        spot.rank + holes_in_earlier_buckets + holes_in_bucket
    }

    /// Returns how many of a bucket's marks are at most `rank`.
    #[inline]
    fn count_marks_up_to(&self, rank: u32, bucket: Range<u32>) -> u32 {
        let marks_in_bucket = bucket.len();
        let marks = &self.marks[bucket.start as usize..];

        // A loop over just the bucket would end after an unpredictable number of marks. This one
        // always reads a whole window, and ignores what lies past the bucket, so it has no branch.
        if let Some(window) = marks.first_chunk::<WINDOW>()
            && marks_in_bucket <= WINDOW
        {
            let mut count = 0;
            for (&mark, index) in window.iter().zip(0..) {
                let is_in_bucket = index < marks_in_bucket as u32;
                count += u32::from(is_in_bucket & (mark <= rank));
            }
            return count;
        }
        marks[..marks_in_bucket].partition_point(|&mark| mark <= rank) as u32
    }
}

/// Returns the holes of a phase, in ascending order.
fn holes_of(phase: Phase, standings: &Counts) -> Vec<u32> {
    // Which sources are holes is unpredictable. So every source is written, and only a hole moves
    // the end on, which needs no branch. A member after the last hole needs one spare entry.
    let mut holes = vec![0; standings.len() - phase.width as usize + 1];
    let mut end = 0;
    for source in 0..standings.len() {
        holes[end] = source as u32;
        end += usize::from(standings.get(source) > phase.first_standing);
    }
    holes.truncate(end);
    holes
}

/// Removes the members of `phase` from the holes of the phase before it.
fn remove_members(holes: &mut Vec<u32>, phase: Phase, standings: &Counts) {
    // This does what `retain` does, but without a branch, in the same way as `holes_of`.
    let mut end = 0;
    for index in 0..holes.len() {
        let source = holes[index];
        holes[end] = source;
        end += usize::from(standings.get(source as usize) > phase.first_standing);
    }
    holes.truncate(end);
}
