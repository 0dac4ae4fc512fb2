//! The shuffle is a permutation, and looks like a random one.

use std::collections::{BTreeMap, BTreeSet};

use min_append_sequence::{Epochs, Error};

/// Returns the rows in the order in which one epoch reads them.
fn order(rows: u64, seed: u64, epoch: u64) -> Vec<u64> {
    let epochs = Epochs::new(rows).unwrap().shuffled(seed);
    let first_turn = epoch * rows;
    (first_turn..first_turn + rows)
        .map(|turn| epochs.row(turn))
        .collect()
}

#[test]
fn each_epoch_has_every_row_once() {
    for rows in (1..=1000).chain([65_536, 65_537, 1_000_003]) {
        let mut order = order(rows, rows, rows % 5);
        order.sort_unstable();
        assert!(order.into_iter().eq(0..rows), "{rows}");
    }
}

#[test]
fn the_last_turns_of_a_huge_data_set_spread_over_it() {
    for rows in [1 << 40, (1 << 63) + 1, u64::MAX] {
        let epochs = Epochs::new(rows).unwrap().shuffled(7);
        let seen: BTreeSet<u64> = (rows - 10_000..rows).map(|turn| epochs.row(turn)).collect();
        assert_eq!(seen.range(..rows).count(), 10_000);

        let in_first_half = seen.range(..rows / 2).count();
        assert!(in_first_half.abs_diff(5000) < 250, "{in_first_half}");
    }
}

#[test]
fn without_a_seed_the_rows_come_in_order() {
    let epochs = Epochs::new(3).unwrap();
    let turns = [2, 3, 7];
    assert_eq!(turns.map(|turn| epochs.epoch(turn)), [0, 1, 2]);
    assert_eq!(turns.map(|turn| epochs.row(turn)), [2, 0, 1]);
}

#[test]
fn a_data_set_needs_a_row() {
    assert_eq!(Epochs::new(0), Err(Error::NoRows));
}

/// Asserts that the draws are of this many kinds, all equally likely. It is Pearson's chi-squared
/// test, at five standard deviations either way.
#[track_caller]
fn assert_uniform<T: Ord>(kinds: usize, draws: impl Iterator<Item = T>) {
    let mut counts = BTreeMap::new();
    for draw in draws {
        *counts.entry(draw).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), kinds);

    let mean = counts.values().sum::<f64>() / kinds as f64;
    let chi_squared: f64 = counts
        .values()
        .map(|count| (count - mean).powi(2) / mean)
        .sum();
    let degrees_of_freedom = kinds as f64 - 1.0;
    let standard_deviation = (2.0 * degrees_of_freedom).sqrt();
    assert!(
        (chi_squared - degrees_of_freedom).abs() < 5.0 * standard_deviation,
        "{chi_squared} for {kinds} kinds"
    );
}

#[test]
fn all_orders_are_equally_likely() {
    assert_uniform(120, (0..24_000).map(|epoch| order(5, 0, epoch)));
    assert_uniform(24, (0..24_000).map(|seed| order(4, seed, 0)));
}

#[test]
fn a_row_depends_neither_on_its_turn_nor_on_the_row_before() {
    const ROWS: u64 = 300_000;
    let order = order(ROWS, 1, 0);
    // Each number falls into one of 30 classes, so a pair of them falls into one of 900.
    let by_size = |number: u64| number * 30 / ROWS;
    let by_remainder = |number: u64| number % 30;

    let turns_and_rows = (0..).zip(&order);
    assert_uniform(
        900,
        turns_and_rows.map(|(turn, &row)| (by_size(turn), by_size(row))),
    );

    let neighbours = order.chunks(2);
    assert_uniform(
        900,
        neighbours
            .clone()
            .map(|pair| (by_size(pair[0]), by_size(pair[1]))),
    );
    assert_uniform(
        900,
        neighbours.map(|pair| (by_remainder(pair[0]), by_remainder(pair[1]))),
    );
}
