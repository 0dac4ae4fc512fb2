//! Who does a piece of work: the caller's thread, or rayon's under the feature `parallel`.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// The least number of items that is worth a thread.
const GRAIN: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Threads {
    Caller,
    #[cfg(feature = "parallel")]
    Pool,
}

/// Whether the global pool could be started, once that was tried.
#[cfg(feature = "parallel")]
static GLOBAL_POOL: std::sync::OnceLock<bool> = std::sync::OnceLock::new();

impl Threads {
    /// As many as so many items are worth. Starts the global pool, if it can be.
    pub(crate) fn all(items: usize) -> Self {
        #[cfg(feature = "parallel")]
        if items > 2 * GRAIN && rayon::current_thread_index().is_none() {
            // Left to itself, rayon panics where no thread can be started. The error of a pool
            // that is already running has no source.
            GLOBAL_POOL.get_or_init(|| {
                let failure = rayon::ThreadPoolBuilder::new().build_global().err();
                failure.is_none_or(|error| std::error::Error::source(&error).is_none())
            });
        }
        Self::running(items)
    }

    /// As [`Self::all`], but starts nothing.
    #[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
    pub(crate) fn running(items: usize) -> Self {
        #[cfg(feature = "parallel")]
        if items > 2 * GRAIN
            && (rayon::current_thread_index().is_some() || GLOBAL_POOL.get() == Some(&true))
            && rayon::current_num_threads() > 1
        {
            return Self::Pool;
        }
        Self::Caller
    }

    pub(crate) fn join<A: Send, B: Send>(
        self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self {
            Self::Caller => (a(), b()),
            #[cfg(feature = "parallel")]
            Self::Pool => rayon::join(a, b),
        }
    }

    /// The `len` values that `make` gives for their indexes.
    pub(crate) fn collect<T: Send>(self, len: usize, make: impl Fn(usize) -> T + Sync) -> Vec<T> {
        match self {
            Self::Caller => (0..len).map(make).collect(),
            #[cfg(feature = "parallel")]
            Self::Pool => (0..len).into_par_iter().map(&make).collect(),
        }
    }

    pub(crate) fn for_each<T: Send>(self, tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        match self {
            Self::Caller => tasks.for_each(work),
            #[cfg(feature = "parallel")]
            Self::Pool => Vec::from_iter(tasks)
                .into_par_iter()
                .with_max_len(1)
                .for_each(&work),
        }
    }

    /// Calls `work` on parts of `values`, with the index of their first.
    pub(crate) fn for_each_part<T: Send>(
        self,
        values: &mut [T],
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let len = (values.len() / 64).clamp(256, GRAIN);
        self.for_each(values.chunks_mut(len).enumerate(), |(at, part)| {
            work(at * len, part)
        });
    }

    /// Has `answer` fill in the answers to each part of a batch.
    pub(crate) fn answer<Q: Sync, A: Send + Clone>(
        self,
        queries: &[Q],
        blank: A,
        answer: impl Fn(&[Q], &mut [A]) + Sync,
    ) -> Vec<A> {
        let mut answers = vec![blank; queries.len()];
        self.for_each_part(&mut answers, |first, part| {
            answer(&queries[first..][..part.len()], part)
        });
        answers
    }

    pub(crate) fn sort_by_key<T: Send, K: Ord>(
        self,
        items: &mut [T],
        key: impl Fn(&T) -> K + Sync,
    ) {
        match self {
            #[cfg(feature = "parallel")]
            Self::Pool if items.len() > 2 * GRAIN => items.par_sort_unstable_by_key(key),
            _ => items.sort_unstable_by_key(key),
        }
    }
}
