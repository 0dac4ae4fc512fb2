//! Turns shares that are floats into integer weights, in the same way on every machine.

use alloc::{format, vec::Vec};

use crate::error::Error;
use crate::source::collect_per_source;

/// What the weights sum to, but for rounding. It leaves ample room below 2⁶⁴ for that.
const TOTAL_WEIGHT: f64 = (1u64 << 62) as f64;

/// Turns shares, which need not sum to 1, into weights that sum to a `u64`.
///
/// A weight is ⌊share / sum × 2⁶²⌋, but at least 1 if the share is above 0. The sum is added from
/// first to last, and every step is in IEEE 754 doubles, so it is the same on every machine and in
/// every release.
///
/// ```
/// use min_append_sequence::{Blend, weights_from_shares};
///
/// let blend = Blend::from_weights(weights_from_shares([0.7, 0.25, 0.05])?)?;
/// assert_eq!(blend.counts_after(1000)?, Some(vec![700, 250, 50]));
/// assert_eq!(weights_from_shares([1.0, 1e-300, 0.0])?, [1 << 62, 1, 0]);
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// # Errors
///
/// If there are no shares or too many, all are zero, one is negative, or their sum is not finite.
pub fn weights_from_shares(shares: impl IntoIterator<Item = f64>) -> Result<Vec<u64>, Error> {
    let shares = collect_per_source(shares)?;
    let sum = checked_sum(&shares)?;
    Ok(shares
        .into_iter()
        .map(|share| weight_of(share, sum))
        .collect())
}

/// Adds the shares from first to last. Fails unless all are valid, and their sum is above 0.
fn checked_sum(shares: &[f64]) -> Result<f64, Error> {
    let mut sum = 0.0_f64;
    for (index, &share) in shares.iter().enumerate() {
        sum += share;
        // A share that is infinite or not a number shows in the sum.
        if share < 0.0 || !sum.is_finite() {
            return Err(Error::InvalidShare {
                index,
                share: format!("{share:?}"),
            });
        }
    }
    if sum == 0.0 {
        return Err(Error::AllWeightsZero);
    }
    Ok(sum)
}

/// Returns the weight of one of the shares that add up to `sum`.
fn weight_of(share: f64, sum: f64) -> u64 {
    let weight = (share / sum * TOTAL_WEIGHT) as u64;
    // A tiny share must not round down to 0, which would mean that it is never picked.
    if share > 0.0 { weight.max(1) } else { weight }
}
