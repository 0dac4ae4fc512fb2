use std::num::NonZeroU64;

use fastrand::Rng;
use min_append_sequence::Worker;

#[test]
fn a_worker_has_the_positions_whose_block_is_its_own() {
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let workers = rng.u64(1..5);
        let index = rng.u64(..workers);
        let block = NonZeroU64::new(rng.u64(1..9)).unwrap();
        let base = if rng.bool() { 0 } else { u64::MAX - 100 };
        let run = base + rng.u64(..=100)..base + rng.u64(..=100);
        let plain = run
            .clone()
            .filter(|&position| position / block % workers == index);
        assert!(
            Worker::new(index, workers, block)
                .unwrap()
                .blocks(run)
                .flatten()
                .eq(plain)
        );
    }
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    let last = Worker::new(u64::MAX - 1, u64::MAX, NonZeroU64::MAX).unwrap();
    assert_eq!(last.blocks(0..u64::MAX).next(), None);
    assert_eq!(Worker::ALONE.blocks(5..u64::MAX).next(), Some(5..u64::MAX));
    assert_eq!(Worker::new(3, 3, NonZeroU64::MIN), None);
}
