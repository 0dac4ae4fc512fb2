//! An index that is built on first use, perhaps on several threads.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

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
    /// It is held while one thread builds the index. The [`OnceLock`] has no way to let that fail.
    building: Mutex<()>,
}

impl<T> Lazy<T> {
    pub(crate) fn new() -> Self {
        Self {
            index: OnceLock::new(),
            is_claimed: AtomicBool::new(false),
            building: Mutex::new(()),
        }
    }

    /// An index that is built already.
    pub(crate) fn ready(index: T) -> Self {
        Self {
            index: OnceLock::from(index),
            is_claimed: AtomicBool::new(false),
            building: Mutex::new(()),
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
        let Ok(index) = self.get_or_try(threads, |threads| Ok::<T, Infallible>(build(threads)));
        index
    }

    /// As [`Self::get_or_build`], where building can fail. The next call then tries again.
    #[inline]
    pub(crate) fn get_or_try<E>(
        &self,
        threads: Threads,
        build: impl FnOnce(Threads) -> Result<T, E>,
    ) -> Result<&T, E> {
        match self.get() {
            Some(index) => Ok(index),
            None => self.build(threads, build),
        }
    }

    #[cold]
    fn build<E>(
        &self,
        threads: Threads,
        build: impl FnOnce(Threads) -> Result<T, E>,
    ) -> Result<&T, E> {
        if threads != Threads::Caller && self.claim_the_pool() {
            let index = build(threads)?;
            return Ok(self.index.get_or_init(|| index));
        }

        let _guard = self.building.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = self.get() {
            return Ok(index);
        }
        // Someone else may be building it on the pool just now. Both get the same result, and
        // whichever finishes first is kept.
        let index = build(Threads::Caller)?;
        Ok(self.index.get_or_init(|| index))
    }

    /// Succeeds only for the first caller, so that many callers do not each build a copy.
    fn claim_the_pool(&self) -> bool {
        let was_claimed = self.is_claimed.swap(true, Relaxed);
        !was_claimed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_not_kept_but_a_success_is() {
        let lazy = Lazy::new();
        let attempt = |outcome| lazy.get_or_try(Threads::Caller, |_| outcome);
        assert_eq!(attempt(Err("no room")), Err("no room"));
        assert_eq!(attempt(Ok(7)), Ok(&7));
        assert_eq!(attempt(Err("no room")), Ok(&7));
    }
}
