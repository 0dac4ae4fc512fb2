//! Uses, and how they fade.
//!
//! All sums fade at one rate, so time alone never changes their order. An entry therefore ranks by
//! the logarithm of its sum as of time 0, which only a use changes.

use crate::Faded;

/// An entry's uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub(crate) uses: u64,
    /// `None` if it has no uses, or they have no time.
    pub(crate) faded: Option<Faded>,
}

impl Usage {
    /// The same, with uses that have no time counted at `time`.
    #[inline]
    pub(super) fn dated(self, time: Option<u64>) -> Self {
        let faded = self.faded.or_else(|| Faded::new(self.uses as f64, time?));
        Self {
            faded: faded.filter(|_| self.uses > 0),
            ..self
        }
    }

    #[inline]
    pub(super) fn plus(self, other: Self, half_life: Option<u64>) -> Self {
        let time = self.faded.or(other.faded).map(|faded| faded.time);
        let sums = [self, other]
            .into_iter()
            .filter_map(|habit| habit.dated(time).faded);
        Self {
            uses: self.uses.saturating_add(other.uses),
            faded: sums.reduce(|a, b| a.plus(b, half_life).times(1.0)),
        }
    }

    /// The same with so many uses, and the sum in proportion.
    #[inline]
    pub(super) fn scaled_to(self, uses: u64) -> Self {
        let faded = self
            .faded
            .filter(|_| uses > 0)
            .map(|faded| faded.times(uses as f64 / self.uses as f64));
        Self { uses, faded }
    }

    /// What it ranks by.
    #[inline]
    pub(super) fn heat(self, half_life: Option<u64>) -> u64 {
        let Some((Faded { sum, time }, half_life)) = self.faded.zip(half_life) else {
            return self.uses;
        };
        // Whole half-lives are kept apart, so that sums which are equal get equal heats.
        let (halvings, rest) = (
            time / half_life,
            (time % half_life) as f64 / half_life as f64,
        );
        let bits = ((sum * rest.exp2()).min(f64::MAX).log2() + halvings as f64).to_bits();
        if bits >> 63 == 0 {
            bits | 1 << 63
        } else {
            !bits
        }
    }
}

#[test]
fn with_no_uses_left_there_is_no_faded_sum() {
    let habit = Usage {
        uses: 2,
        faded: Faded::new(1.5, 7),
    };
    assert_eq!(
        [1, 0].map(|uses| habit.scaled_to(uses).faded),
        [Faded::new(0.75, 7), None]
    );
}
