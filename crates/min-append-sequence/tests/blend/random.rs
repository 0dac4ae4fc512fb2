//! Seeded inputs, of the shapes that stress a blend.

use fastrand::Rng;
use min_append_sequence::Source;

use crate::plain::{Change, Plan};

/// Returns weights whose sum is above 0 and fits in 64 bits. They may be tiny or huge, and alike or
/// of all magnitudes.
pub(crate) fn random_weights(rng: &mut Rng, sources: usize) -> Vec<u64> {
    let heaviest = rng.choice([1, 4, 1000, u64::MAX / sources as u64]).unwrap();
    let is_skewed = rng.bool();

    let mut weights = Vec::new();
    for _ in 0..sources {
        let mut weight = rng.u64(..=heaviest);
        if is_skewed {
            weight >>= rng.u32(..=heaviest.ilog2());
        }
        weights.push(weight);
    }
    weights[rng.usize(..sources)] = heaviest;
    weights
}

/// Returns a plan whose caps and changes mostly come within a few hundred picks.
pub(crate) fn random_plan(rng: &mut Rng) -> Plan {
    let sources = random_sources(rng);
    let changes = random_changes(rng, &sources);
    Plan { sources, changes }
}

/// Returns sources of which none, some or all have caps. Their counts may be about to overflow.
fn random_sources(rng: &mut Rng) -> Vec<Source> {
    let most_sources = rng.choice([4, 24]).unwrap();
    let source_count = rng.usize(1..=most_sources);
    let chance_of_cap = rng.choice([0.0, 0.5, 1.0]).unwrap();
    let least_count = rng.choice([0, 0, 1 << 60, u64::MAX - 60]).unwrap();

    let mut sources = Vec::new();
    for weight in random_weights(rng, source_count) {
        let mut source = Source::new(weight).with_count(least_count + rng.u64(..5));
        if rng.f64() < chance_of_cap {
            source = source.with_cap(least_count + rng.u64(..50));
        }
        sources.push(source);
    }
    sources
}

/// Returns eight changes. Some repeat the weights that hold already, and some add a source.
fn random_changes(rng: &mut Rng, sources: &[Source]) -> Vec<Change> {
    let longest_gap = rng.choice([3, 30, 150]).unwrap();
    let mut position = 0;
    let mut weights: Vec<u64> = sources.iter().map(Source::weight).collect();

    let mut changes = Vec::new();
    for _ in 0..8 {
        position += rng.u64(..longest_gap);
        let repeats_weights = rng.u8(..4) == 0;
        if !repeats_weights {
            let adds_source = rng.u8(..8) == 0;
            weights = random_weights(rng, weights.len() + usize::from(adds_source));
        }
        changes.push(Change {
            position,
            weights: weights.clone(),
        });
    }
    changes
}
