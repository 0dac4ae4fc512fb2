use std::fmt;
use std::iter::FusedIterator;
use std::ops::Deref;

use crate::highlight::highlight;
use crate::matching::{Hit, Search};
use crate::store::Store;
use crate::{Completion, Highlight, Query};

/// What a [`Query`] matches, best first, and none twice.
///
/// `nth`, `skip` and `count` seek. They scan instead with several typed words, with
/// [`distinct`](Query::distinct), or with typos where entries have aliases or words.
#[must_use = "iterators are lazy"]
pub struct Matches<'a, 'q, T = ()> {
    store: &'a Store<T>,
    query: Query<'q>,
    search: Search<'a>,
}

impl<'a, 'q, T> Matches<'a, 'q, T> {
    pub(crate) fn new(store: &'a Store<T>, query: Query<'q>) -> Self {
        Self {
            store,
            query,
            search: Search::new(
                store.dictionary().key_rules(),
                store.dictionary().parts(),
                &query,
            ),
        }
    }
}

impl<'a, 'q, T> Iterator for Matches<'a, 'q, T> {
    type Item = Match<'a, 'q, T>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let hit: Hit = self.search.nth(skipped).ok()?;
        Some(Match {
            completion: Completion::new(self.store, hit),
            query: self.query,
        })
    }

    fn count(mut self) -> usize {
        self.search
            .nth(usize::MAX)
            .map_or_else(|lacking| usize::MAX - lacking, |_| usize::MAX)
    }
}

impl<T> FusedIterator for Matches<'_, '_, T> {}

impl<T> Clone for Matches<'_, '_, T> {
    fn clone(&self) -> Self {
        Self {
            search: self.search.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Matches<'_, '_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches")
            .field("query", &self.query)
            .finish_non_exhaustive()
    }
}

/// A [`Completion`] that knows how it matched.
pub struct Match<'a, 'q, T = ()> {
    completion: Completion<'a, T>,
    query: Query<'q>,
}

impl<'a, T> Match<'a, '_, T> {
    /// Returns which key matched, and which bytes of it.
    ///
    /// It folds the entry's keys again, so ask only for what you show.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let ranker = Ranker::builder().fold().build([Entry::new("Munich").with_alias("München")])?;
    /// let highlight = ranker.search("munc").next().expect("a match").highlight();
    /// assert_eq!(&highlight.key[highlight.ranges[0].clone()], "Münc");
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn highlight(&self) -> Highlight<'a> {
        highlight(
            self.completion.key_rules(),
            self.completion.record(),
            &self.query,
            self.edits() as u8,
        )
    }
}

impl<'a, T> Deref for Match<'a, '_, T> {
    type Target = Completion<'a, T>;

    fn deref(&self) -> &Completion<'a, T> {
        &self.completion
    }
}

impl<T> Clone for Match<'_, '_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Match<'_, '_, T> {}

impl<T> fmt::Debug for Match<'_, '_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.completion.fmt(f)
    }
}
