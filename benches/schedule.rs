//! `min-append-sequence` against a wavelet matrix from `vers-vecs`, and a binary heap of floats.

mod harness;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use harness::{Suite, data, is_smoke_test};
use min_append_sequence::{Blend, Method, Schedule, Sequence, Source};
use vers_vecs::WaveletMatrix;

fn main() {
    let mut suite = Suite::new("schedule");
    let m = if is_smoke_test() { 1000 } else { 500_000 };
    [5, 50, m / 100]
        .into_iter()
        .for_each(|m| blend(&mut suite, m));
    from_sequence(&mut suite, m);
    from_distinct_counts(&mut suite, m);
    weighted(&mut suite, m / 100);
    for m in [m / 100, m / 10, m] {
        let (blend, schedule) = (
            Blend::from_weights(weights(m)).unwrap(),
            Schedule::from_weights(weights(m)).unwrap(),
        );
        let rng = &mut Rng::with_seed(6);
        suite.growth("Build a blend, a source", m, m, || {
            Blend::from_weights(weights(m))
        });
        suite.growth("A seek in a blend", m, 100_000, || {
            (0..100_000)
                .map(|_| blend.get(rng.u64(..1 << 63)).unwrap().unwrap().source)
                .sum::<usize>()
        });
        suite.growth("A seek in a weighted schedule", m, 1, || {
            schedule.get(rng.u64(..1 << 63))
        });
    }
    suite.finish();
}

/// Orders the sources by count, and takes a quantile of a prefix.
struct Matrix {
    /// Each phase's first position and number of members.
    phases: Vec<(u64, u64)>,
    matrix: WaveletMatrix,
}

impl Matrix {
    fn new(counts: &[u64]) -> Self {
        let mut order: Vec<u64> = (0..counts.len() as u64).collect();
        order.sort_by_cached_key(|&source| counts[source as usize]);
        let (mut phases, mut start, mut width, mut level) = (Vec::new(), 0, 0, 0);
        for equal in order.chunk_by(|&a, &b| counts[a as usize] == counts[b as usize]) {
            start += (counts[equal[0] as usize] - level) * width;
            (width, level) = (width + equal.len() as u64, counts[equal[0] as usize]);
            phases.push((start, width));
        }
        Self {
            phases,
            matrix: WaveletMatrix::from_slice(&order, counts.len().ilog2() as u16 + 1),
        }
    }

    fn get(&self, position: u64) -> usize {
        let (start, width) =
            self.phases[self.phases.partition_point(|phase| phase.0 <= position) - 1];
        self.matrix
            .quantile_u64_unchecked(0..width as usize, ((position - start) % width) as usize)
            as usize
    }

    /// Positions before the last phase, after which the answer is a plain remainder.
    fn positions(&self, rng: &mut Rng) -> Vec<u64> {
        (0..100_000)
            .map(|_| rng.u64(..self.phases[self.phases.len() - 1].0))
            .collect()
    }
}

fn from_sequence(suite: &mut Suite, m: usize) {
    let (rng, mut names) = (&mut Rng::with_seed(1), (0..m as u32).collect::<Vec<_>>());
    rng.shuffle(&mut names);
    // Half are skewed and half uniform, so that both few and many sources sit a round out.
    let start: Vec<u32> = (0..m)
        .map(|_| {
            if rng.bool() {
                names[data::zipf(rng, m)]
            } else {
                rng.u32(..m as u32)
            }
        })
        .collect();
    let build = || {
        Some(Sequence::new(start.iter().copied(), m).unwrap())
            .inspect(|built| _ = built.get(m as u64))
    };
    let sequence = build().unwrap();
    let counts: Vec<u64> = sequence
        .schedule()
        .sources()
        .map(|source| source.count())
        .collect();
    let matrix = Matrix::new(&counts);
    // Early phases, which have the most holes, are asked about most. By position, the last few,
    // which are easy, would get nearly all.
    let in_some_phase = |rng: &mut Rng| {
        let phase = data::zipf(rng, matrix.phases.len() - 1);
        rng.u64(matrix.phases[phase].0..matrix.phases[phase + 1].0)
    };
    let picks: Vec<u64> = (0..100_000).map(|_| in_some_phase(rng)).collect();
    assert!(
        picks
            .iter()
            .all(|&pick| sequence.get(m as u64 + pick) as usize == matrix.get(pick))
    );

    suite
        .case("Build a `Sequence`", m, 1)
        .time_build("ours", build)
        .time_build("vers-vecs", || Matrix::new(&counts))
        .run();
    suite
        .case("A position of a `Sequence`", m, picks.len())
        .time("ours", || {
            picks
                .iter()
                .map(|&pick| sequence.get(m as u64 + pick) as usize)
                .sum::<usize>()
        })
        .time("vers-vecs", || {
            picks.iter().map(|&pick| matrix.get(pick)).sum::<usize>()
        })
        .run();
}

fn from_distinct_counts(suite: &mut Suite, m: usize) {
    let (rng, mut counts) = (&mut Rng::with_seed(2), (0..m as u64).collect::<Vec<_>>());
    rng.shuffle(&mut counts);
    let (schedule, matrix) = (
        Schedule::from_counts(counts.iter().copied()).unwrap(),
        Matrix::new(&counts),
    );
    let positions = matrix.positions(rng);
    let theirs = || {
        positions
            .iter()
            .map(|&position| matrix.get(position))
            .collect::<Vec<_>>()
    };
    assert!(
        schedule
            .get_many(&positions)
            .unwrap()
            .iter()
            .map(|pick| pick.unwrap().source)
            .eq(theirs())
    );

    suite
        .case(
            "A position, from counts that all differ",
            m,
            positions.len(),
        )
        .time("ours", || {
            Vec::from_iter(positions.iter().map(|&position| schedule.get(position)))
        })
        .time("ours, in a batch", || schedule.get_many(&positions))
        .time("vers-vecs", theirs)
        .run();
}

/// Sainte-Laguë in floats. Positive floats order as their bits do.
#[derive(Clone)]
struct FloatHeap {
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    /// Each source's divisor and weight.
    sources: Vec<(f64, f64)>,
}

impl FloatHeap {
    fn new(weights: &[u64]) -> Self {
        let sources: Vec<_> = weights.iter().map(|&weight| (0.5, weight as f64)).collect();
        let heap = sources
            .iter()
            .zip(0..)
            .map(|(&(divisor, weight), source)| Reverse((f64::to_bits(divisor / weight), source)));
        Self {
            heap: heap.collect(),
            sources,
        }
    }
}

impl Iterator for FloatHeap {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let Reverse((claim, source)) = &mut *self.heap.peek_mut()?;
        let (divisor, weight) = &mut self.sources[*source];
        *divisor += 1.0;
        *claim = (*divisor / *weight).to_bits();
        Some(*source)
    }
}

fn weights(m: usize) -> Vec<u64> {
    let rng = &mut Rng::with_seed(3);
    (0..m).map(|_| rng.u64(1000..1_000_000)).collect()
}

fn weighted(suite: &mut Suite, m: usize) {
    const STEPS: usize = 100_000;
    let schedule = Schedule::from_weights(weights(m)).unwrap();
    let (mut ours, mut theirs) = (
        schedule.picks(0).map(|pick| pick.source),
        FloatHeap::new(&weights(m)),
    );
    assert!(ours.by_ref().take(STEPS).eq(theirs.by_ref().take(STEPS)));
    suite
        .case("A step of a weighted schedule", m, STEPS)
        .time("ours", || ours.by_ref().take(STEPS).sum::<usize>())
        .time("heap of floats", || {
            theirs.by_ref().take(STEPS).sum::<usize>()
        })
        .run();

    let rng = &mut Rng::with_seed(4);
    let limited = |weight| {
        Source::new(weight)
            .with_count(rng.u64(..1 << 40))
            .with_cap(rng.bool().then(|| rng.u64(..1 << 44)))
    };
    let limited =
        Schedule::new(weights(m).into_iter().map(limited), Method::HuntingtonHill).unwrap();
    let positions = Vec::from_iter((0..100).map(|_| rng.u64(..1 << 63) >> rng.u32(..20)));
    let seek = |schedule: &Schedule| {
        Vec::from_iter(positions.iter().map(|&position| schedule.get(position)))
    };
    suite
        .case("A seek in a weighted schedule", m, positions.len())
        .time("ours", || seek(&schedule))
        .time("ours, with counts and caps", || seek(&limited))
        .run();
}

/// Splits off one source after another, as Google's grain does. Returns the source and its turn.
fn split_off(weights: &[u64], mut total: u64, mut position: u64) -> (usize, u64) {
    for (source, &weight) in weights.iter().enumerate() {
        let taken = |picks: u64| picks * weight / total;
        if taken(position + 1) > taken(position) {
            return (source, taken(position));
        }
        (position, total) = (position - taken(position), total - weight);
    }
    unreachable!("the last source takes all that is left")
}

fn blend(suite: &mut Suite, m: usize) {
    const STEPS: usize = 100_000;
    let (rng, weights) = (&mut Rng::with_seed(5), weights(m));
    let (blend, total) = (
        Blend::from_weights(weights.clone()).unwrap(),
        weights.iter().sum(),
    );
    // Up to here the peer's products fit in 64 bits.
    let positions: Vec<u64> = (0..10_000).map(|_| rng.u64(..1 << 40)).collect();
    let turn_at = |position: u64| blend.get(position).unwrap().unwrap().turn;
    suite
        .case("A seek in a blend", m, positions.len())
        .time("ours", || {
            positions
                .iter()
                .map(|&position| turn_at(position))
                .sum::<u64>()
        })
        .time("splitting off", || {
            positions
                .iter()
                .map(|&position| split_off(&weights, total, position).1)
                .sum::<u64>()
        })
        .run();

    let (mut ours, mut theirs) = (blend.picks(0).unwrap(), FloatHeap::new(&weights));
    suite
        .case("A step of a blend", m, STEPS)
        .time("ours", || {
            ours.by_ref()
                .take(STEPS)
                .map(|pick| pick.source)
                .sum::<usize>()
        })
        .time("ours, by seeks", || {
            (0..STEPS as u64).map(turn_at).sum::<u64>()
        })
        .time("heap of floats", || {
            theirs.by_ref().take(STEPS).sum::<usize>()
        })
        .run();
}
