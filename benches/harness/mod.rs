//! Times us and our peers in alternation, so that the machine's drift cancels in each ratio.
//!
//! A [`Suite`] is a list of [`Case`]s. A case is one piece of work, and each of its *entrants* does
//! that work once in each *round*:
//!
//! ```text
//! suite.case("Train", words, 1).time("ours", train).time("markov", feed).run();
//! ```

#![allow(dead_code, reason = "no benchmark needs all of it")]

mod chart;
pub(crate) mod data;
mod figures;
pub(crate) mod memory;
mod outcome;
mod report;

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use memory::Memory;
#[allow(unused_imports, reason = "not every benchmark needs it")]
pub(crate) use outcome::quantile;
use outcome::{Outcome, Sizes, Timing};
use rayon::{ThreadPool, ThreadPoolBuilder};

const MOST_ROUNDS: usize = 15;
const FEWEST_ROUNDS: usize = 3;
/// Once a case has had its fewest rounds, no further one begins after this long.
const PATIENCE: Duration = Duration::from_secs(4);

/// Whether to run each benchmark once on a tiny input, as `cargo test --benches` does.
pub(crate) fn is_smoke_test() -> bool {
    !has_flag("--bench") || has_flag("--test")
}

fn has_flag(flag: &str) -> bool {
    std::env::args().any(|argument| argument == flag)
}

/// The cases of one benchmark program.
pub(crate) struct Suite {
    name: &'static str,
    /// Only work whose name has this in it is timed.
    filter: Option<String>,
    outcomes: Vec<Outcome>,
    sizes: Vec<Sizes>,
}

impl Suite {
    /// The program's first argument that is no flag chooses the cases.
    pub(crate) fn new(name: &'static str) -> Self {
        let mut arguments = std::env::args().skip(1);
        Self {
            name,
            filter: arguments.find(|argument| !argument.starts_with('-')),
            outcomes: Vec::new(),
            sizes: Vec::new(),
        }
    }

    /// Begins a case. `size` is that of its input, and is only shown.
    ///
    /// Doing the work once is so many `operations`, and the time of one is reported. They should be
    /// enough to leave the cache.
    pub(crate) fn case(
        &mut self,
        work: impl Into<String>,
        size: usize,
        operations: usize,
    ) -> Case<'_> {
        Case {
            suite: self,
            work: work.into(),
            size,
            operations,
            is_growth: false,
            entrants: Vec::new(),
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
        case.is_growth = true;
        case.time("ours", run).run();
    }

    /// Notes the bytes of a file, or a peak of memory, beside a peer's. Either may be unknown.
    pub(crate) fn sizes(&mut self, what: &str, ours: Option<u64>, peer: &str, theirs: Option<u64>) {
        self.sizes.push(Sizes {
            what: what.to_owned(),
            ours,
            peer: peer.to_owned(),
            theirs,
        });
    }

    /// Reports the cases that were run.
    pub(crate) fn finish(self) {
        report::write(self.name, &self.outcomes, &self.sizes);
    }
}

/// One piece of work. Its first entrant is the one that the others are compared with.
#[must_use = "nothing is timed until it is run"]
pub(crate) struct Case<'a> {
    suite: &'a mut Suite,
    work: String,
    size: usize,
    operations: usize,
    is_growth: bool,
    entrants: Vec<Entrant<'a>>,
}

/// One way to do the work of a case, and its times so far.
struct Entrant<'a> {
    /// Does the work once, and returns the seconds that count.
    run: Box<dyn FnMut() -> f64 + 'a>,
    timing: Timing,
}

impl Entrant<'_> {
    fn take_turn(&mut self, operations: usize) {
        let seconds = (self.run)();
        self.timing.seconds.push(seconds / operations as f64);
    }
}

impl<'a> Case<'a> {
    /// Enters `run`, which times itself and returns the seconds.
    pub(crate) fn measure(self, who: &str, run: impl FnMut() -> f64 + 'a) -> Self {
        self.enter(who, None, run)
    }

    /// Enters `run`. Dropping what it returns is not timed.
    pub(crate) fn time<R>(self, who: &str, mut run: impl FnMut() -> R + 'a) -> Self {
        self.enter(who, None, move || seconds(&mut run))
    }

    /// As [`Self::time`], but also measures the memory that `build` needs and that its result holds.
    /// That takes a call of its own, which is not timed.
    pub(crate) fn time_build<R>(self, who: &str, mut build: impl FnMut() -> R + 'a) -> Self {
        let memory = if self.is_wanted() {
            memory::measure(&mut build)
        } else {
            None
        };
        self.enter(who, memory, move || seconds(&mut build))
    }

    /// Times the entrants, and adds the outcome to the suite.
    pub(crate) fn run(mut self) {
        if !self.is_wanted() {
            return;
        }
        eprintln!("{}, {}", self.work, self.size);

        let rounds = if is_smoke_test() { 1 } else { MOST_ROUNDS };
        let start = Instant::now();
        for round in 0..rounds {
            if round >= FEWEST_ROUNDS && start.elapsed() > PATIENCE {
                break;
            }
            // The order never changes, so that nobody has two turns in a row, and a warm cache by that.
            for entrant in &mut self.entrants {
                entrant.take_turn(self.operations);
            }
        }

        let timings = self.entrants.into_iter().map(|entrant| entrant.timing);
        self.suite.outcomes.push(Outcome {
            work: self.work,
            size: self.size,
            is_growth: self.is_growth,
            timings: timings.collect(),
        });
    }

    fn enter(mut self, who: &str, memory: Option<Memory>, run: impl FnMut() -> f64 + 'a) -> Self {
        let timing = Timing {
            who: who.into(),
            seconds: Vec::new(),
            memory,
        };
        let run = Box::new(run);
        self.entrants.push(Entrant { run, timing });
        self
    }

    fn is_wanted(&self) -> bool {
        match &self.suite.filter {
            Some(filter) => self.work.contains(filter),
            None => true,
        }
    }
}

/// How long `run` takes, without dropping what it returns.
pub(crate) fn seconds<R>(run: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let _kept = black_box(run());
    start.elapsed().as_secs_f64()
}

/// Runs `work` with `kgram-model` held to one thread. That library uses the pool that it is called
/// in.
pub(crate) fn on_one_thread<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    static POOL: LazyLock<ThreadPool> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    POOL.install(work)
}

/// The size of a file, if it exists.
pub(crate) fn file_size(path: &str) -> Option<u64> {
    Some(std::fs::metadata(path).ok()?.len())
}
