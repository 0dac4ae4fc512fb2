//! The iterators over the entries whose keys begin an input.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::FusedIterator;

use smallvec::SmallVec;

use crate::matching::{KeyStart, KeyStarts, Merge};
use crate::store::{Place, Store};
use crate::{Completion, Typos};

/// Each length of an input at which keys end, from the least, with their entries. See
/// [`Ranker::prefixes_of`](crate::Ranker::prefixes_of).
#[must_use = "iterators are lazy"]
pub struct Prefixes<'a, T = ()> {
    store: &'a Store<T>,
    starts: KeyStarts,
    /// How many of the starts have been given.
    given: usize,
}

impl<'a, T> Prefixes<'a, T> {
    pub(crate) fn new(store: &'a Store<T>, input: &str, typos: Typos) -> Self {
        let dictionary = store.dictionary();
        Self {
            store,
            starts: KeyStarts::of(input, typos, dictionary.parts(), dictionary.key_rules()),
            given: 0,
        }
    }

    /// Returns how many bytes of the input decided the answer. If that is not all of it, then no
    /// change to the rest, and nothing more that is typed, can give another.
    pub fn examined_len(&self) -> usize {
        self.starts.examined_len
    }
}

impl<'a, T> Iterator for Prefixes<'a, T> {
    type Item = (usize, PrefixEntries<'a, T>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = &self.starts.found[self.given..];
        let len = rest.first()?.len;
        let of_len = &rest[..rest.partition_point(|start| start.len == len)];
        self.given += of_len.len();

        // An entry comes twice only if two of its keys are near the same start.
        let parts = self.store.dictionary().parts();
        let has_other_keys = |start: &KeyStart| {
            let segment = parts[start.part as usize].segment();
            start.edits > 0 && segment.rows().has_extra()
        };
        let entries = PrefixEntries {
            store: self.store,
            waiting: of_len.iter().rev().copied().collect(),
            merge: Merge::default(),
            edits: 0,
            given: of_len.iter().any(has_other_keys).then(BTreeSet::new),
        };
        Some((len, entries))
    }
}

/// The entries whose keys take one length of an input, best first.
#[must_use = "iterators are lazy"]
pub struct PrefixEntries<'a, T = ()> {
    store: &'a Store<T>,
    /// The keys that take more edits than those in the merge. Those with the fewest are last.
    waiting: SmallVec<[KeyStart; 2]>,
    merge: Merge,
    /// The edits of the keys in the merge.
    edits: u8,
    /// The entries so far. They are kept only if one could come again.
    given: Option<BTreeSet<Place>>,
}

impl<T> PrefixEntries<'_, T> {
    /// Goes on to the keys with the next number of edits. Returns `None` if there are no more.
    fn merge_next_keys(&mut self) -> Option<()> {
        let parts = self.store.dictionary().parts();
        self.edits = self.waiting.last()?.edits;
        self.merge = Merge::default();
        while let Some(&start) = self.waiting.last()
            && start.edits == self.edits
        {
            self.merge.push(parts, start.part, start.span);
            self.waiting.pop();
        }
        Some(())
    }
}

impl<'a, T> Iterator for PrefixEntries<'a, T> {
    type Item = Completion<'a, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some(place) = self.merge.next(self.store.dictionary().parts()) else {
                self.merge_next_keys()?;
                continue;
            };
            let is_new = match &mut self.given {
                Some(given) => given.insert(place),
                None => true,
            };
            if is_new {
                return Some(Completion::new(self.store, place).with_edits(self.edits));
            }
        }
    }
}

impl<T> FusedIterator for Prefixes<'_, T> {}

impl<T> FusedIterator for PrefixEntries<'_, T> {}

// Deriving these would demand the same of the payload, although it is only borrowed.
impl<T> Clone for Prefixes<'_, T> {
    fn clone(&self) -> Self {
        Self {
            starts: self.starts.clone(),
            ..*self
        }
    }
}

impl<T> Clone for PrefixEntries<'_, T> {
    fn clone(&self) -> Self {
        Self {
            waiting: self.waiting.clone(),
            merge: self.merge.clone(),
            given: self.given.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Prefixes<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefixes")
            .field("examined_len", &self.examined_len())
            .finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for PrefixEntries<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrefixEntries").finish_non_exhaustive()
    }
}
