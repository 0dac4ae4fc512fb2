use alloc::{vec, vec::Vec};
use core::fmt;
use core::iter::FusedIterator;
use core::ops::AddAssign;

use crate::error::{Error, check_source_count};
use crate::even::Counts;
use crate::even::{Rounds, Walker};
use crate::pick::size_hint;
use crate::schedule::{Engine, Schedule};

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
    start: Vec<u32>,
    schedule: Schedule,
}

impl Sequence {
    /// Builds the sequence over the values `0..sources` that begins with `start`.
    ///
    /// Takes O(N + M) time.
    ///
    /// # Errors
    ///
    /// If `sources` is 0 or too large, or a starting value is not below it.
    pub fn new(start: impl IntoIterator<Item = u32>, sources: usize) -> Result<Self, Error> {
        check_source_count(sources)?;
        let start: Vec<u32> = start.into_iter().collect();
        let counts = match u32::try_from(start.len()) {
            Ok(_) => Counts::Narrow(tally(&start, sources)?),
            Err(_) => Counts::Wide(tally(&start, sources)?),
        };
        Ok(Self {
            schedule: Schedule::even(counts, start.len()),
            start,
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
        match self.appended_before(position) {
            Some(picks) => self.rounds().source_at(self.rounds().locate(picks)),
            None => self.start[position as usize],
        }
    }

    /// Returns the value at each of `positions`, faster than [`Self::get`] would one by one.
    pub fn get_many(&self, positions: &[u64]) -> Vec<u32> {
        let mut values = Vec::with_capacity(positions.len());
        let picks = positions
            .iter()
            .map(|&position| self.appended_before(position).unwrap_or(0));
        self.rounds()
            .for_each_at(picks, |value, _| values.push(value));
        for (value, &position) in values.iter_mut().zip(positions) {
            if self.appended_before(position).is_none() {
                *value = self.start[position as usize];
            }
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
    fn appended_before(&self, position: u64) -> Option<u64> {
        position.checked_sub(self.start.len() as u64)
    }

    #[inline]
    fn rounds(&self) -> &Rounds {
        match &self.schedule.engine {
            Engine::Even(rounds) => rounds,
            Engine::Weighted(_) => unreachable!("a sequence has no weights"),
        }
    }
}

fn tally<C: Copy + From<u8> + AddAssign>(values: &[u32], sources: usize) -> Result<Vec<C>, Error> {
    let mut counts = vec![C::from(0); sources];
    for index in values.iter().map(|&value| value as usize) {
        *counts
            .get_mut(index)
            .ok_or(Error::UnknownSource { index, sources })? += C::from(1);
    }
    Ok(counts)
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequence")
            .field("start", &self.start.len())
            .field("schedule", &self.schedule)
            .finish()
    }
}

/// The iterator that [`Sequence::values`] returns.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Values<'a> {
    sequence: &'a Sequence,
    next: u128,
    walker: Walker,
}

const POSITIONS: u128 = 1 << 64;

impl Iterator for Values<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<u32> {
        let position = self.next + skipped as u128;
        self.next = (position + 1).min(POSITIONS);
        let position = u64::try_from(position).ok()?;
        Some(match self.sequence.appended_before(position) {
            Some(picks) => self.walker.visit(self.sequence.rounds(), picks).0,
            None => self.sequence.start[position as usize],
        })
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(self) -> Option<u32> {
        (self.next < POSITIONS).then(|| self.sequence.get(u64::MAX))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        size_hint(POSITIONS - self.next)
    }
}

impl FusedIterator for Values<'_> {}
