use std::collections::{BTreeMap, BTreeSet};

use min_append_sequence::{Epochs, Error};

fn order(rows: u64, seed: u64, epoch: u64) -> Vec<u64> {
    let epochs = Epochs::new(rows).unwrap().shuffled(seed);
    (0..rows)
        .map(|place| epochs.row(epoch * rows + place))
        .collect()
}

#[test]
fn each_epoch_has_every_row_once() {
    for rows in (1..=1000).chain([65_536, 65_537, 1_000_003]) {
        let mut order = order(rows, rows, rows % 5);
        order.sort_unstable();
        assert!(order.into_iter().eq(0..rows), "{rows}");
    }
    for rows in [1 << 40, (1 << 63) + 1, u64::MAX] {
        let epochs = Epochs::new(rows).unwrap().shuffled(7);
        let seen: BTreeSet<u64> = (rows - 10_000..rows).map(|turn| epochs.row(turn)).collect();
        assert!(seen.len() == 10_000 && seen.last() < Some(&rows));
        assert!(seen.range(..rows / 2).count().abs_diff(5000) < 250);
    }
}

#[test]
fn without_a_seed_the_rows_come_in_order() {
    let epochs = Epochs::new(3).unwrap();
    assert_eq!(
        [2, 3, 7].map(|turn| (epochs.epoch(turn), epochs.row(turn))),
        [(0, 2), (1, 0), (2, 1)]
    );
    assert_eq!(Epochs::new(0), Err(Error::NoRows));
}

/// Pearson's test, at five standard deviations either way.
fn assert_uniform<T: Ord>(kinds: usize, draws: impl Iterator<Item = T>) {
    let mut seen = BTreeMap::new();
    draws.for_each(|draw| *seen.entry(draw).or_insert(0.0) += 1.0);
    assert_eq!(seen.len(), kinds);
    let (mean, freedom) = (
        seen.values().sum::<f64>() / kinds as f64,
        kinds as f64 - 1.0,
    );
    let squares: f64 = seen
        .values()
        .map(|count| (count - mean).powi(2) / mean)
        .sum();
    assert!(
        (squares - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(),
        "{squares} for {kinds}"
    );
}

#[test]
fn all_orders_are_equally_likely() {
    assert_uniform(120, (0..24_000).map(|epoch| order(5, 0, epoch)));
    assert_uniform(24, (0..24_000).map(|seed| order(4, seed, 0)));
    // Where a row stands says nothing of the row, nor of the next one.
    let (rows, order) = (300_000, order(300_000, 1, 0));
    assert_uniform(
        900,
        (0..)
            .zip(&order)
            .map(|(place, row)| (place * 30 / rows, row * 30 / rows)),
    );
    assert_uniform(
        900,
        order
            .chunks(2)
            .map(|pair| (pair[0] * 30 / rows, pair[1] * 30 / rows)),
    );
    assert_uniform(
        900,
        order.chunks(2).map(|pair| (pair[0] % 30, pair[1] % 30)),
    );
}
