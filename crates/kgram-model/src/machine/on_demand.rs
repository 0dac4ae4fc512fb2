use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An index that is built once the lookups made without it have cost about as much.
#[derive(Debug)]
pub(crate) struct OnDemand<T> {
    index: OnceLock<T>,
    lookups: AtomicUsize,
}

/// About how many items can be indexed in the time of one binary search.
const ITEMS_PER_LOOKUP: usize = 32;

impl<T> OnDemand<T> {
    pub(crate) fn new(index: Option<T>) -> Self {
        Self {
            index: index.map_or_else(OnceLock::new, OnceLock::from),
            lookups: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub(crate) fn built(&self) -> Option<&T> {
        self.index.get()
    }

    #[inline]
    pub(crate) fn get(&self, items: usize, build: impl FnOnce() -> T) -> Option<&T> {
        self.index.get().or_else(|| {
            let is_due = self.lookups.fetch_add(1, Relaxed) > items / ITEMS_PER_LOOKUP;
            is_due.then(|| self.index.get_or_init(build))
        })
    }
}

impl<T: Clone> Clone for OnDemand<T> {
    fn clone(&self) -> Self {
        Self::new(self.index.get().cloned())
    }
}
