//! The contest problem: starting values, and then always the rarest.
//!
//! Each value is a source, and its count is how often it occurs among the starting values. The
//! appended values are then the picks of an even schedule.

use alloc::vec::Vec;
use core::fmt;
use core::iter::FusedIterator;

use crate::engine::Engine;
use crate::error::{Error, check_source_count};
use crate::even::{Batch, Counts, Rounds, Walker};
use crate::pick::{POSITIONS, size_hint};
use crate::schedule::Schedule;

/// Some starting values, and after them, without end, the value that has occurred least so far;
/// among equals, the smallest.
///
/// ```
/// use min_append_sequence::Sequence;
///
/// let sequence = Sequence::new([0, 0, 1], 3)?;
/// assert!(sequence.values(0).take(8).eq([0, 0, 1, 2, 1, 2, 0, 1]));
/// assert_eq!(sequence.get(1_000_000_000_000_000_000), 1);
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
#[derive(Clone)]
pub struct Sequence {
    starting_values: Vec<u32>,
    /// The schedule of the appended values, which is always even.
    schedule: Schedule,
}

/// Where the value at a position of a sequence comes from.
enum Origin {
    /// It is this starting value.
    Given(u32),
    /// It is the pick at this position of the schedule.
    Appended(u64),
}

impl Sequence {
    /// Builds the sequence over the values `0..sources` that begins with `start`.
    ///
    /// Takes O(N + M) time, for N starting values and M sources. Part of that work is put off until
    /// the first query that needs it.
    ///
    /// # Errors
    ///
    /// If `sources` is 0 or too large, or a starting value is not below it.
    pub fn new(start: impl IntoIterator<Item = u32>, sources: usize) -> Result<Self, Error> {
        check_source_count(sources)?;
        let starting_values: Vec<u32> = start.into_iter().collect();
        let counts = Counts::tally(&starting_values, sources)?;
        let engine = Engine::from_counts(counts, starting_values.len());
        Ok(Self {
            starting_values,
            schedule: Schedule::from_engine(engine),
        })
    }

    /// Returns the schedule of the appended values. Its position 0 follows the starting values,
    /// and its counts and turns include them.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Returns the value at `position`.
    ///
    /// Takes O(log M) time at worst, and about two cache misses as a rule.
    #[inline]
    pub fn get(&self, position: u64) -> u32 {
        match self.origin(position) {
            Origin::Given(value) => value,
            Origin::Appended(pick_position) => self.rounds().claim_at(pick_position).source,
        }
    }

    /// Returns the value at each of `positions`, faster than [`Self::get`] would one by one.
    pub fn get_many(&self, positions: &[u64]) -> Vec<u32> {
        let mut values = Vec::with_capacity(positions.len());
        let mut batch = Batch::default();
        for chunk in positions.chunks(Batch::LEN) {
            // A starting value needs no lookup. It gets that of the first pick, which is ignored,
            // so that the claims stay in line with the positions.
            let pick_positions = chunk
                .iter()
                .map(|position| position.saturating_sub(self.starting_len()));
            let claims = batch.look_up(self.rounds(), pick_positions);

            let found =
                chunk
                    .iter()
                    .zip(claims)
                    .map(|(&position, claim)| match self.origin(position) {
                        Origin::Given(value) => value,
                        Origin::Appended(_) => claim.source,
                    });
            values.extend(found);
        }
        values
    }

    /// Returns the values from position `from` to `u64::MAX`. `nth` seeks.
    ///
    /// A step takes O(1) time as a rule.
    pub fn values(&self, from: u64) -> Values<'_> {
        Values {
            sequence: self,
            next: from.into(),
            walker: Walker::default(),
        }
    }

    #[inline]
    fn starting_len(&self) -> u64 {
        self.starting_values.len() as u64
    }

    #[inline]
    fn origin(&self, position: u64) -> Origin {
        match position.checked_sub(self.starting_len()) {
            Some(pick_position) => Origin::Appended(pick_position),
            None => Origin::Given(self.starting_values[position as usize]),
        }
    }

    /// Returns the schedule's rounds. Asking them directly skips the schedule's check for overflow,
    /// which a sequence does not need: no value can occur more often than there are positions.
    #[inline]
    fn rounds(&self) -> &Rounds {
        let rounds = self.schedule.engine().rounds();
        rounds.expect("a schedule of bare counts is even")
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequence")
            .field("start", &self.starting_values.len())
            .field("schedule", &self.schedule)
            .finish()
    }
}

/// The iterator that [`Sequence::values`] returns.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Values<'a> {
    sequence: &'a Sequence,
    /// The position of the next value. It reaches 2⁶⁴ after the last, which is why it has 128 bits.
    next: u128,
    walker: Walker,
}

impl Iterator for Values<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<u32> {
        let Ok(position) = u64::try_from(self.next + skipped as u128) else {
            self.next = POSITIONS;
            return None;
        };
        self.next = u128::from(position) + 1;

        let value = match self.sequence.origin(position) {
            Origin::Given(value) => value,
            Origin::Appended(pick_position) => {
                let claim = self.walker.visit(self.sequence.rounds(), pick_position);
                claim.source
            }
        };
        Some(value)
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(self) -> Option<u32> {
        if self.next >= POSITIONS {
            return None;
        }
        Some(self.sequence.get(u64::MAX))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint(POSITIONS - self.next)
    }
}

impl FusedIterator for Values<'_> {}
