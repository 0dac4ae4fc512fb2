use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Threads;

/// An index that is built when it is first needed.
///
/// The pool's threads may all be waiting for its lock, so whoever holds the lock builds alone.
#[derive(Debug)]
pub(crate) struct Lazy<T> {
    index: OnceLock<T>,
    /// Whether someone has begun to build it on the pool, outside the lock.
    is_claimed: AtomicBool,
}

impl<T> Lazy<T> {
    pub(crate) fn new() -> Self {
        Self {
            index: OnceLock::new(),
            is_claimed: AtomicBool::new(false),
        }
    }

    pub(crate) fn ready(index: T) -> Self {
        Self {
            index: index.into(),
            ..Self::new()
        }
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        self.index.get()
    }

    #[inline]
    pub(crate) fn get_or_build(&self, threads: Threads, build: impl FnOnce(Threads) -> T) -> &T {
        self.get().unwrap_or_else(|| self.build(threads, build))
    }

    #[cold]
    fn build(&self, threads: Threads, build: impl FnOnce(Threads) -> T) -> &T {
        if threads == Threads::Caller || self.is_claimed.swap(true, Relaxed) {
            return self.index.get_or_init(|| build(Threads::Caller));
        }
        let index = build(threads);
        self.index.get_or_init(|| index)
    }
}
