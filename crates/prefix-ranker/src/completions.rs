//! The iterator over the completions of one prefix.

use std::fmt;
use std::iter::FusedIterator;

use crate::Completion;
use crate::matching::Merge;
use crate::store::Store;

/// Completions in rank order. `nth` and `skip` seek, and `len` is exact.
#[must_use = "iterators are lazy"]
pub struct Completions<'a, T = ()> {
    store: &'a Store<T>,
    merge: Merge,
}

impl<'a, T> Completions<'a, T> {
    #[inline]
    pub(crate) fn new(store: &'a Store<T>, prefix: &str) -> Self {
        let dictionary = store.dictionary();
        let folded = dictionary.key_rules().fold(prefix);
        let merge = Merge::of_prefix(dictionary.parts(), folded.as_bytes());
        Self { store, merge }
    }
}

impl<'a, T> Iterator for Completions<'a, T> {
    type Item = Completion<'a, T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let place = self.merge.next(self.store.dictionary().parts())?;
        Some(Completion::new(self.store, place))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let place = self.merge.nth(self.store.dictionary().parts(), skipped)?;
        Some(Completion::new(self.store, place))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.merge.len();
        (left, Some(left))
    }

    fn count(self) -> usize {
        self.len()
    }

    fn last(mut self) -> Option<Self::Item> {
        let all_but_one = self.len().checked_sub(1)?;
        self.nth(all_but_one)
    }
}

impl<T> ExactSizeIterator for Completions<'_, T> {}

impl<T> FusedIterator for Completions<'_, T> {}

impl<T> Clone for Completions<'_, T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store,
            merge: self.merge.clone(),
        }
    }
}

impl<T> fmt::Debug for Completions<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completions")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
