//! What is learned from an entry's uses, and the heat that it gives the entry.
//!
//! Sums of different times can be added only by who knows the half-life, and what is added cannot
//! be taken apart again exactly. So an entry keeps a few sums apart.

use smallvec::SmallVec;

use crate::Faded;
use crate::ranking::Heat;

/// With a half-life, the latest uses stay apart from the rest, so that undoing them is exact.
const MOST_SUMS_WITH_HALF_LIFE: usize = 2;
/// Without one, the times are only passed on to a ranker that has one. So many keep their outline.
const MOST_SUMS_WITHOUT_HALF_LIFE: usize = 32;

/// How often an entry was used and, if the uses have times, what they have faded to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub(crate) uses: u64,
    /// In order of time. It is empty if there are no uses, or they have no time.
    pub(crate) sums: SmallVec<[Faded; MOST_SUMS_WITH_HALF_LIFE]>,
}

impl Usage {
    /// Returns uses that have faded to these sums, which come in any order.
    #[inline]
    pub(crate) fn new(uses: u64, sums: impl IntoIterator<Item = Faded>) -> Self {
        let mut sums: SmallVec<_> = sums.into_iter().collect();
        sums.sort_by_key(Faded::time);
        Self { uses, sums }
    }

    /// Returns uses that have no time.
    #[inline]
    pub(super) fn undated(uses: u64) -> Self {
        let sums = SmallVec::new();
        Self { uses, sums }
    }

    /// Returns the time of the latest sum, if there is any.
    #[inline]
    pub(crate) fn time(&self) -> Option<u64> {
        self.sums.last().map(Faded::time)
    }

    /// Returns the same uses. If they have no time yet, they all count as made at `time`.
    #[inline]
    pub(super) fn dated(mut self, time: Option<u64>) -> Self {
        if self.sums.is_empty()
            && let Some(time) = time
        {
            // With no uses there is no sum either, and this adds none.
            self.sums.extend(Faded::new(self.uses as f64, time));
        }
        self
    }

    /// Returns the uses of both. If only one has a time, the other's uses count at that time too.
    pub(super) fn plus(self, other: Self, half_life: Option<u64>) -> Self {
        let time = self.time().or(other.time());
        let mut both = self.dated(time);
        both.uses = both.uses.saturating_add(other.uses);
        for sum in other.dated(time).sums {
            both.add_sum(sum, half_life);
        }
        both
    }

    /// Returns the same uses, with no more sums than an entry keeps, and one at most for each time.
    #[inline]
    pub(super) fn with_few_sums(self, half_life: Option<u64>) -> Self {
        if self.sums.len() <= 1 {
            return self;
        }
        Self::default().plus(self, half_life)
    }

    fn add_sum(&mut self, sum: Faded, half_life: Option<u64>) {
        match self.sums.binary_search_by_key(&sum.time(), Faded::time) {
            Ok(index) => self.sums[index] = self.sums[index].plus(sum, half_life),
            Err(index) => self.sums.insert(index, sum),
        }

        if half_life.is_some() && self.sums.len() > MOST_SUMS_WITH_HALF_LIFE {
            self.join_with_next(0, half_life);
        } else if self.sums.len() > MOST_SUMS_WITHOUT_HALF_LIFE {
            // Joining moves uses back in time, so it is done where that is the shortest way. The latest
            // sum is left alone, so that a new use always keeps its time.
            let gap_after = |&index: &usize| self.sums[index + 1].time() - self.sums[index].time();
            let closest = (0..self.sums.len() - 2).min_by_key(gap_after);
            self.join_with_next(closest.unwrap_or(0), half_life);
        }
    }

    fn join_with_next(&mut self, index: usize, half_life: Option<u64>) {
        let next = self.sums.remove(index + 1);
        self.sums[index] = self.sums[index].plus(next, half_life);
    }

    /// Returns the uses without one that was made at `time`, or else without the latest. If the sums
    /// cannot have held such a use, they are scaled in proportion.
    pub(super) fn without_use(mut self, time: Option<u64>, half_life: Option<u64>) -> Self {
        let fewer = self.uses.saturating_sub(1);
        if fewer > 0
            && let Some(time) = time.or(self.time())
            && self.take_from_sums(time, half_life)
        {
            self.uses = fewer;
            return self;
        }
        self.scaled_to(fewer)
    }

    /// Takes the worth of a use at `time` out of the sums. Returns whether they held it.
    fn take_from_sums(&mut self, time: u64, half_life: Option<u64>) -> bool {
        // The use is worth 1 in the sum of its own time. Where nothing fades, it is also worth 1 in
        // an earlier sum that it was joined with.
        let holds_it_whole = |sum: &Faded| match half_life {
            Some(_) => sum.time() == time,
            None => sum.time() <= time,
        };
        if let Some(index) = self.sums.iter().rposition(holds_it_whole) {
            let sum = self.sums[index];
            if let Some(rest) = Faded::new(sum.sum() - 1.0, sum.time()) {
                self.sums[index] = rest;
                return true;
            }
            if sum.sum() >= 1.0 && self.sums.len() > 1 {
                self.sums.remove(index);
                return true;
            }
        }

        if let Some(half_life) = half_life
            && let Some(total) = self.total(half_life)
            && let Some(rest) = total.without_use(time, half_life)
        {
            self.sums.clear();
            self.sums.push(rest);
            return true;
        }
        false
    }

    /// Returns so many uses, with the faded sums scaled in proportion.
    #[inline]
    pub(super) fn scaled_to(&self, uses: u64) -> Self {
        if uses == 0 {
            return Self::default();
        }
        let factor = uses as f64 / self.uses as f64;
        Self {
            uses,
            sums: self.sums.iter().map(|sum| sum.times(factor)).collect(),
        }
    }

    /// Returns the same uses, with a single sum if a half-life allows that.
    pub(super) fn summed_up(self, half_life: Option<u64>) -> Self {
        match half_life {
            Some(half_life) => Self::new(self.uses, self.total(half_life)),
            None => self,
        }
    }

    #[inline]
    fn total(&self, half_life: u64) -> Option<Faded> {
        let sums = self.sums.iter().copied();
        sums.reduce(|total, sum| total.plus(sum, Some(half_life)))
    }

    /// Returns what the entry ranks by. Time alone never changes that: only a use does.
    #[inline]
    pub(super) fn heat(&self, half_life: Option<u64>) -> Heat {
        if let Some(half_life) = half_life
            && let Some(total) = self.total(half_life)
        {
            return Heat::of_logarithm(total.logarithm_at_time_zero(half_life));
        }
        Heat::of_uses(self.uses)
    }
}

#[cfg(test)]
mod tests {
    use super::MOST_SUMS_WITHOUT_HALF_LIFE;
    use super::{Faded, Usage};

    fn usage(uses: u64, sums: &[(f64, u64)]) -> Usage {
        let faded = |&(sum, time): &(f64, u64)| Faded::new(sum, time).unwrap();
        Usage::new(uses, sums.iter().map(faded))
    }

    #[test]
    fn a_faded_sum_is_scaled_with_the_uses_and_ends_with_them() {
        assert_eq!(usage(2, &[(1.5, 7)]).scaled_to(1), usage(1, &[(0.75, 7)]));
        assert_eq!(usage(2, &[(1.5, 7)]).scaled_to(0), Usage::default());
    }

    #[test]
    fn the_older_sum_fades_until_the_time_of_the_newer() {
        let both = usage(1, &[(1.0, 30)]).plus(usage(4, &[(4.0, 10)]), Some(10));
        assert_eq!(both.summed_up(Some(10)), usage(5, &[(2.0, 30)]));
    }

    #[test]
    fn without_a_half_life_only_the_closest_of_too_many_sums_are_joined() {
        let mut sums: Vec<_> = (0..32).map(|index| (1.0, 100 * index)).collect();
        let all = usage(32, &sums).plus(usage(1, &[(1.0, 703)]), None);
        sums[7] = (2.0, 700);
        assert_eq!(all, usage(33, &sums));
    }

    #[test]
    fn a_use_that_the_sum_cannot_hold_is_taken_in_proportion() {
        for time in [10, 11] {
            let rest = usage(2, &[(0.5, 10)]).without_use(Some(time), Some(10));
            assert_eq!(rest, usage(1, &[(0.25, 10)]));
        }
    }

    #[test]
    fn a_new_use_keeps_its_time_however_close_it_is_to_the_one_before() {
        let use_at = |time| Usage::new(1, Faded::new(1.0, time));
        let mut usage = Usage::default();
        for month in 1..=MOST_SUMS_WITHOUT_HALF_LIFE as u64 {
            usage = usage.plus(use_at(30 * month), None);
        }
        let next_day = usage.time().unwrap() + 1;
        let usage = usage.plus(use_at(next_day), None);
        assert_eq!(usage.sums.len(), MOST_SUMS_WITHOUT_HALF_LIFE);
        assert_eq!(usage.sums.last(), Faded::new(1.0, next_day).as_ref());
    }
}
