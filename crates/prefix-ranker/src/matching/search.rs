//! Runs a query, by the search that suits it and the dictionary.

use super::matcher::Matcher;
use super::plain_search::PlainSearch;
use super::readings::readings;
use super::scored_search::{Extras, ScoredSearch, Signal};
use super::scorer::Scorer;
use super::stages::{Hit, WholeKeys};
use super::tag_filter::TagFilter;
use crate::Query;
use crate::ranking::Part;
use crate::segment::tag_prefix;
use crate::store::Store;

#[derive(Clone)]
pub(crate) struct Search<'a>(Way<'a>);

#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a plain search allocates nothing"
)]
enum Way<'a> {
    Plain(PlainSearch<'a>),
    Scored(ScoredSearch<'a>),
}

impl<'a> Search<'a> {
    pub(crate) fn new<T>(store: &'a Store<T>, query: &Query, has_signal: bool) -> Self {
        let key_rules = store.dictionary().key_rules();
        let parts = store.dictionary().parts();
        let asked = &query.asked;
        let folded = key_rules.fold(asked.typed);

        let filter = TagFilter::new(key_rules, parts, &query.tags, &[]);
        let pinned = store.pinned_place(&folded);
        let pinned = pinned.filter(|&place| filter.admits_from_anywhere(parts, place));
        let mut readings = readings(key_rules, asked, &folded, |text| is_tag(parts, text));
        let first = Matcher::new(parts, readings.remove(0), filter, WholeKeys::of(asked));

        // With one kind of match, and no weight worth more than a use that never fades, the order of
        // the scores is that of the completions.
        let fresh_use = store.logarithm_of_fresh_use(asked.time);
        let is_in_rank_order = !key_rules.by_words
            && parts.iter().all(|part| part.segment().rows().are_plain())
            && fresh_use.is_none()
            && store.relevance().prior <= 1.0
            && !has_signal
            && pinned.is_none();
        if is_in_rank_order && first.filter.is_one_scope() {
            return Self(Way::Plain(PlainSearch::new(parts, first, query.distinct)));
        }

        let others = readings.into_iter().map(|reading| {
            let filter = TagFilter::new(key_rules, parts, &query.tags, &reading.tags);
            Matcher::new(parts, reading, filter, WholeKeys::of(asked))
        });
        let extras = Extras {
            is_distinct: query.distinct,
            has_signal,
            pinned,
        };
        let scorer = Scorer::new(parts, store.relevance(), fresh_use);
        let search = ScoredSearch::new(parts, scorer, [first].into_iter().chain(others), extras);
        Self(Way::Scored(search))
    }

    /// Returns the next match.
    pub(crate) fn next(&mut self, signal: Signal) -> Option<Hit> {
        match &mut self.0 {
            Way::Plain(search) => search.next(),
            Way::Scored(search) => search.next(signal),
        }
    }

    /// Passes over so many matches, or all that are left. Returns how many it passed.
    pub(crate) fn skip(&mut self, wanted: usize, signal: Signal) -> usize {
        match &mut self.0 {
            Way::Plain(search) => search.skip(wanted),
            Way::Scored(search) => search.skip(wanted, signal),
        }
    }
}

/// Returns whether any listed entry has a folded text as its tag.
fn is_tag(parts: &[Part], text: &str) -> bool {
    let mut tagged_parts = parts.iter().filter(|part| part.segment().has_tags());
    tagged_parts.any(|part| {
        let prefix: Vec<u8> = tag_prefix(text).collect();
        let span = part.segment().span(&prefix);
        span.is_some_and(|span| part.count(span) > 0)
    })
}
