//! Times us and our peers with criterion, and sums the results up as ratios.

#![allow(dead_code, reason = "no benchmark needs all of it")]

pub(crate) mod data;
mod heap;
mod report;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use heap::Heap;

const SAMPLES: usize = 10;

/// Whether to run each benchmark once on a tiny input, as `cargo test --benches` does.
pub(crate) fn is_smoke_test() -> bool {
    !std::env::args().any(|flag| flag == "--bench") || std::env::args().any(|flag| flag == "--test")
}

pub(crate) struct Suite {
    name: &'static str,
    criterion: Criterion,
    cases: Vec<Case>,
}

/// One piece of work at one size. The first to do it is the one that the others are compared with.
struct Case {
    work: String,
    size: String,
    /// How many operations one run is.
    operations: usize,
    results: Vec<Timing>,
}

struct Timing {
    who: String,
    /// For one operation.
    seconds: f64,
    heap: Option<Heap>,
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Suite {
    pub(crate) fn new(name: &'static str) -> Self {
        let criterion = Criterion::default().sample_size(SAMPLES).nresamples(2000);
        let criterion = criterion
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(500));
        Self { name, criterion: criterion.configure_from_args(), cases: Vec::new() }
    }

    /// Begins a comparison.
    pub(crate) fn case(
        &mut self,
        work: impl Into<String>,
        size: impl ToString,
        operations: usize,
    ) -> &mut Self {
        self.cases.push(Case {
            work: work.into(),
            size: size.to_string(),
            operations,
            results: Vec::new(),
        });
        self
    }

    /// Times `run`, but not the dropping of what it returns.
    pub(crate) fn time<R>(&mut self, who: &str, mut run: impl FnMut() -> R) -> &mut Self {
        let (case, mut samples) = (self.cases.last().expect("a case was begun"), Vec::new());
        let mut group =
            self.criterion.benchmark_group(format!("{}/{}/{}", self.name, case.work, case.size));
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(case.operations as u64));
        group.bench_function(who, |bencher| {
            bencher.iter_custom(|runs| {
                let total: Duration = (0..runs).map(|_| timed(&mut run).1).sum();
                samples.push(total.as_secs_f64() / runs as f64);
                total
            });
        });
        group.finish();
        // The earlier samples are the warm-up.
        match median(samples.split_off(samples.len().saturating_sub(SAMPLES))) {
            Some(seconds) => self.record(who, seconds),
            None => self,
        }
    }

    /// Times `build`, and measures the heap that it needs and that its result holds.
    pub(crate) fn time_build<R>(&mut self, who: &str, mut build: impl FnMut() -> R) -> &mut Self {
        self.time(who, &mut build);
        let results = &mut self.cases.last_mut().expect("a case was begun").results;
        if let Some(timing) = results.last_mut().filter(|timing| timing.who == who) {
            timing.heap = Some(heap::measure(build));
        }
        self
    }

    /// Notes the time of a run that was measured otherwise.
    pub(crate) fn record(&mut self, who: &str, seconds: f64) -> &mut Self {
        let case = self.cases.last_mut().expect("a case was begun");
        case.results.push(Timing {
            who: who.into(),
            seconds: seconds / case.operations as f64,
            heap: None,
        });
        self
    }

    /// The time of the latest run by `who`.
    pub(crate) fn latest(&self, who: &str) -> Option<f64> {
        let mut timings = self
            .cases
            .iter()
            .flat_map(|case| case.results.iter().map(move |timing| (case, timing)));
        timings
            .rfind(|(_, timing)| timing.who == who)
            .map(|(case, timing)| timing.seconds * case.operations as f64)
    }

    pub(crate) fn finish(mut self, data: &str) {
        self.cases.retain(|case| !case.results.is_empty());
        report::write(self.name, data, &self.cases);
    }
}

pub(crate) fn timed<R>(run: impl FnOnce() -> R) -> (R, Duration) {
    let start = Instant::now();
    (black_box(run()), start.elapsed())
}
