//! Shares that are floats, turned into weights.

use min_append_sequence::{Error, weights_from_shares};

#[test]
fn shares_that_are_no_shares_are_named() {
    for (shares, found) in [
        ([1.0, -0.5], "-0.5"),
        ([1.0, f64::NAN], "NaN"),
        ([1.0, f64::INFINITY], "inf"),
        ([1e308, 1e308], "1e308"),
    ] {
        let expected = Error::InvalidShare {
            index: 1,
            share: found.into(),
        };
        assert_eq!(weights_from_shares(shares), Err(expected));
    }
    assert_eq!(weights_from_shares([0.0, -0.0]), Err(Error::AllWeightsZero));
    assert_eq!(weights_from_shares([]), Err(Error::NoSources));
}

#[test]
fn the_smallest_shares_keep_their_proportions() {
    assert_eq!(weights_from_shares([5e-324, 5e-324]), Ok(vec![1 << 61; 2]));
}
