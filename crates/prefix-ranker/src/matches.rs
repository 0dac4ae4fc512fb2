//! The iterator over what a query matches.

use std::fmt;
use std::iter::FusedIterator;

use crate::matching::Search;
use crate::store::Store;
use crate::{Completion, Query};

/// What a [`Query`] matches, best first, and none twice.
///
/// `nth`, `skip` and `count` seek. They scan instead with several typed words, with
/// [`distinct`](Query::distinct), or with typos where entries have aliases or words. Under
/// [`whole_first`](Query::whole_first) they scan the whole keys, and all matches of a word that was
/// typed with punctuation. Whatever is typed, a search takes little more than one scan of the keys.
#[must_use = "iterators are lazy"]
pub struct Matches<'a, 'q, T = ()> {
    store: &'a Store<T>,
    query: Query<'q>,
    search: Search<'a>,
}

impl<'a, 'q, T> Matches<'a, 'q, T> {
    pub(crate) fn new(store: &'a Store<T>, query: Query<'q>) -> Self {
        let dictionary = store.dictionary();
        let search = Search::new(dictionary.key_rules(), dictionary.parts(), &query);
        Self {
            store,
            query,
            search,
        }
    }
}

impl<'a, 'q, T> Iterator for Matches<'a, 'q, T> {
    type Item = Completion<'a, T, Query<'q>>;

    fn next(&mut self) -> Option<Self::Item> {
        let hit = self.search.next()?;
        Some(Completion::of_hit(self.store, hit, self.query))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.search.skip(skipped);
        self.next()
    }

    fn count(mut self) -> usize {
        self.search.skip(usize::MAX)
    }
}

impl<T> FusedIterator for Matches<'_, '_, T> {}

impl<T> Clone for Matches<'_, '_, T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store,
            query: self.query,
            search: self.search.clone(),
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
