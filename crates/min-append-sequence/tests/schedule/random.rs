//! Seeded inputs, of the shapes that stress a schedule.

use fastrand::Rng;
use min_append_sequence::Source;

/// Returns sources whose counts and caps lie close enough together to matter within a few hundred
/// picks. At least one has a weight, and often all weights are equal.
pub(crate) fn random_sources(rng: &mut Rng) -> Vec<Source> {
    let most_sources = rng.choice([5, 39]).unwrap();
    let heaviest = rng.choice([1, 1, 4, 1000, u64::MAX]).unwrap();
    let least_count = rng.choice([0, 0, 1 << 60]).unwrap();
    let spread = rng.choice([0, 3, 40]).unwrap();
    let chance_of_cap = rng.choice([0.0, 0.0, 0.5, 1.0]).unwrap();
    let has_standings = rng.u8(..4) == 0;

    let mut sources = Vec::new();
    for index in 0..rng.usize(1..=most_sources) {
        let lightest = if index == 0 || heaviest == 1 { 1 } else { 0 };
        let weight = rng.u64(lightest..=heaviest);
        let mut source = Source::new(weight).with_count(least_count + rng.u64(..=spread));
        if has_standings {
            source = source.with_standing(rng.u64(..=spread));
        }
        if rng.f64() < chance_of_cap {
            source = source.with_cap(least_count + rng.u64(..50));
        }
        sources.push(source);
    }
    sources
}

/// Returns a number of any magnitude, and often one that is about to overflow.
pub(crate) fn any_size(rng: &mut Rng) -> u64 {
    match rng.u8(..4) {
        0 => u64::MAX - rng.u64(..50),
        1 => rng.u64(..),
        _ => rng.u64(..) >> rng.u32(..64),
    }
}

/// Returns a few sources whose numbers are of any size. Often they have equal weights and no caps.
pub(crate) fn extreme_sources(rng: &mut Rng) -> Vec<Source> {
    let is_even = rng.u8(..4) == 0;

    let mut sources = Vec::new();
    for _ in 0..rng.usize(1..=7) {
        let weight = if is_even { 7 } else { any_size(rng).max(1) };
        let mut source = Source::new(weight);
        if rng.bool() {
            source = source.with_count(any_size(rng));
        }
        if rng.u8(..5) == 0 {
            source = source.with_standing(any_size(rng));
        }
        if !is_even && rng.u8(..3) == 0 {
            source = source.with_cap(any_size(rng));
        }
        sources.push(source);
    }
    sources
}
