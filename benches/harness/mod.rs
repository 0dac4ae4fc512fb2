//! Times us and our peers in alternation, so that the machine's drift cancels in each ratio.

#![allow(dead_code, reason = "no benchmark needs all of it")]

pub(crate) mod data;
mod heap;
mod report;

use std::hint::black_box;
use std::time::{Duration, Instant};

use report::{Outcome, Timing};

const MOST_ROUNDS: usize = 15;
const FEWEST_ROUNDS: usize = 3;
/// No further round of a case begins after this long.
const PATIENCE: Duration = Duration::from_secs(4);

/// Whether to run each benchmark once on a tiny input, as `cargo test --benches` does.
pub(crate) fn is_smoke_test() -> bool {
    !std::env::args().any(|flag| flag == "--bench") || std::env::args().any(|flag| flag == "--test")
}

pub(crate) struct Suite {
    name: &'static str,
    /// Only work whose name has this in it is timed.
    filter: Option<String>,
    outcomes: Vec<Outcome>,
}

/// One piece of work. The first to do it is the one that the others are compared with.
#[must_use = "nothing is timed until it is run"]
pub(crate) struct Case<'a> {
    suite: &'a mut Suite,
    outcome: Outcome,
    operations: usize,
    /// Each does the work once, and returns the seconds that count.
    runs: Vec<Box<dyn FnMut() -> f64 + 'a>>,
}

impl Suite {
    pub(crate) fn new(name: &'static str) -> Self {
        let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
        Self {
            name,
            filter,
            outcomes: Vec::new(),
        }
    }

    /// One run of it is so many `operations`, which should be enough to leave the cache.
    pub(crate) fn case(
        &mut self,
        work: impl Into<String>,
        size: usize,
        operations: usize,
    ) -> Case<'_> {
        let outcome = Outcome {
            work: work.into(),
            size,
            is_growth: false,
            timings: Vec::new(),
        };
        Case {
            suite: self,
            outcome,
            operations,
            runs: Vec::new(),
        }
    }

    /// Times our own work at one of several sizes, for the table of how the time grows.
    pub(crate) fn growth<R>(
        &mut self,
        work: &str,
        size: usize,
        operations: usize,
        run: impl FnMut() -> R,
    ) {
        let mut case = self.case(work, size, operations);
        case.outcome.is_growth = true;
        case.time("ours", run).run();
    }

    pub(crate) fn finish(self) {
        report::write(self.name, &self.outcomes);
    }
}

impl<'a> Case<'a> {
    fn is_wanted(&self) -> bool {
        self.suite
            .filter
            .as_ref()
            .is_none_or(|filter| self.outcome.work.contains(filter))
    }

    /// Enters `run`, which times itself.
    pub(crate) fn measure(mut self, who: &str, run: impl FnMut() -> f64 + 'a) -> Self {
        self.outcome.timings.push(Timing {
            who: who.into(),
            seconds: Vec::new(),
            heap: None,
        });
        self.runs.push(Box::new(run));
        self
    }

    /// Enters `run`. Dropping what it returns is not timed.
    pub(crate) fn time<R>(self, who: &str, mut run: impl FnMut() -> R + 'a) -> Self {
        self.measure(who, move || seconds(&mut run))
    }

    /// Enters `build`, and measures the heap that it needs and that its result holds.
    pub(crate) fn time_build<R>(self, who: &str, mut build: impl FnMut() -> R + 'a) -> Self {
        let heap = self.is_wanted().then(|| heap::measure(&mut build));
        let mut this = self.time(who, build);
        this.outcome
            .timings
            .last_mut()
            .expect("it was just entered")
            .heap = heap;
        this
    }

    /// In each round all take their turn, and every other round goes backwards.
    pub(crate) fn run(mut self) {
        if !self.is_wanted() {
            return;
        }
        eprintln!("{}, {}", self.outcome.work, self.outcome.size);
        let (start, mut turns) = (
            Instant::now(),
            Vec::from_iter(self.runs.iter_mut().zip(&mut self.outcome.timings)),
        );
        for round in 0..if is_smoke_test() { 1 } else { MOST_ROUNDS } {
            if round >= FEWEST_ROUNDS && start.elapsed() > PATIENCE {
                break;
            }
            turns
                .iter_mut()
                .for_each(|(run, timing)| timing.seconds.push(run() / self.operations as f64));
            turns.reverse();
        }
        self.suite.outcomes.push(self.outcome);
    }
}

pub(crate) fn seconds<R>(run: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let _kept = black_box(run());
    start.elapsed().as_secs_f64()
}

/// The time that this share of the times stay within.
pub(crate) fn quantile(share: f64, times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort_by(f64::total_cmp);
    times[((times.len() - 1) as f64 * share).round() as usize]
}

/// Runs `work` with `kgram-model` held to one thread.
pub(crate) fn on_one_thread<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    static POOL: std::sync::LazyLock<rayon::ThreadPool> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap()
    });
    POOL.install(work)
}
