//! A worker's blocks, against asking of each position whose it is.

use std::num::NonZeroU64;
use std::ops::Range;

use fastrand::Rng;
use min_append_sequence::Worker;

#[test]
fn a_worker_has_the_positions_whose_block_is_its_own() {
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let workers = rng.u64(1..5);
        let index = rng.u64(..workers);
        let block_len = NonZeroU64::new(rng.u64(1..9)).unwrap();
        let lowest = if rng.bool() { 0 } else { u64::MAX - 100 };
        let run = lowest + rng.u64(..=100)..lowest + rng.u64(..=100);

        let own_positions: Vec<u64> = run
            .clone()
            .filter(|&position| position / block_len % workers == index)
            .collect();
        let expected: Vec<Range<u64>> = own_positions
            .chunk_by(|&a, &b| a / block_len == b / block_len)
            .map(|block| block[0]..block[0] + block.len() as u64)
            .collect();

        let worker = Worker::new(index, workers, block_len).unwrap();
        let blocks: Vec<Range<u64>> = worker.blocks(run).collect();
        assert_eq!(blocks, expected, "seed {seed}");
    }
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    let last = Worker::new(u64::MAX - 1, u64::MAX, NonZeroU64::MAX).unwrap();
    assert_eq!(last.blocks(0..u64::MAX).next(), None);

    let mut blocks = Worker::ALONE.blocks(5..u64::MAX);
    assert_eq!(blocks.next(), Some(5..u64::MAX));
    assert_eq!(blocks.next(), None);
}

#[test]
fn a_worker_is_one_of_the_workers() {
    assert_eq!(Worker::new(3, 3, NonZeroU64::MIN), None);
}
