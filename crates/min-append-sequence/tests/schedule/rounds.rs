//! Even schedules and sequences, too long to simulate pick by pick, against writing out each round.

use fastrand::Rng;
use min_append_sequence::{Schedule, Sequence};

/// Returns the sources that are picked from these counts, round by round, until all are level.
fn by_rounds(counts: &[u64]) -> Vec<u32> {
    let lowest = *counts.iter().min().unwrap();
    let highest = *counts.iter().max().unwrap();

    let mut picked = Vec::new();
    for round in lowest..=highest {
        for (source, &count) in (0..).zip(counts) {
            if count <= round {
                picked.push(source);
            }
        }
    }
    picked
}

/// Such counts have too many holes to list, so they need the wavelet tree.
#[test]
fn counts_that_all_differ() {
    // Around a power of two, the tree gains a level and a block.
    for sources in [63, 64, 65, 700] {
        let mut counts: Vec<u64> = (0..sources).collect();
        Rng::with_seed(sources).shuffle(&mut counts);
        let expected = by_rounds(&counts);
        let schedule = Schedule::from_counts(counts.clone()).unwrap();

        for stride in [1, 5, 1000] {
            let wanted: Vec<u32> = expected[3..].iter().copied().step_by(stride).collect();
            let picks = schedule.picks(3).step_by(stride).take(wanted.len());
            let found: Vec<u32> = picks.map(|pick| pick.source as u32).collect();
            assert!(found == wanted, "{sources} sources, stride {stride}");
        }

        let positions: Vec<u64> = (0..expected.len() as u64).collect();
        let picks = schedule.get_many(&positions).unwrap();
        assert_eq!(picks.len(), expected.len());
        for (pick, &source) in picks.into_iter().zip(&expected) {
            let pick = pick.unwrap();
            assert_eq!(pick.source, source as usize);
            assert_eq!(pick.turn, counts[pick.source]);
            counts[pick.source] += 1;
        }
    }
}

/// Compares a sequence with its starting values and the rounds after them.
fn check_sequence(starting_values: &[u32], sources: u32) {
    let sequence = Sequence::new(starting_values.to_vec(), sources as usize).unwrap();

    let mut counts = vec![0; sources as usize];
    for &value in starting_values {
        counts[value as usize] += 1;
    }
    let expected = [starting_values, &by_rounds(&counts)].concat();
    assert_eq!(sequence.schedule().counts_after(0), Ok(Some(counts)));

    let positions: Vec<u64> = (0..expected.len() as u64).collect();
    let one_by_one: Vec<u32> = positions
        .iter()
        .map(|&position| sequence.get(position))
        .collect();
    let stepped: Vec<u32> = sequence.values(0).take(expected.len()).collect();
    assert_eq!(one_by_one, expected);
    assert_eq!(stepped, expected);
    assert_eq!(sequence.get_many(&positions), expected);

    let every_seventh: Vec<u32> = expected.iter().copied().step_by(7).collect();
    let skipped: Vec<u32> = sequence
        .values(0)
        .step_by(7)
        .take(every_seventh.len())
        .collect();
    assert_eq!(skipped, every_seventh);

    // Once all are level, the values simply go round.
    let last = ((u64::MAX - expected.len() as u64) % u64::from(sources)) as u32;
    assert_eq!(sequence.values(u64::MAX).collect::<Vec<_>>(), [last]);
    assert_eq!(sequence.values(0).last(), Some(last));
}

#[test]
fn a_sequence_is_its_starting_values_and_then_the_rounds() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let sources = rng.u32(1..300);
        // The higher this power, the more the starting values crowd together near 0.
        let skew = 1 + seed as i32 % 5;

        let mut starting_values = Vec::new();
        for _ in 0..rng.usize(..400) {
            let fraction = rng.f64().powi(skew);
            starting_values.push((fraction * f64::from(sources)) as u32);
        }
        check_sequence(&starting_values, sources);
    }
}

/// Neighbouring holes share a bucket. Up to eight are counted through, and more are bisected.
#[test]
fn a_run_of_holes_of_any_length() {
    for holes in 1..=20 {
        for first_hole in [0, 17, 60 - holes] {
            let run = first_hole..first_hole + holes;
            // The second copy, less one value, makes a second phase with holes.
            let starting_values: Vec<u32> = run.clone().chain(run.skip(1)).collect();
            check_sequence(&starting_values, 60);
        }
    }
}

#[test]
fn the_values_end_after_the_last_position() {
    let sequence = Sequence::new([0], 2).unwrap();
    let mut values = sequence.values(u64::MAX - 2);
    assert_eq!(values.size_hint(), (3, Some(3)));
    assert_eq!(values.clone().count(), 3);

    assert_eq!(values.nth(3), None);
    assert_eq!(values.next(), None);
    assert_eq!(values.last(), None);
}
