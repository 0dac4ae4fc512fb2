//! Weights by size, temperature and epochs.

use fastrand::Rng;
use min_append_sequence::{Error, cap_of_epochs, shares_by_temperature, weights_by_size};

#[test]
fn a_share_by_temperature_is_the_power_of_its_size() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..2000 {
        let sizes = [0; 3].map(|_| (rng.u64(..) >> rng.u32(..64)) as f64);
        let temperature = 0.5 + 20.0 * rng.f64();
        let greatest = sizes.into_iter().fold(1.0, f64::max);
        let shares = shares_by_temperature(sizes, temperature).unwrap();
        for (size, share) in sizes.into_iter().zip(shares) {
            let expected = (size / greatest).powf(1.0 / temperature);
            assert!(
                (share - expected).abs() <= 1e-12 * expected,
                "{share} for {expected}"
            );
        }
    }
}

#[test]
fn extreme_temperatures_lose_no_source() {
    let sizes = [f64::MAX, 5e-324, 0.0];
    assert_eq!(
        shares_by_temperature(sizes, f64::INFINITY).unwrap(),
        [1.0, 1.0, 0.0]
    );
    let shares = shares_by_temperature(sizes, 5e-324).unwrap();
    assert_eq!(
        weights_by_size(shares, [1.0, 1e18, 0.0]).unwrap(),
        [1 << 62, 1, 0]
    );
}

#[test]
fn a_cap_is_exact_for_decimal_epochs() {
    for hundredths in 0..5000_u32 {
        let epochs = f64::from(hundredths) / 100.0;
        assert_eq!(cap_of_epochs(epochs, 700, 7), Ok(hundredths.into()));
    }
    assert_eq!(cap_of_epochs(1e6, u64::MAX, 1), Ok(u64::MAX));
}

#[test]
fn bad_numbers_are_errors() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let is_of_size = |error| matches!(error, Error::InvalidSize { index: 1, .. });
        assert!(shares_by_temperature([1.0, bad], 2.0).is_err_and(is_of_size));
        assert!(weights_by_size([1.0, 1.0], [1.0, bad]).is_err_and(is_of_size));
        assert!(weights_by_size([1.0, bad], [1.0, 1.0]).is_err());
        assert!(cap_of_epochs(bad, 1, 1).is_err());
    }
    for bad in [0.0, -1.0, f64::NAN] {
        assert!(shares_by_temperature([1.0], bad).is_err());
    }
    assert!(weights_by_size([1.0, 1.0], [1.0]).is_err());
    assert!(weights_by_size([1.0], [0.0]).is_err());
}
