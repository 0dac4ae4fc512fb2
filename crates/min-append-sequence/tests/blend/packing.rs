//! Shards and packing, against laying the documents of each epoch end to end.

use std::ops::Range;

use fastrand::Rng;
use min_append_sequence::{Epochs, Error, Packing, Shards};

const G: u64 = 0x9E37_79B9_7F4A_7C15;

fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// The order of one epoch, as the documentation of `Epochs` gives it. That type cannot be asked about
/// an epoch whose turns lie past 2^64.
fn shuffled(rows: usize, seed: Option<u64>, epoch: u128) -> Vec<usize> {
    let mut order: Vec<usize> = (0..rows).collect();
    let Some(seed) = seed else {
        return order;
    };
    let mut state = mix(mix(seed).wrapping_add(epoch as u64));
    for _ in 0..32 {
        state = state.wrapping_add(G);
        let key = mix(state);
        let pair_sum = ((u128::from(key) * rows as u128) >> 64) as usize;
        for row in &mut order {
            let partner = (pair_sum + rows - *row) % rows;
            if mix(key.wrapping_add(partner.max(*row) as u64)) % 2 == 1 {
                *row = partner;
            }
        }
    }
    order
}

/// Returns the shard and the row of each document of an epoch, as `ORDER.md` says.
fn documents_of(shards: &[Vec<u32>], seed: Option<u64>, epoch: u128) -> Vec<(usize, usize)> {
    let mut documents = Vec::new();
    for shard in shuffled(shards.len(), seed.map(|seed| seed.wrapping_sub(G)), epoch) {
        let own_seed = seed.map(|seed| seed.wrapping_add(G.wrapping_mul(shard as u64)));
        let rows = shuffled(shards[shard].len(), own_seed, epoch);
        documents.extend(rows.into_iter().map(|row| (shard, row)));
    }
    documents
}

type PlainPiece = (usize, usize, Range<usize>);

fn plain_pieces(shards: &[Vec<u32>], seed: Option<u64>, turn: u64, len: u64) -> Vec<PlainPiece> {
    let total: u128 = shards.iter().flatten().map(|&len| u128::from(len)).sum();
    let wanted_start = u128::from(turn) * u128::from(len);
    let wanted_end = wanted_start + u128::from(len);
    let mut pieces = Vec::new();
    for epoch in wanted_start / total..=(wanted_end - 1) / total {
        let mut start = epoch * total;
        for (shard, row) in documents_of(shards, seed, epoch) {
            let end = start + u128::from(shards[shard][row]);
            let within = |position: u128| (position.clamp(start, end) - start) as usize;
            if within(wanted_start) < within(wanted_end) {
                pieces.push((shard, row, within(wanted_start)..within(wanted_end)));
            }
            start = end;
        }
    }
    pieces
}

fn random_shards(rng: &mut Rng) -> Vec<Vec<u32>> {
    let most_rows = [2, 10, 150][rng.usize(..3)];
    let longest_of_all = [5000, 5000, u32::MAX][rng.usize(..3)];
    let empty_odds = [1, 9][rng.usize(..2)];
    let mut shards = vec![Vec::new(); [1, 1, 2, 6][rng.usize(..4)]];
    for shard in &mut shards {
        for _ in 0..rng.usize(..=most_rows) {
            let longest = [3, 20, 20, longest_of_all][rng.usize(..4)];
            shard.push(if rng.u8(..10) < empty_odds {
                0
            } else {
                rng.u32(1..=longest)
            });
        }
    }
    shards[0].push(1);
    shards
}

fn random_turn(rng: &mut Rng, previous: u64) -> u64 {
    match rng.u8(..6) {
        0 => u64::MAX - rng.u64(..50),
        1 => rng.u64(..),
        2 | 3 => rng.u64(..3000),
        _ => previous.wrapping_add(1),
    }
}

#[test]
fn a_sequence_is_its_part_of_the_documents_end_to_end() {
    for case in 0..400 {
        let rng = &mut Rng::with_seed(case);
        let shards = random_shards(rng);
        let len = [1, 7, 64][rng.usize(..3)];
        let seed = (case % 4 > 0).then(|| rng.u64(..));
        let mut packing = Packing::of_shards(shards.clone(), len).unwrap();
        let totals = shards
            .iter()
            .map(|shard| shard.iter().map(|&len| u64::from(len)).sum());
        let mut by_totals = Shards::new(totals).unwrap();
        if let Some(seed) = seed {
            packing = packing.shuffled(seed);
            by_totals = by_totals.shuffled(seed);
        }

        let mut cursor = packing.cursor();
        let mut shard_cursor = by_totals.cursor();
        let mut turn = u64::MAX;
        for _ in 0..30 {
            turn = random_turn(rng, turn);
            let expected = plain_pieces(&shards, seed, turn, len);
            let pieces = cursor
                .pieces(turn)
                .map(|piece| (piece.shard, piece.document, piece.tokens));
            assert_eq!(
                pieces.collect::<Vec<_>>(),
                expected,
                "case {case}, turn {turn}"
            );

            let mut from_stretches = Vec::new();
            for stretch in shard_cursor.stretches(turn, len) {
                let lengths = &shards[stretch.shard];
                let mut start = 0;
                for row in stretch.rows(lengths.len() as u64) {
                    let end = start + u64::from(lengths[row as usize]);
                    let within = |token: u64| (token.clamp(start, end) - start) as usize;
                    let tokens = within(stretch.tokens.start)..within(stretch.tokens.end);
                    if !tokens.is_empty() {
                        from_stretches.push((stretch.shard, row as usize, tokens));
                    }
                    start = end;
                }
            }
            assert_eq!(from_stretches, expected, "case {case}, turn {turn}");
        }
    }
}

#[test]
fn the_rows_of_shards_come_in_the_written_order() {
    for case in 0..200 {
        let rng = &mut Rng::with_seed(case);
        let shards = random_shards(rng);
        let seed = rng.u64(..);
        let order = Shards::new(shards.iter().map(|shard| shard.len() as u64)).unwrap();
        let total = order.total();
        let mut cursor = order.shuffled(seed).cursor();
        let mut turn = u64::MAX;
        for _ in 0..20 {
            turn = random_turn(rng, turn);
            let documents = documents_of(&shards, Some(seed), (turn / total).into());
            let found = cursor.row(turn);
            assert_eq!(
                (found.shard, found.row as usize),
                documents[(turn % total) as usize]
            );
            if shards.len() == 1 {
                assert_eq!(
                    found.row,
                    Epochs::new(total).unwrap().shuffled(seed).row(turn)
                );
            }
        }
    }
}

#[test]
fn the_longest_sequence_begins_where_it_should() {
    let mut cursor = Packing::new([5, 2], u64::MAX).unwrap().cursor();
    // 2^64 − 1 is 1 modulo 7, and so is its square.
    assert_eq!(cursor.pieces(u64::MAX).next().unwrap().tokens, 1..5);
}

#[test]
fn nothing_to_read_is_an_error() {
    assert_eq!(Packing::new([0, 0], 4), Err(Error::NoTokens));
    assert_eq!(Packing::new([], 4), Err(Error::NoTokens));
    assert_eq!(Packing::new([3], 0), Err(Error::EmptySequences));
    assert_eq!(Shards::new([0]), Err(Error::NoRows));
    assert_eq!(Shards::new([u64::MAX, 1]), Err(Error::SizesOverflow));
}
