use std::fmt;
use std::iter::FusedIterator;

use crate::matching::{Found, Hit, Merge, Pattern, find_spans, has_several_keys};
use crate::store::Store;
use crate::{Completion, Typos};

/// Completions in rank order. `nth` and `skip` seek, and `len` is exact.
#[must_use = "iterators are lazy"]
pub struct Completions<'a, T = ()> {
    store: &'a Store<T>,
    merge: Merge,
    /// In place of the merge, where its spans would repeat entries. The best is last.
    listed: Vec<Hit>,
}

impl<'a, T> Completions<'a, T> {
    #[inline]
    pub(crate) fn of_prefix(store: &'a Store<T>, prefix: &str) -> Self {
        let dictionary = store.dictionary();
        let merge = Merge::of_prefix(
            dictionary.parts(),
            dictionary.key_rules().fold(prefix).as_bytes(),
        );
        Self {
            store,
            merge,
            listed: Vec::new(),
        }
    }

    pub(crate) fn with_typos(store: &'a Store<T>, typed: &str, typos: Typos) -> Self {
        let (key_rules, parts) = (store.dictionary().key_rules(), store.dictionary().parts());
        let folded = key_rules.fold(typed);
        let (pattern, allowed, mut merge) = (
            Pattern::new(&folded),
            typos.allowed(&folded),
            Merge::default(),
        );
        if allowed == 0 {
            return Self::of_prefix(store, typed);
        }
        for (from, part) in parts.iter().zip(0..) {
            find_spans(
                from.segment(),
                &[],
                &pattern,
                allowed,
                false,
                |span, found| {
                    let (Found::Prefix(edits) | Found::Whole(edits, _)) = found;
                    merge.push(parts, part, span, edits);
                },
            );
        }
        let mut listed = Vec::new();
        if has_several_keys(key_rules, parts) {
            listed.extend(std::mem::take(&mut merge).into_hits(parts));
            listed.sort_unstable_by_key(|hit| (hit.place, hit.edits));
            listed.dedup_by_key(|hit| hit.place);
            listed.sort_unstable_by(|a, b| b.compare_in_full(*a, parts));
        }
        Self {
            store,
            merge,
            listed,
        }
    }
}

impl<'a, T> Iterator for Completions<'a, T> {
    type Item = Completion<'a, T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let hit = self
            .merge
            .next(self.store.dictionary().parts())
            .or_else(|| self.listed.pop())?;
        Some(Completion::new(self.store, hit))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.listed
            .truncate(self.listed.len().saturating_sub(skipped));
        let hit = self
            .merge
            .nth(self.store.dictionary().parts(), skipped)
            .or_else(|| self.listed.pop())?;
        Some(Completion::new(self.store, hit))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.merge.len() + self.listed.len();
        (left, Some(left))
    }

    fn count(self) -> usize {
        self.len()
    }

    fn last(mut self) -> Option<Self::Item> {
        self.nth(self.len().checked_sub(1)?)
    }
}

impl<T> ExactSizeIterator for Completions<'_, T> {}

impl<T> FusedIterator for Completions<'_, T> {}

impl<T> Clone for Completions<'_, T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store,
            merge: self.merge.clone(),
            listed: self.listed.clone(),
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
