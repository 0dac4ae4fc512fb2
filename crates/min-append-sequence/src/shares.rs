use alloc::{string::ToString, vec::Vec};

use crate::Error;
use crate::source::collect_sources;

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
    const SCALE: f64 = (1u64 << 62) as f64;
    let (shares, mut sum) = (collect_sources(shares)?, 0.0);
    for (index, &share) in shares.iter().enumerate() {
        sum += share;
        if share < 0.0 || !f64::is_finite(sum) {
            return Err(Error::InvalidShare {
                index,
                share: format_args!("{share:?}").to_string(),
            });
        }
    }
    if sum == 0.0 {
        return Err(Error::AllWeightsZero);
    }
    let weight = |share: f64| ((share / sum * SCALE) as u64).max((share > 0.0).into());
    Ok(shares.into_iter().map(weight).collect())
}
