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

    /// Returns the sum without one use that was made at `time`, unless it cannot have held that use.
    pub(crate) fn without_use(self, time: u64, half_life: u64) -> Option<Self> {
        /// How far rounding may have taken a sum below the worth of a use that it holds.
        const TOLERANCE: f64 = 1e-9;
        let half_lives_apart = self.time.checked_sub(time)? as f64 / half_life as f64;
        let worth = (-half_lives_apart).exp2();
        if self.sum < worth * (1.0 - TOLERANCE) {
            return None;
        }
        Some(Self::clamped(self.sum - worth, self.time))
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self::clamped(self.sum * factor, self.time)
    }

    /// Returns the base-2 logarithm of what the sum would have been at time 0, had it been fading
    /// since then. All sums fade at one rate, so this orders them as they stand at any time.
    #[inline]
    pub(crate) fn logarithm_at_time_zero(self, half_life: u64) -> f64 {
        let whole_half_lives = self.time / half_life;
        let fraction = (self.time % half_life) as f64 / half_life as f64;
        let sum = (self.sum * fraction.exp2()).clamp(f64::MIN_POSITIVE, f64::MAX);

        // Each whole half-life would double the sum, which could overflow. So those are added to
        // its exponent instead. Only the mantissa's logarithm is rounded, and so two sums that are
        // equal once faded get exactly the same result, and their weights decide between them.
        let (mantissa, exponent) = mantissa_and_exponent(sum);
        mantissa.log2() + (whole_half_lives as f64 + f64::from(exponent))
    }
}

/// Splits a positive, normal number into m and e, so that it is m × 2^e and 1 ≤ m < 2.
#[inline]
fn mantissa_and_exponent(number: f64) -> (f64, i32) {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const EXPONENT_BIAS: i32 = f64::MAX_EXP - 1;
    let bits = number.to_bits();
    let fraction = bits & ((1 << FRACTION_BITS) - 1);
    let mantissa = f64::from_bits(1.0_f64.to_bits() | fraction);
    (mantissa, (bits >> FRACTION_BITS) as i32 - EXPONENT_BIAS)
}

#[cfg(test)]
mod tests {
    use super::Faded;

    fn logarithm(sum: f64, time: u64) -> f64 {
        Faded::new(sum, time).unwrap().logarithm_at_time_zero(10)
    }

    #[test]
    fn the_logarithm_grows_by_one_in_each_half_life() {
        for sum in [1e-300, 0.3, 1.0, 5.0, 1e300] {
            for time in [0, 7, 10, 1234] {
                let plain = f64::log2(sum) + time as f64 / 10.0;
                assert!((logarithm(sum, time) - plain).abs() < 1e-12, "{sum} {time}");
            }
        }
    }

    #[test]
    fn sums_that_are_equal_once_faded_have_equal_logarithms() {
        for sum in (1..200).map(f64::from) {
            for half_lives in 1..12 {
                let faded = sum / f64::from(1 << half_lives);
                assert_eq!(logarithm(faded, 3 + 10 * half_lives), logarithm(sum, 3));
            }
        }
    }
}
