//! A sum of uses that loses half its worth in each half-life.

/// The uses of an entry as they had faded by some time. See [`Builder::half_life`](crate::Builder::half_life).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Faded {
    /// Always finite and above 0.
    sum: f64,
    time: u64,
}

/// A sum is never NaN, so each value equals itself.
impl Eq for Faded {}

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

    /// Makes one of a computed sum, which may have overflowed or been rounded to 0.
    fn clamped(sum: f64, time: u64) -> Self {
        Self {
            sum: sum.clamp(f64::MIN_POSITIVE, f64::MAX),
            time,
        }
    }

    /// Returns both sums together.
    pub(crate) fn plus(self, other: Self, half_life: Option<u64>) -> Self {
        let (older, newer) = if self.time <= other.time {
            (self, other)
        } else {
            (other, self)
        };
        let Some(half_life) = half_life else {
            // Nothing fades here, but a ranker with a half-life may read the sum later. With the
            // older time, that ranker will not take old uses for recent ones.
            return Self::clamped(older.sum + newer.sum, older.time);
        };
        let half_lives_apart = (newer.time - older.time) as f64 / half_life as f64;
        let left_of_older = older.sum * (-half_lives_apart).exp2();
        Self::clamped(newer.sum + left_of_older, newer.time)
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self::clamped(self.sum * factor, self.time)
    }

    /// Returns the base-2 logarithm of what the sum would have been at time 0, had it been fading
    /// since then. All sums fade at one rate, so this orders them as they stand at any time.
    #[inline]
    pub(crate) fn logarithm_at_time_zero(self, half_life: u64) -> f64 {
        // Whole half-lives are added after the logarithm is taken. That cannot overflow, and two
        // sums that are equal once faded get exactly the same result.
        let whole_half_lives = self.time / half_life;
        let fraction = (self.time % half_life) as f64 / half_life as f64;
        let sum = (self.sum * fraction.exp2()).min(f64::MAX);
        sum.log2() + whole_half_lives as f64
    }
}
