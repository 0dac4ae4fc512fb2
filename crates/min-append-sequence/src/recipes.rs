//! Weights and caps as the recipes of training runs give them: by size, temperature and epochs.
//!
//! The results decide an order, so they are promises too. A library's `pow` may differ in its last
//! bit between machines and versions. So all is done here by the four operations of IEEE 754.

use alloc::format;
use alloc::vec::Vec;
use core::f64::consts::LN_2;

use crate::error::Error;
use crate::shares::weights_from_shares;
use crate::source::collect_per_source;

/// How many binary places of a logarithm are worked out.
const LOGARITHM_PLACES: u32 = 52;
/// How many terms of the series of e^x are added.
const TERMS: u32 = 20;
/// A share is at least 2 to this power, so that no source with a size gets the weight 0.
const LEAST_EXPONENT: f64 = -200.0;

const MOST_EPOCHS: f64 = 1e6;
const PARTS_OF_AN_EPOCH: u128 = 1_000_000_000;

/// Returns the weights of rows that give these shares of size, such as bytes or tokens, given each
/// source's mean size of a row. The shares hold over a run; a [`Packing`](crate::Packing) makes them
/// hold in each batch.
///
/// Each share is divided by its mean, and [`weights_from_shares`] rounds those.
///
/// ```
/// use min_append_sequence::{Blend, weights_by_size};
///
/// // Half of the text from posts of 100 bytes, and half from books of 900.
/// let blend = Blend::from_weights(weights_by_size([0.5, 0.5], [100.0, 900.0])?)?;
/// assert_eq!(blend.counts_after(1000)?, Some(vec![900, 100]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// # Errors
///
/// As [`weights_from_shares`], or if a share above 0 has no finite mean above 0.
pub fn weights_by_size(
    shares: impl IntoIterator<Item = f64>,
    mean_sizes: impl IntoIterator<Item = f64>,
) -> Result<Vec<u64>, Error> {
    let mut shares = collect_per_source(shares)?;
    let mut mean_sizes = mean_sizes.into_iter();
    for (index, share) in shares.iter_mut().enumerate() {
        match mean_sizes.next() {
            Some(mean) if mean > 0.0 && mean.is_finite() => *share /= mean,
            Some(_) if *share == 0.0 => {}
            Some(mean) => return Err(invalid_size(index, mean)),
            None => {
                return Err(Error::InvalidSize {
                    index,
                    size: "none".into(),
                });
            }
        }
    }
    weights_from_shares(shares)
}

fn invalid_size(index: usize, size: f64) -> Error {
    let size = format!("{size:?}");
    Error::InvalidSize { index, size }
}

/// Returns shares in proportion to each size to the power 1 / `temperature`, of which the greatest is 1.
/// At 1 they follow the sizes, and a higher temperature evens them out.
///
/// ```
/// use min_append_sequence::{Blend, shares_by_temperature, weights_from_shares};
///
/// let shares = shares_by_temperature([9e6, 1e6], 2.0)?;
/// let blend = Blend::from_weights(weights_from_shares(shares)?)?;
/// assert_eq!(blend.counts_after(1000)?, Some(vec![750, 250]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// # Errors
///
/// If there are no sizes or too many, one is negative or not finite, or the temperature is not above 0.
pub fn shares_by_temperature(
    sizes: impl IntoIterator<Item = f64>,
    temperature: f64,
) -> Result<Vec<f64>, Error> {
    if temperature.is_nan() || temperature <= 0.0 {
        let temperature = format!("{temperature:?}");
        return Err(Error::InvalidTemperature { temperature });
    }
    let sizes = collect_per_source(sizes)?;
    let mut greatest = 0.0_f64;
    for (index, &size) in sizes.iter().enumerate() {
        if size < 0.0 || !size.is_finite() {
            return Err(invalid_size(index, size));
        }
        greatest = greatest.max(size);
    }

    let share_of = |size: f64| {
        if size == 0.0 {
            return 0.0;
        }
        let fraction = (size / greatest).max(f64::MIN_POSITIVE);
        exp2((log2(fraction) / temperature).max(LEAST_EXPONENT))
    };
    Ok(sizes.into_iter().map(share_of).collect())
}

/// Takes a number above 0 and up to 1. Squaring a number doubles its logarithm, and so brings the next
/// binary place before the point.
fn log2(mut number: f64) -> f64 {
    let mut logarithm = 0.0;
    while number < 1.0 {
        number *= 2.0;
        logarithm -= 1.0;
    }
    let mut place = 1.0;
    for _ in 0..LOGARITHM_PLACES {
        place /= 2.0;
        number *= number;
        if number >= 2.0 {
            number /= 2.0;
            logarithm += place;
        }
    }
    logarithm
}

/// Takes an exponent from [`LEAST_EXPONENT`] to 0.
fn exp2(mut exponent: f64) -> f64 {
    let mut scale = 1.0;
    while exponent < 0.0 {
        exponent += 1.0;
        scale /= 2.0;
    }
    let natural_exponent = exponent * LN_2;
    let mut power = 1.0;
    for term in (1..=TERMS).rev() {
        power = 1.0 + power * natural_exponent / f64::from(term);
    }
    power * scale
}

/// Returns the cap that ends a source after so many passes over its `size`, where a turn takes
/// `per_turn` of that: 1 for rows, or the length of a sequence.
///
/// The epochs are rounded to nine decimal places. The cap is exact for those, rounded down, and at most
/// 2^64 − 1. Sources whose weights are their caps end together.
///
/// ```
/// use min_append_sequence::cap_of_epochs;
///
/// assert_eq!(cap_of_epochs(0.29, 100, 1)?, 29);
/// assert_eq!(cap_of_epochs(2.0, 10_000, 2048)?, 9);
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// # Errors
///
/// If the epochs are not from 0 to a million, or `per_turn` is 0.
pub fn cap_of_epochs(epochs: f64, size: u64, per_turn: u64) -> Result<u64, Error> {
    if !(0.0..=MOST_EPOCHS).contains(&epochs) {
        let epochs = format!("{epochs:?}");
        return Err(Error::InvalidEpochs { epochs });
    }
    if per_turn == 0 {
        return Err(Error::EmptySequences);
    }
    let parts = (epochs * PARTS_OF_AN_EPOCH as f64 + 0.5) as u128;
    let cap = parts * u128::from(size) / (PARTS_OF_AN_EPOCH * u128::from(per_turn));
    Ok(u64::try_from(cap).unwrap_or(u64::MAX))
}
