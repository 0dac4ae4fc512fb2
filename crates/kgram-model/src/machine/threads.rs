//! Who does a piece of work: the caller's thread, or rayon's under the feature `parallel`.
//!
//! This is the only module that knows of rayon. Every method gives the same result either way.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::memory::{self, Purpose, Shortage};

/// The least number of items that is worth a thread. An item is a few nanoseconds of work.
const GRAIN: usize = 1 << 14;

/// Work is cut into about this many parts, so that a thread which falls behind holds up little.
const PARTS: usize = 64;
const SMALLEST_PART: usize = 256;

/// What Rust gives each new thread.
#[cfg(feature = "parallel")]
const STACK_BYTES: usize = 2 << 20;

/// The threads that a piece of work may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Threads {
    /// Only the thread that calls.
    Caller,
    /// The rayon pool that the caller is in, or else the global one.
    #[cfg(feature = "parallel")]
    Pool,
}

/// The id of the process in which rayon's global pool is running, if it could be started. It is empty
/// until we have tried.
#[cfg(feature = "parallel")]
static OWNER_OF_GLOBAL_POOL: std::sync::OnceLock<Option<u32>> = std::sync::OnceLock::new();

/// A child that was forked has a copy of the pool and none of its threads, so work would wait there
/// for ever.
#[cfg(feature = "parallel")]
fn has_global_pool() -> bool {
    matches!(OWNER_OF_GLOBAL_POOL.get(), Some(&Some(owner)) if owner == std::process::id())
}

#[cfg(feature = "parallel")]
fn is_worth_threads(items: usize) -> bool {
    items > 2 * GRAIN
}

#[cfg(feature = "parallel")]
fn is_inside_a_pool() -> bool {
    rayon::current_thread_index().is_some()
}

/// Returns whether the global pool is running afterwards.
///
/// Rayon would start it by itself, but then it panics where no thread can be started.
#[cfg(feature = "parallel")]
fn start_global_pool() -> bool {
    match rayon::ThreadPoolBuilder::new().build_global() {
        Ok(()) => true,
        // A failure to start threads has an I/O error as its source. An error without a source
        // says that the program had started the pool before.
        Err(error) => std::error::Error::source(&error).is_none(),
    }
}

impl Threads {
    /// The threads that so many items are worth. Starts the global pool if that is needed.
    pub(crate) fn all(items: usize) -> Self {
        #[cfg(feature = "parallel")]
        if is_worth_threads(items) && !is_inside_a_pool() {
            OWNER_OF_GLOBAL_POOL.get_or_init(|| start_global_pool().then(std::process::id));
        }
        Self::running(items)
    }

    /// As [`Self::all`], but only with threads that are running already.
    #[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
    pub(crate) fn running(items: usize) -> Self {
        #[cfg(feature = "parallel")]
        if is_worth_threads(items) {
            let has_pool = is_inside_a_pool() || has_global_pool();
            if has_pool && rayon::current_num_threads() > 1 {
                return Self::Pool;
            }
        }
        Self::Caller
    }

    /// Does two things, side by side if it may.
    pub(crate) fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self {
            Self::Caller => (first(), second()),
            #[cfg(feature = "parallel")]
            Self::Pool => rayon::join(first, second),
        }
    }

    /// As [`Self::join`], but the second stays on the caller's thread, and so need not be `Send`.
    pub(crate) fn beside<A: Send, B>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B,
    ) -> (A, B) {
        match self {
            Self::Caller => (first(), second()),
            #[cfg(feature = "parallel")]
            Self::Pool => {
                let mut of_first = None;
                let of_second = rayon::in_place_scope(|scope| {
                    scope.spawn(|_| of_first = Some(first()));
                    second()
                });
                (of_first.expect("the scope waits for it"), of_second)
            }
        }
    }

    /// The `len` values that `make` gives for their indexes.
    pub(crate) fn collect<T: Send>(
        self,
        len: usize,
        purpose: Purpose,
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, Shortage> {
        let mut values = memory::with_capacity(len, purpose)?;
        match self {
            Self::Caller => values.extend((0..len).map(make)),
            #[cfg(feature = "parallel")]
            Self::Pool => values.par_extend((0..len).into_par_iter().map(&make)),
        }
        Ok(values)
    }

    /// Does each of a few large tasks, in any order.
    pub(crate) fn for_each<T: Send>(self, tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        match self {
            Self::Caller => {
                for task in tasks {
                    work(task);
                }
            }
            #[cfg(feature = "parallel")]
            Self::Pool => {
                // The tasks may differ much in size, so a thread takes only one at a time.
                let tasks: Vec<T> = tasks.collect();
                tasks.into_par_iter().with_max_len(1).for_each(&work);
            }
        }
    }

    /// Cuts `values` into parts, and calls `work` with the index of each part's first value and
    /// the part.
    pub(crate) fn for_each_part<T: Send>(
        self,
        values: &mut [T],
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let part_len = (values.len() / PARTS).clamp(SMALLEST_PART, GRAIN);
        let parts = values.chunks_mut(part_len).enumerate();
        self.for_each(parts, |(number, part)| work(number * part_len, part));
    }

    /// Answers a batch of queries part by part. `answer_part` is given some queries, and as many
    /// copies of `blank` to overwrite with their answers.
    pub(crate) fn answer<Q: Sync, A: Send + Clone>(
        self,
        queries: &[Q],
        blank: A,
        answer_part: impl Fn(&[Q], &mut [A]) + Sync,
    ) -> Vec<A> {
        let mut answers = vec![blank; queries.len()];
        self.for_each_part(&mut answers, |first, part| {
            let queries_of_part = &queries[first..first + part.len()];
            answer_part(queries_of_part, part);
        });
        answers
    }

    /// Returns the bytes of their stacks. Few of those are used, but a limit on memory counts all.
    pub(crate) fn memory(self) -> usize {
        match self {
            Self::Caller => 0,
            #[cfg(feature = "parallel")]
            Self::Pool => rayon::current_num_threads() * STACK_BYTES,
        }
    }

    pub(crate) fn sort<T: Send + Ord>(self, items: &mut [T]) {
        match self {
            Self::Caller => items.sort_unstable(),
            #[cfg(feature = "parallel")]
            Self::Pool => items.par_sort_unstable(),
        }
    }

    /// Sorts. Items with equal keys may come out in any order.
    pub(crate) fn sort_by_key<T: Send, K: Ord>(
        self,
        items: &mut [T],
        key: impl Fn(&T) -> K + Sync,
    ) {
        match self {
            #[cfg(feature = "parallel")]
            Self::Pool if is_worth_threads(items.len()) => items.par_sort_unstable_by_key(key),
            _ => items.sort_unstable_by_key(key),
        }
    }
}
