//! How far a source can stray from its share.

use fastrand::Rng;
use min_append_sequence::{Blend, Source};

use crate::random::random_weights;

/// Returns how many picks the worst source is from its share, after this many picks.
fn worst_deviation(blend: &Blend, weights: &[u64], picks: u64) -> f64 {
    let total_weight: u64 = weights.iter().sum();
    let counts = blend.counts_after(picks).unwrap().unwrap();
    assert_eq!(counts.len(), weights.len());

    // Both the count and the share are scaled by the total weight, which keeps them exact.
    let mut worst = 0;
    for (&count, &weight) in counts.iter().zip(weights) {
        let scaled_count = u128::from(count) * u128::from(total_weight);
        let scaled_share = u128::from(picks) * u128::from(weight);
        worst = worst.max(scaled_count.abs_diff(scaled_share));
    }
    worst as f64 / total_weight as f64
}

/// Returns the weights that make the deepest tree, on which the bound is worked out.
fn fibonacci_weights() -> Vec<u64> {
    let mut weights = vec![1, 1];
    for index in 2..88 {
        weights.push(weights[index - 1] + weights[index - 2]);
    }
    weights
}

#[test]
fn every_source_stays_within_the_bound() {
    let rng = &mut Rng::with_seed(2);
    let one_heavy_and_many_light = [vec![1000], vec![1; 1000]].concat();
    let mut all_weights = vec![fibonacci_weights(), one_heavy_and_many_light];
    for case in 0..300 {
        all_weights.push(random_weights(rng, 1 + case % 50));
    }

    for weights in all_weights {
        let blend = Blend::from_weights(weights.clone()).unwrap();
        for near in 0..300 {
            let far = rng.u64(..);
            for picks in [near, far] {
                let deviation = worst_deviation(&blend, &weights, picks);
                assert!(deviation < 1.68, "{deviation} for {weights:?} at {picks}");
            }
        }
    }
}

#[test]
fn no_pattern_of_changes_starves_a_source() {
    let rng = &mut Rng::with_seed(3);
    for sources in [3, 20, 200] {
        for longest_stage in [1, 16, 256] {
            // Two sets of weights in turn could fall into step with the rounding.
            for distinct_weights in [2, 2, STAGES, STAGES] {
                let cycle: Vec<Vec<u64>> = (0..distinct_weights)
                    .map(|_| random_weights(rng, sources))
                    .collect();
                check_changes(rng, &cycle, longest_stage);
            }
        }
    }
}

/// How many changes of weights each blend goes through.
const STAGES: usize = 3000;

/// Goes round and round a cycle of weights, and checks after each stage that no source is 4 picks
/// from the sum of its shares.
fn check_changes(rng: &mut Rng, cycle: &[Vec<u64>], longest_stage: u64) {
    let sources = cycle[0].len();
    let mut blend = Blend::from_weights(vec![1; sources]).unwrap();
    let mut position = 0;
    let mut shares = vec![0.0; sources];

    for weights in cycle.iter().cycle().take(STAGES) {
        blend.set_weights_from(position, weights.clone()).unwrap();
        blend.forget_before(position);
        let picks = rng.u64(1..=longest_stage);
        position += picks;

        let total_weight: u64 = weights.iter().sum();
        let counts = blend.counts_after(position).unwrap().unwrap();
        for source in 0..sources {
            shares[source] += picks as f64 * weights[source] as f64 / total_weight as f64;
            let owed = shares[source] - counts[source] as f64;
            assert!(
                owed.abs() < 4.0,
                "{owed} for source {source} of {sources} at {position}"
            );
        }
    }
}

#[test]
fn the_others_share_the_part_of_one_that_leaves() {
    let blend = Blend::new([Source::new(6), Source::new(3).with_cap(300), Source::new(1)]).unwrap();
    let counts = blend.counts_after(1000 + 7_000_000).unwrap().unwrap();
    assert_eq!(counts, [600 + 6_000_000, 300, 100 + 1_000_000]);
}
