//! The definition, one pick at a time, in integers of any size.

use std::cmp::Ordering;

use min_append_sequence::{Method, Pick, Source};
use num_bigint::BigUint;

pub(crate) const METHODS: [Method; 4] = [
    Method::SainteLague,
    Method::DHondt,
    Method::HuntingtonHill,
    Method::Adams,
];

/// What a test compares of a pick. Its position is told by its place in a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    pub(crate) source: usize,
    pub(crate) turn: u64,
}

impl From<Pick> for Turn {
    fn from(pick: Pick) -> Self {
        Self {
            source: pick.source,
            turn: pick.turn,
        }
    }
}

/// The number d(standing) / weight. The least goes next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quotient {
    pub(crate) standing: u64,
    pub(crate) weight: u64,
}

impl Quotient {
    /// Returns the quotient of a source's next turn.
    pub(crate) fn of(source: &Source) -> Self {
        Self {
            standing: source.standing(),
            weight: source.weight(),
        }
    }

    /// Compares the squares of the two, doubled and multiplied across so that they are integers.
    pub(crate) fn compare(self, other: Self, method: Method) -> Ordering {
        let own_side = doubled_divisor_squared(method, self.standing) * other.weight * other.weight;
        let other_side =
            doubled_divisor_squared(method, other.standing) * self.weight * self.weight;
        own_side.cmp(&other_side)
    }
}

/// Returns (2 × d(standing))².
fn doubled_divisor_squared(method: Method, standing: u64) -> BigUint {
    let n = BigUint::from(standing);
    match method {
        Method::SainteLague => (2u8 * n + 1u8).pow(2),
        Method::DHondt => 4u8 * (n + 1u8).pow(2),
        Method::HuntingtonHill => 4u8 * &n * (&n + 1u8),
        Method::Adams => 4u8 * n.pow(2),
        _ => panic!("{method} has no definition here"),
    }
}

/// Returns whether a source is due another turn.
pub(crate) fn is_waiting(source: &Source) -> bool {
    source.weight() > 0 && source.cap().is_none_or(|cap| source.count() < cap)
}

/// Returns the index of the source that goes next. Among equals, `min_by` keeps the first.
pub(crate) fn next_source(sources: &[Source], method: Method) -> Option<usize> {
    (0..sources.len())
        .filter(|&index| is_waiting(&sources[index]))
        .min_by(|&a, &b| Quotient::of(&sources[a]).compare(Quotient::of(&sources[b]), method))
}

/// Gives a source one turn.
pub(crate) fn take_turn(source: &mut Source) {
    *source = source
        .with_count(source.count() + 1)
        .with_standing(source.standing() + 1);
}

/// Returns the picks of these sources, up to `most` of them.
pub(crate) fn simulate(sources: &[Source], method: Method, most: usize) -> Vec<Turn> {
    let mut sources = sources.to_vec();
    let mut turns = Vec::new();
    while turns.len() < most {
        let Some(source) = next_source(&sources, method) else {
            break;
        };
        turns.push(Turn {
            source,
            turn: sources[source].count(),
        });
        take_turn(&mut sources[source]);
    }
    turns
}
