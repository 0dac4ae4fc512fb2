//! Uses, and how they fade.
//!
//! All sums fade at one rate, so time alone never changes their order. An entry therefore ranks by
//! the logarithm of its sum as of time 0, which only a use changes.

/// The uses of an entry as they had faded by some time. See [`Builder::half_life`](crate::Builder::half_life).
#[derive(Clone, Copy, Debug)]
pub struct Faded {
    sum: f64,
    time: u64,
}

impl Faded {
    /// Returns `None` unless the sum is finite and above 0.
    pub fn new(sum: f64, time: u64) -> Option<Self> {
        (sum.is_finite() && sum > 0.0).then_some(Self { sum, time })
    }

    /// Returns the sum, to which each use added 1 when it was new.
    pub fn sum(&self) -> f64 {
        self.sum
    }

    /// Returns the time at which the uses had that sum.
    pub fn time(&self) -> u64 {
        self.time
    }

    fn plus(self, other: Self, half_life: Option<u64>) -> Self {
        let (older, newer) = if self.time <= other.time {
            (self, other)
        } else {
            (other, self)
        };
        match half_life {
            Some(half_life) => {
                let left = (-((newer.time - older.time) as f64) / half_life as f64).exp2();
                Self {
                    sum: newer.sum + older.sum * left,
                    time: newer.time,
                }
            }
            // Nothing fades, but a ranker with a half-life may read this later.
            None => Self {
                sum: older.sum + newer.sum,
                time: older.time,
            },
        }
    }

    fn times(self, factor: f64) -> Self {
        Self {
            sum: (self.sum * factor).clamp(f64::MIN_POSITIVE, f64::MAX),
            ..self
        }
    }
}

impl PartialEq for Faded {
    fn eq(&self, other: &Self) -> bool {
        (self.sum, self.time) == (other.sum, other.time)
    }
}

/// No sum is NaN.
impl Eq for Faded {}

/// An entry's uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Habit {
    pub(crate) uses: u64,
    /// `None` if it has no uses, or they have no time.
    pub(crate) faded: Option<Faded>,
}

impl Habit {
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
    let habit = Habit {
        uses: 2,
        faded: Faded::new(1.5, 7),
    };
    assert_eq!(
        [1, 0].map(|uses| habit.scaled_to(uses).faded),
        [Faded::new(0.75, 7), None]
    );
}
