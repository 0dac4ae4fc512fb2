/// The uses of an entry as they had faded by some time. See [`Builder::half_life`](crate::Builder::half_life).
#[derive(Clone, Copy, Debug)]
pub struct Faded {
    pub(crate) sum: f64,
    pub(crate) time: u64,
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

    pub(crate) fn plus(self, other: Self, half_life: Option<u64>) -> Self {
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

    pub(crate) fn times(self, factor: f64) -> Self {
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
