//! An index that is built on first use, perhaps on several threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::threads::Threads;

/// An index that is built when it is first needed.
///
/// A plain [`OnceLock`] could deadlock here. If its holder handed work to the pool while all of the
/// pool's threads were waiting for that same lock, nobody would be left to do the work. So an index
/// is built either under the lock on one thread, or on the pool with no lock held.
#[derive(Debug)]
pub(crate) struct Lazy<T> {
    index: OnceLock<T>,
    /// Whether someone has begun to build it on the pool.
    is_claimed: AtomicBool,
}

impl<T> Lazy<T> {
    pub(crate) fn new() -> Self {
        Self {
            index: OnceLock::new(),
            is_claimed: AtomicBool::new(false),
        }
    }

    /// An index that is built already.
    pub(crate) fn ready(index: T) -> Self {
        Self {
            index: OnceLock::from(index),
            is_claimed: AtomicBool::new(false),
        }
    }

    /// The index, if it has been built.
    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        self.index.get()
    }

    /// The index. If it has to be built, `build` is told which threads it may use.
    #[inline]
    pub(crate) fn get_or_build(&self, threads: Threads, build: impl FnOnce(Threads) -> T) -> &T {
        match self.get() {
            Some(index) => index,
            None => self.build(threads, build),
        }
    }

    #[cold]
    fn build(&self, threads: Threads, build: impl FnOnce(Threads) -> T) -> &T {
        if threads != Threads::Caller && self.claim_the_pool() {
            let index = build(threads);
            return self.index.get_or_init(|| index);
        }
        // Someone else may be building it on the pool just now. Both get the same result, and
        // whichever finishes first is kept.
        self.index.get_or_init(|| build(Threads::Caller))
    }

    /// Succeeds only for the first caller, so that many callers do not each build a copy.
    fn claim_the_pool(&self) -> bool {
        let was_claimed = self.is_claimed.swap(true, Relaxed);
        !was_claimed
    }
}
