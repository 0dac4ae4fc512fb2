//! `min-append-sequence` against a wavelet matrix from `vers-vecs`, a binary heap of floats, and a
//! blend that splits off one source after another.
//!
//! The inputs are seeded. Each case draws its numbers in a fixed order, so that runs of different
//! releases do the same work.

mod harness;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use harness::{Suite, data, is_smoke_test};
use min_append_sequence::{Blend, BlendBuilder, Error, Method, Pick, Schedule, Sequence, Source};
use vers_vecs::WaveletMatrix;

/// How many steps, or lookups of the cheap kind, one run of a case takes.
const OPERATIONS: usize = 100_000;

fn main() {
    let mut suite = Suite::new("schedule");
    let most_sources = if is_smoke_test() { 1000 } else { 500_000 };

    for sources in [5, 50, most_sources / 100] {
        blend_seeks(&mut suite, sources);
        blend_steps(&mut suite, sources);
    }
    from_sequence(&mut suite, most_sources);
    from_distinct_counts(&mut suite, most_sources);
    weighted_steps(&mut suite, most_sources / 100);
    weighted_seeks(&mut suite, most_sources / 100);
    for sources in [most_sources / 100, most_sources / 10, most_sources] {
        growth(&mut suite, sources);
    }
    for stages in [most_sources / 500, most_sources / 50, most_sources / 5] {
        growth_with_stages(&mut suite, stages);
    }
    suite.finish();
}

/// Returns weights that differ by up to a factor of 1000.
fn weights(sources: usize) -> Vec<u64> {
    let rng = &mut Rng::with_seed(3);
    (0..sources).map(|_| rng.u64(1000..1_000_000)).collect()
}

/// Returns a schedule's answer for each position, asking for one at a time.
fn get_each(schedule: &Schedule, positions: &[u64]) -> Vec<Result<Option<Pick>, Error>> {
    positions
        .iter()
        .map(|&position| schedule.get(position))
        .collect()
}

/// Takes the next steps of an endless order of sources. The sum keeps them from being optimised away.
fn sum_of_steps(sources: &mut impl Iterator<Item = usize>) -> usize {
    sources.take(OPERATIONS).sum()
}

/// Times our own work at one size, for the table of how the time grows with the number of sources.
fn growth(suite: &mut Suite, sources: usize) {
    let blend = Blend::from_weights(weights(sources)).unwrap();
    let schedule = Schedule::from_weights(weights(sources)).unwrap();
    let rng = &mut Rng::with_seed(6);

    suite.growth("Build a blend, a source", sources, sources, || {
        Blend::from_weights(weights(sources))
    });
    suite.growth("A seek in a blend", sources, OPERATIONS, || {
        let mut sum = 0;
        for _ in 0..OPERATIONS {
            let position = rng.u64(..1 << 63);
            sum += blend.get(position).unwrap().unwrap().source;
        }
        sum
    });
    suite.growth("A seek in a weighted schedule", sources, 1, || {
        schedule.get(rng.u64(..1 << 63))
    });
}

/// Returns a blend of capped sources, whose weights change so many times before any cap is reached.
fn staged_blend(sources: usize, changes: usize) -> Blend {
    let mut weights = weights(sources);
    let capped = weights
        .iter()
        .map(|&weight| Source::new(weight).with_cap(1 << 40));
    let mut builder = BlendBuilder::new(capped).unwrap();
    for change in 1..=changes {
        weights[change % sources] += 1;
        builder
            .set_weights_from(change as u64, weights.clone())
            .unwrap();
    }
    builder.build().unwrap()
}

/// Times the work that is done for each stage of a blend, at one number of stages.
fn growth_with_stages(suite: &mut Suite, stages: usize) {
    suite.growth(
        "Build a blend of 20 capped sources, a stage",
        stages,
        stages,
        || staged_blend(20, stages),
    );

    let blend = staged_blend(2, stages);
    suite.growth("Copy and forget a blend, a stage", stages, stages, || {
        let mut copy = blend.clone();
        for position in 0..stages as u64 {
            copy.forget_before(position);
        }
        copy
    });
}

/// The peer for equal weights. It lines the sources up by their counts, so that those who take
/// part in a round are a prefix, and asks a wavelet matrix for a quantile of that prefix.
struct Matrix {
    phases: Vec<Phase>,
    matrix: WaveletMatrix,
}

/// Successive rounds in which the same sources take part.
#[derive(Clone, Copy)]
struct Phase {
    /// The position of its first pick.
    start: u64,
    /// How many sources take part.
    width: u64,
}

impl Matrix {
    fn new(counts: &[u64]) -> Self {
        let count_of = |source: u64| counts[source as usize];
        let mut by_count: Vec<u64> = (0..counts.len() as u64).collect();
        by_count.sort_by_cached_key(|&source| count_of(source));

        let mut phases = Vec::new();
        let mut phase = Phase { start: 0, width: 0 };
        let mut previous_count = 0;
        for newcomers in by_count.chunk_by(|&a, &b| count_of(a) == count_of(b)) {
            // The previous phase lasts until its sources have caught up with the newcomers.
            let count = count_of(newcomers[0]);
            phase.start += (count - previous_count) * phase.width;
            phase.width += newcomers.len() as u64;
            phases.push(phase);
            previous_count = count;
        }

        let bits_per_source = counts.len().ilog2() as u16 + 1;
        Self {
            phases,
            matrix: WaveletMatrix::from_slice(&by_count, bits_per_source),
        }
    }

    /// Returns the source that is picked at `position`.
    fn get(&self, position: u64) -> usize {
        let phases_begun = self.phases.partition_point(|phase| phase.start <= position);
        let Phase { start, width } = self.phases[phases_begun - 1];
        let rank = (position - start) % width;
        self.matrix
            .quantile_u64_unchecked(0..width as usize, rank as usize) as usize
    }

    /// Returns positions before the last phase, in which the answer is a plain remainder.
    fn uniform_positions(&self, rng: &mut Rng) -> Vec<u64> {
        let last_start = self.phases.last().unwrap().start;
        (0..OPERATIONS).map(|_| rng.u64(..last_start)).collect()
    }

    /// Returns positions that are mostly in the early phases, which most sources sit out. Uniform
    /// ones would nearly all fall in the last few phases, which are easy.
    fn early_positions(&self, rng: &mut Rng) -> Vec<u64> {
        let mut positions = Vec::with_capacity(OPERATIONS);
        for _ in 0..OPERATIONS {
            let phase = data::zipf(rng, self.phases.len() - 1);
            positions.push(rng.u64(self.phases[phase].start..self.phases[phase + 1].start));
        }
        positions
    }
}

/// Returns as many starting values as there are sources. Half are skewed and half uniform, so that
/// there are rounds that few sources sit out, and rounds that many do.
fn starting_values(rng: &mut Rng, sources: usize) -> Vec<u32> {
    let mut by_frequency: Vec<u32> = (0..sources as u32).collect();
    rng.shuffle(&mut by_frequency);

    let mut values = Vec::with_capacity(sources);
    for _ in 0..sources {
        let value = if rng.bool() {
            by_frequency[data::zipf(rng, sources)]
        } else {
            rng.u32(..sources as u32)
        };
        values.push(value);
    }
    values
}

/// Builds a sequence, including the tables that it puts off until the first query.
fn build_sequence(starting_values: &[u32], sources: usize) -> Sequence {
    let sequence = Sequence::new(starting_values.iter().copied(), sources).unwrap();
    sequence.get(starting_values.len() as u64);
    sequence
}

fn from_sequence(suite: &mut Suite, sources: usize) {
    let rng = &mut Rng::with_seed(1);
    let starting_values = starting_values(rng, sources);
    let sequence = build_sequence(&starting_values, sources);
    let counts: Vec<u64> = sequence
        .schedule()
        .sources()
        .map(|source| source.count())
        .collect();
    let matrix = Matrix::new(&counts);

    // The peer's positions count from the first appended value.
    let positions = matrix.early_positions(rng);
    let first_appended = starting_values.len() as u64;
    let ours = |&position: &u64| sequence.get(first_appended + position) as usize;
    let theirs = |&position: &u64| matrix.get(position);
    for position in &positions {
        assert_eq!(ours(position), theirs(position));
    }

    suite
        .case("Build a `Sequence`", sources, 1)
        .time_build("ours", || build_sequence(&starting_values, sources))
        .time_build("vers-vecs", || Matrix::new(&counts))
        .run();
    suite
        .case("A position of a `Sequence`", sources, positions.len())
        .time("ours", || positions.iter().map(ours).sum::<usize>())
        .time("vers-vecs", || positions.iter().map(theirs).sum::<usize>())
        .run();
}

fn from_distinct_counts(suite: &mut Suite, sources: usize) {
    let rng = &mut Rng::with_seed(2);
    let mut counts: Vec<u64> = (0..sources as u64).collect();
    rng.shuffle(&mut counts);
    let schedule = Schedule::from_counts(counts.iter().copied()).unwrap();
    let matrix = Matrix::new(&counts);

    let positions = matrix.uniform_positions(rng);
    let theirs = || -> Vec<usize> {
        positions
            .iter()
            .map(|&position| matrix.get(position))
            .collect()
    };
    let our_picks = schedule.get_many(&positions).unwrap();
    let our_sources = our_picks.into_iter().map(|pick| pick.unwrap().source);
    assert!(our_sources.eq(theirs()));

    suite
        .case(
            "A position, from counts that all differ",
            sources,
            positions.len(),
        )
        .time("ours", || get_each(&schedule, &positions))
        .time("ours, in a batch", || schedule.get_many(&positions))
        .time("vers-vecs", theirs)
        .run();
}

/// The peer for stepping: Sainte-Laguë, with a heap of quotients that are floats.
struct FloatHeap {
    /// The bits of each source's quotient, and its index. Positive floats order as their bits do.
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    quotients: Vec<Quotient>,
}

/// A source's priority: the least goes next.
struct Quotient {
    divisor: f64,
    weight: f64,
}

impl Quotient {
    fn to_bits(&self) -> u64 {
        (self.divisor / self.weight).to_bits()
    }
}

impl FloatHeap {
    fn new(weights: &[u64]) -> Self {
        let quotients: Vec<Quotient> = weights
            .iter()
            .map(|&weight| Quotient {
                divisor: 0.5,
                weight: weight as f64,
            })
            .collect();
        let heap = quotients
            .iter()
            .enumerate()
            .map(|(source, quotient)| Reverse((quotient.to_bits(), source)))
            .collect();
        Self { heap, quotients }
    }
}

impl Iterator for FloatHeap {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        // The heap sifts the top entry down when `top` is dropped.
        let mut top = self.heap.peek_mut()?;
        let Reverse((bits, source)) = &mut *top;
        let quotient = &mut self.quotients[*source];
        quotient.divisor += 1.0;
        *bits = quotient.to_bits();
        Some(*source)
    }
}

fn weighted_steps(suite: &mut Suite, sources: usize) {
    let weights = weights(sources);
    let schedule = Schedule::from_weights(weights.clone()).unwrap();
    let mut ours = schedule.picks(0).map(|pick| pick.source);
    let mut theirs = FloatHeap::new(&weights);
    for _ in 0..OPERATIONS {
        assert_eq!(ours.next(), theirs.next());
    }

    suite
        .case("A step of a weighted schedule", sources, OPERATIONS)
        .time("ours", || sum_of_steps(&mut ours))
        .time("heap of floats", || sum_of_steps(&mut theirs))
        .run();
}

/// Returns a schedule in which every source has a starting count, and half have caps.
fn with_counts_and_caps(rng: &mut Rng, weights: &[u64]) -> Schedule {
    let mut sources = Vec::with_capacity(weights.len());
    for &weight in weights {
        let mut source = Source::new(weight).with_count(rng.u64(..1 << 40));
        if rng.bool() {
            source = source.with_cap(rng.u64(..1 << 44));
        }
        sources.push(source);
    }
    Schedule::new(sources, Method::HuntingtonHill).unwrap()
}

fn weighted_seeks(suite: &mut Suite, sources: usize) {
    let rng = &mut Rng::with_seed(4);
    let weights = weights(sources);
    let plain = Schedule::from_weights(weights.clone()).unwrap();
    let capped = with_counts_and_caps(rng, &weights);
    // Positions of many magnitudes fall before, among and after the caps.
    let positions: Vec<u64> = (0..100)
        .map(|_| rng.u64(..1 << 63) >> rng.u32(..20))
        .collect();

    suite
        .case("A seek in a weighted schedule", sources, positions.len())
        .time("ours", || get_each(&plain, &positions))
        .time("ours, with counts and caps", || {
            get_each(&capped, &positions)
        })
        .run();
}

/// The peer for seeking in a blend. It splits off one source after another, as Google's grain does,
/// and returns the turn that is taken at `position`.
fn turn_by_splitting_off(weights: &[u64], mut total_weight: u64, mut position: u64) -> u64 {
    for &weight in weights {
        let turns_before = position * weight / total_weight;
        let turns_after = (position + 1) * weight / total_weight;
        if turns_after > turns_before {
            return turns_before;
        }
        // The other sources share the picks that this one leaves.
        position -= turns_before;
        total_weight -= weight;
    }
    unreachable!("the last source takes all that is left")
}

/// Returns the turn that is taken at `position`.
fn turn_by_seeking(blend: &Blend, position: u64) -> u64 {
    blend.get(position).unwrap().unwrap().turn
}

fn blend_seeks(suite: &mut Suite, sources: usize) {
    let rng = &mut Rng::with_seed(5);
    let weights = weights(sources);
    let total_weight = weights.iter().sum();
    let blend = Blend::from_weights(weights.clone()).unwrap();

    // Up to here the peer's products fit in 64 bits.
    let positions: Vec<u64> = (0..10_000).map(|_| rng.u64(..1 << 40)).collect();
    let ours = |&position: &u64| turn_by_seeking(&blend, position);
    let theirs = |&position: &u64| turn_by_splitting_off(&weights, total_weight, position);

    suite
        .case("A seek in a blend", sources, positions.len())
        .time("ours", || positions.iter().map(ours).sum::<u64>())
        .time("splitting off", || {
            positions.iter().map(theirs).sum::<u64>()
        })
        .run();
}

fn blend_steps(suite: &mut Suite, sources: usize) {
    let weights = weights(sources);
    let blend = Blend::from_weights(weights.clone()).unwrap();
    let mut ours = blend.picks(0).unwrap().map(|pick| pick.source);
    let mut theirs = FloatHeap::new(&weights);

    suite
        .case("A step of a blend", sources, OPERATIONS)
        .time("ours", || sum_of_steps(&mut ours))
        .time("ours, by seeks", || {
            let positions = 0..OPERATIONS as u64;
            positions
                .map(|position| turn_by_seeking(&blend, position))
                .sum::<u64>()
        })
        .time("heap of floats", || sum_of_steps(&mut theirs))
        .run();
}
