//! What is learned from an entry's uses, and the heat that it gives the entry.

use crate::Faded;
use crate::ranking::Heat;

/// How often an entry was used and, if the uses have times, what they have faded to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub(crate) uses: u64,
    /// `None` if there are no uses, or they have no time.
    pub(crate) faded: Option<Faded>,
}

impl Usage {
    /// Returns one use, at a time if that is known.
    #[inline]
    pub(super) fn once(time: Option<u64>) -> Self {
        let undated = Self {
            uses: 1,
            faded: None,
        };
        undated.dated(time)
    }

    /// Returns the same uses. If they have no time yet, they all count as made at `time`.
    #[inline]
    pub(super) fn dated(mut self, time: Option<u64>) -> Self {
        if self.faded.is_none()
            && let Some(time) = time
        {
            // With no uses there is no sum either, and this is `None`.
            self.faded = Faded::new(self.uses as f64, time);
        }
        self
    }

    /// Returns the uses of both. If only one has a time, the other's uses count at that time too.
    #[inline]
    pub(super) fn plus(self, other: Self, half_life: Option<u64>) -> Self {
        let time = self.faded.or(other.faded).map(|faded| faded.time());
        let faded = match (self.dated(time).faded, other.dated(time).faded) {
            (Some(one), Some(another)) => Some(one.plus(another, half_life)),
            (only, None) | (None, only) => only,
        };
        Self {
            uses: self.uses.saturating_add(other.uses),
            faded,
        }
    }

    /// Returns so many uses, with the faded sum scaled in proportion.
    #[inline]
    pub(super) fn scaled_to(self, uses: u64) -> Self {
        if uses == 0 {
            return Self::default();
        }
        let factor = uses as f64 / self.uses as f64;
        Self {
            uses,
            faded: self.faded.map(|faded| faded.times(factor)),
        }
    }

    /// Returns what the entry ranks by. Time alone never changes that: only a use does.
    #[inline]
    pub(super) fn heat(self, half_life: Option<u64>) -> Heat {
        match (self.faded, half_life) {
            (Some(faded), Some(half_life)) => {
                Heat::of_logarithm(faded.logarithm_at_time_zero(half_life))
            }
            _ => Heat::of_uses(self.uses),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Faded, Usage};

    fn usage(uses: u64, sum: f64, time: u64) -> Usage {
        let faded = Faded::new(sum, time);
        Usage { uses, faded }
    }

    #[test]
    fn a_faded_sum_is_scaled_with_the_uses_and_ends_with_them() {
        assert_eq!(usage(2, 1.5, 7).scaled_to(1), usage(1, 0.75, 7));
        assert_eq!(usage(2, 1.5, 7).scaled_to(0), Usage::default());
    }

    #[test]
    fn the_older_sum_fades_until_the_time_of_the_newer() {
        let older = usage(4, 4.0, 10);
        let newer = usage(1, 1.0, 30);
        assert_eq!(older.plus(newer, Some(10)), usage(5, 2.0, 30));
        assert_eq!(newer.plus(older, Some(10)), usage(5, 2.0, 30));
        assert_eq!(newer.plus(older, None), usage(5, 5.0, 10));
    }
}
