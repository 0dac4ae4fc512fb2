use fastrand::Rng;
use min_append_sequence::{Blend, Source};

use crate::plain::random_weights;

/// How far the worst source is from its share after this many picks.
fn deviation(blend: &Blend, weights: &[u64], picks: u64) -> f64 {
    let total: u64 = weights.iter().sum();
    let off = |(count, &weight): (u64, &u64)| {
        (u128::from(count) * u128::from(total)).abs_diff(u128::from(picks) * u128::from(weight))
    };
    let counts = blend.counts_after(picks).unwrap().unwrap();
    counts.into_iter().zip(weights).map(off).max().unwrap() as f64 / total as f64
}

#[test]
fn every_source_stays_within_the_bound() {
    let fibonacci = std::iter::successors(Some((1, 1)), |&(a, b)| Some((b, a + b))).map(|(a, _)| a);
    let hard = [
        fibonacci.take(88).collect(),
        [vec![1000], vec![1; 1000]].concat(),
    ];
    let random =
        (0..300).map(|seed| random_weights(&mut Rng::with_seed(seed), 1 + seed as usize % 50));
    let rng = &mut Rng::with_seed(2);
    for weights in hard.into_iter().chain(random) {
        let blend = Blend::from_weights(weights.clone()).unwrap();
        for picks in (0..300).chain((0..300).map(|_| rng.u64(..))) {
            assert!(
                deviation(&blend, &weights, picks) < 1.68,
                "{weights:?} at {picks}"
            );
        }
    }
}

#[test]
fn no_pattern_of_changes_starves_a_source() {
    for seed in 0..36 {
        let rng = &mut Rng::with_seed(seed);
        let (len, longest) = (
            [3, 20, 200][seed as usize % 3],
            [1, 16, 256][seed as usize / 3 % 3],
        );
        let (is_alternating, sets) = (seed % 2 == 0, [(); 2].map(|()| random_weights(rng, len)));
        let mut blend = Blend::from_weights(vec![1; len]).unwrap();
        let (mut position, mut owed) = (0, vec![0.0; len]);
        for stage in 0..3000 {
            let weights = if is_alternating {
                sets[stage % 2].clone()
            } else {
                random_weights(rng, len)
            };
            let (total, picks) = (weights.iter().sum::<u64>() as f64, rng.u64(1..=longest));
            blend.set_weights_from(position, weights.clone()).unwrap();
            blend.forget_before(position);
            position += picks;
            let counts = blend.counts_after(position).unwrap().unwrap();
            for source in 0..len {
                owed[source] += picks as f64 * weights[source] as f64 / total;
                let off = owed[source] - counts[source] as f64;
                assert!(off.abs() < 4.0, "seed {seed}, stage {stage}: {off}");
            }
        }
    }
}

#[test]
fn the_others_share_the_part_of_one_that_leaves() {
    let blend = Blend::new([Source::new(6), Source::new(3).with_cap(300), Source::new(1)]).unwrap();
    let counts = blend.counts_after(1000 + 7_000_000).unwrap().unwrap();
    assert_eq!(counts, [600 + 6_000_000, 300, 100 + 1_000_000]);
}
