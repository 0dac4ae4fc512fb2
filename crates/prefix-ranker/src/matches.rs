//! The iterator over what a query matches.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::iter::FusedIterator;

use crate::matching::Search;
use crate::store::{Place, Store};
use crate::{Asked, Completion, Query};

/// What a [`Query`] matches, best first, and none twice. `S` is the type of the caller's
/// [signal](crate::Ranker::search_with).
///
/// `nth` and `skip` seek in a plain search: one without words, aliases, faded uses, a signal, a pin,
/// or any filter but one tag. Otherwise they read what they pass. `count` ranks nothing, and for one
/// word with no typos and no such filter it takes O(len(word)) time.
#[must_use = "iterators are lazy"]
pub struct Matches<'a, 'q, T = (), S = fn(Completion<'_, T>) -> Option<f64>> {
    store: &'a Store<T>,
    asked: Asked<'q>,
    search: Search<'a>,
    signal: Option<S>,
}

impl<'a, 'q, T, S: FnMut(Completion<'a, T>) -> Option<f64>> Matches<'a, 'q, T, S> {
    pub(crate) fn new(store: &'a Store<T>, query: &Query<'q>, signal: Option<S>) -> Self {
        Self {
            store,
            asked: query.asked,
            search: Search::new(store, query, signal.is_some()),
            signal,
        }
    }

    /// Returns each tag among the matches that are left, with how many have it: most first, and then
    /// by tag. Tags that fold alike are one, which is spelt as the least of them.
    ///
    /// It reads all matches.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Ranker};
    ///
    /// let town = |name, country| Entry::new(name).with_tag(country);
    /// let ranker = Ranker::new([town("Perth", "AU"), town("Paris", "FR"), town("Pau", "FR")])?;
    /// assert_eq!(ranker.search("P").facets(), [("FR", 2), ("AU", 1)]);
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn facets(self) -> Vec<(&'a str, usize)> {
        let key_rules = self.store.dictionary().key_rules();
        let mut by_folded: BTreeMap<Cow<str>, (&str, usize)> = BTreeMap::new();
        let mut tags = Vec::new();
        for found in self {
            tags.extend(found.tags().map(|tag| (key_rules.fold(tag), tag)));
            tags.sort_unstable();
            tags.dedup_by(|(later, _), (kept, _)| later == kept);
            for (folded, written) in tags.drain(..) {
                let (spelling, count) = by_folded.entry(folded).or_insert((written, 0));
                *spelling = written.min(spelling);
                *count += 1;
            }
        }
        let mut facets: Vec<_> = by_folded.into_values().collect();
        facets.sort_unstable_by_key(|&(tag, count)| (Reverse(count), tag));
        facets
    }

    fn pass_over(&mut self, count: usize) -> usize {
        let mut signal = |place| ask(self.store, &mut self.signal, place);
        self.search.skip(count, &mut signal)
    }
}

fn ask<'a, T>(
    store: &'a Store<T>,
    signal: &mut Option<impl FnMut(Completion<'a, T>) -> Option<f64>>,
    place: Place,
) -> Option<f64> {
    match signal {
        Some(signal) => signal(Completion::new(store, place)),
        None => Some(1.0),
    }
}

impl<'a, 'q, T, S: FnMut(Completion<'a, T>) -> Option<f64>> Iterator for Matches<'a, 'q, T, S> {
    type Item = Completion<'a, T, Asked<'q>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut signal = |place| ask(self.store, &mut self.signal, place);
        let hit = self.search.next(&mut signal)?;
        Some(Completion::of_hit(self.store, hit, self.asked))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.pass_over(skipped);
        self.next()
    }

    fn count(mut self) -> usize {
        self.pass_over(usize::MAX)
    }
}

impl<'a, T, S: FnMut(Completion<'a, T>) -> Option<f64>> FusedIterator for Matches<'a, '_, T, S> {}

impl<T, S: Clone> Clone for Matches<'_, '_, T, S> {
    fn clone(&self) -> Self {
        Self {
            store: self.store,
            asked: self.asked,
            search: self.search.clone(),
            signal: self.signal.clone(),
        }
    }
}

impl<T, S> fmt::Debug for Matches<'_, '_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches")
            .field("asked", &self.asked)
            .finish_non_exhaustive()
    }
}
