//! The definition, one pick at a time, in integers of any size.

use std::cmp::Ordering;

use min_append_sequence::{Method, Source};
use num_bigint::BigUint;

pub(crate) const METHODS: [Method; 4] = [
    Method::SainteLague,
    Method::DHondt,
    Method::HuntingtonHill,
    Method::Adams,
];

/// A weight and a standing.
pub(crate) type Claim = (u64, u64);

pub(crate) fn compare(method: Method, a: Claim, b: Claim) -> Ordering {
    let four_d_squared = |n: u64| {
        let n = BigUint::from(n);
        match method {
            Method::SainteLague => (2u8 * n + 1u8).pow(2),
            Method::DHondt => 4u8 * (n + 1u8).pow(2),
            Method::HuntingtonHill => 4u8 * &n * (&n + 1u8),
            _ => 4u8 * n.pow(2),
        }
    };
    (four_d_squared(a.1) * b.0 * b.0).cmp(&(four_d_squared(b.1) * a.0 * a.0))
}

pub(crate) fn is_waiting(source: &Source) -> bool {
    source.weight() > 0 && source.cap().is_none_or(|cap| source.count() < cap)
}

pub(crate) fn claim(source: &Source) -> Claim {
    (source.weight(), source.standing())
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) source: usize,
    pub(crate) turn: u64,
    pub(crate) claim: Claim,
}

pub(crate) fn simulate(sources: &[Source], method: Method, picks: usize) -> Vec<Step> {
    let mut sources = sources.to_vec();
    let step = || {
        let waiting = sources
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, s)| is_waiting(s));
        let (index, source) = waiting.min_by(|a, b| compare(method, claim(&a.1), claim(&b.1)))?;
        sources[index] = source
            .with_count(source.count() + 1)
            .with_standing(source.standing() + 1);
        Some(Step {
            source: index,
            turn: source.count(),
            claim: claim(&source),
        })
    };
    std::iter::from_fn(step).take(picks).collect()
}
