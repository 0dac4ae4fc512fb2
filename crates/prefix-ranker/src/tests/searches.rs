//! Runs a query with random options on a trial's ranker, and compares it with the model.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

use super::fits::{Parting, Quality, Question};
use super::item::{Item, fold};
use super::model::Known;
use super::shape::{random_tag, random_word};
use super::trial::{HALF_LIFE, Trial};
use crate::{Asked, Completion, Query, Typos};

/// Gives an entry a factor by its payload, or leaves it out.
type Signal = fn(u32) -> Option<f64>;

const NO_SIGNAL: Signal = |_| Some(1.0);
const QUARTERS: Signal = |payload| (payload % 6 < 5).then(|| f64::from(payload % 6) / 4.0);

/// How well an entry matches, by its best key.
#[derive(Clone, Copy)]
struct Rating<'a> {
    quality: Quality,
    score: f64,
    key: &'a str,
}

/// An entry that should be found.
struct Expected<'a> {
    known: &'a Known,
    /// `None` if it is pinned.
    rating: Option<Rating<'a>>,
    /// Its rank among all completions.
    rank: usize,
}

impl Trial {
    pub(super) fn ask_searches(&mut self) {
        let typed = self.random_typed();
        let typos = [Typos::Zero, Typos::One, Typos::Two, Typos::Auto][self.rng.usize(..4)];
        let mut query = Query::new(&typed).typos(typos);
        self.compare_search(&query.clone().one_prefix());

        let tags: [String; 3] = std::array::from_fn(|_| random_tag(&mut self.rng));
        for tag in &tags {
            query = match self.rng.u8(..12) {
                0 | 1 => query.tag(tag),
                2 | 3 => query.any_tag(tag),
                4 => query.not_tag(tag),
                _ => query,
            };
        }
        if self.rng.u8(..2) == 0 {
            query = query.whole_first();
        }
        if self.rng.u8(..4) == 0 {
            query = query.whole_only();
        }
        if self.rng.u8(..8) == 0 {
            query = query.one_prefix();
        }
        if self.rng.bool() {
            query = query.at(self.rng.u64(..30) * HALF_LIFE.get());
        }
        self.compare_search(&query);
        if self.rng.u8(..3) == 0 {
            self.compare_search_with_signal(&query);
        }
    }

    /// Short texts have many matches, and are the ones that get pins.
    fn random_typed(&mut self) -> String {
        let longest = if self.rng.u8(..3) == 0 { 2 } else { 7 };
        let mut typed = random_word(&mut self.rng, self.shape.letters, longest);
        if self.shape.by_words && self.rng.u8(..4) == 0 {
            typed = format!("{typed} {}", random_tag(&mut self.rng));
        }
        typed
    }

    fn compare_search(&mut self, query: &Query) {
        let found: Vec<_> = self.ranker.search(query).map(described).collect();
        self.check_matches(query, NO_SIGNAL, &found);
        self.compare_skipping(query, &found);
        self.compare_facets(query, &found);
        self.compare_highlighted_keys(query);

        let mut texts = BTreeSet::new();
        let mut distinct = found;
        distinct.retain(|(_, item)| texts.insert(item.text.clone()));
        self.compare_skipping(&query.clone().distinct(), &distinct);
    }

    fn compare_search_with_signal(&self, query: &Query) {
        let mut asked_ids = BTreeSet::new();
        let matches = self.ranker.search_with(query, |entry| {
            assert!(asked_ids.insert(entry.id()), "{query:?}");
            QUARTERS(*entry.payload())
        });
        let found: Vec<_> = matches.map(described).collect();
        self.check_matches(query, QUARTERS, &found);

        let signal = |entry: Completion<u32>| QUARTERS(*entry.payload());
        assert_eq!(self.ranker.search_with(query, signal).count(), found.len());
    }

    /// Checks that these are all the matches, each with its edits, and in order.
    fn check_matches(&self, query: &Query, signal: Signal, found: &[(usize, Item)]) {
        let mut unseen = self.expected_matches(query, signal);
        let mut previous: Option<Expected> = None;
        for (edits, item) in found {
            let Some(expected) = unseen.remove(&item.name()) else {
                panic!("{query:?} found {item:?}");
            };
            assert_eq!(item, &expected.known.item);
            let expected_edits = expected.rating.map_or(0, |rating| rating.quality.edits);
            assert_eq!(*edits, expected_edits, "{query:?} {item:?}");
            if let Some(previous) = previous {
                let earlier = &previous.known.item;
                let is_in_order = self.may_come_before(&previous, &expected);
                assert!(is_in_order, "{query:?} put {earlier:?} before {item:?}");
            }
            previous = Some(expected);
        }
        let missed = unseen.values().map(|expected| &expected.known.item).next();
        assert_eq!(missed, None, "{query:?}");
    }

    fn may_come_before(&self, one: &Expected, other: &Expected) -> bool {
        let Some(rating) = one.rating else {
            return true;
        };
        let Some(other_rating) = other.rating else {
            return false;
        };
        if rating.quality != other_rating.quality {
            return rating.quality < other_rating.quality;
        }
        // The ranker keeps a faded sum as a logarithm, so its scores are rounded otherwise.
        let is_near = (rating.score - other_rating.score).abs() < 1e-9 * rating.score;
        if self.shape.fades && is_near && one.known.faded_sum + other.known.faded_sum > 0 {
            let standing = |known: &Known| (known.faded_sum, known.item.weight);
            let is_same_score = rating.score == other_rating.score;
            let is_tie = is_same_score && standing(one.known) == standing(other.known);
            return !is_tie || one.rank < other.rank;
        }
        match rating.score.total_cmp(&other_rating.score) {
            Ordering::Equal => one.rank < other.rank,
            order => order.is_gt(),
        }
    }

    /// Counts, and reads in steps that mix seeking with plain reading.
    fn compare_skipping(&mut self, query: &Query, all: &[(usize, Item)]) {
        assert_eq!(self.ranker.search(query).count(), all.len(), "{query:?}");

        let skipped = self.rng.usize(..=all.len());
        let stride = self.rng.usize(1..20);
        let found = self.ranker.search(query).skip(skipped).step_by(stride);
        let found: Vec<_> = found.map(described).collect();
        let expected: Vec<_> = all.iter().skip(skipped).step_by(stride).cloned().collect();
        assert_eq!(found, expected, "{query:?}");
    }

    fn compare_facets(&self, query: &Query, all: &[(usize, Item)]) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        let mut spellings = BTreeSet::new();
        for (_, item) in all {
            spellings.extend(item.tags.iter().map(String::as_str));
            for tag in item.folded_tags() {
                *counts.entry(tag).or_default() += 1;
            }
        }
        let mut expected = Vec::new();
        for spelling in spellings {
            let count = counts.remove(&fold(spelling));
            expected.extend(count.map(|count| (spelling, count)));
        }
        expected.sort_by_key(|&(_, count)| Reverse(count));
        assert_eq!(self.ranker.search(query).facets(), expected, "{query:?}");
    }

    /// The key that is highlighted is the first of those that match best.
    fn compare_highlighted_keys(&self, query: &Query) {
        let question = self.question(query.asked);
        let greatest_weight = self.model.greatest_weight();
        for found in self.ranker.search(query).take(5) {
            let known = &self.model.entries[self.model.index_of(&Item::of(found)).unwrap()];
            let partings = question.partings(|word| known.item.folded_tags().contains(word));
            let keys = [found.key()].into_iter().chain(found.aliases());
            let best = self.rate(question, &partings, known, keys, greatest_weight);
            let best_key = best.map_or(found.key(), |rating| rating.key);
            assert_eq!(found.highlight().key, best_key, "{query:?}");
        }
    }

    fn expected_matches(
        &self,
        query: &Query,
        signal: Signal,
    ) -> BTreeMap<(&str, &str, Option<&str>), Expected<'_>> {
        let ranked = self.model.listed_in_rank_order();
        let all_tags: BTreeSet<String> = ranked
            .iter()
            .flat_map(|known| known.item.folded_tags())
            .collect();
        let question = self.question(query.asked);
        let partings = question.partings(|word| all_tags.contains(word));
        let greatest_weight = self.model.greatest_weight();

        let mut matches = BTreeMap::new();
        for (rank, known) in ranked.into_iter().enumerate() {
            let item = &known.item;
            if !passes_filters(query, item) {
                continue;
            }
            let Some(factor) = signal(item.payload) else {
                continue;
            };
            let mut rating = None;
            if !known.pins.contains(&fold(query.asked.typed)) {
                let best = self.rate(question, &partings, known, item.keys(), greatest_weight);
                let Some(mut best) = best else {
                    continue;
                };
                best.score *= factor;
                rating = Some(best);
            }
            let expected = Expected {
                known,
                rating,
                rank,
            };
            matches.insert(item.name(), expected);
        }
        matches
    }

    /// Returns the first of the best matches of an entry's keys, of which the first is its own.
    fn rate<'a>(
        &self,
        question: Question,
        partings: &[Parting],
        known: &Known,
        keys: impl Iterator<Item = &'a str>,
        greatest_weight: u64,
    ) -> Option<Rating<'a>> {
        let uses = self.model.faded_uses(known, question.asked.time);
        let share = (known.item.weight as f64 + 1.0) / (greatest_weight as f64 + 1.0);
        let tags = known.item.folded_tags();

        let mut best: Option<Rating> = None;
        for (index, key) in keys.enumerate() {
            for parting in partings {
                if !parting.tags.iter().all(|tag| tags.contains(tag)) {
                    continue;
                }
                for fit in question.fits(parting, key, index > 0) {
                    let quality = fit.quality;
                    let score = fit.key * (uses + fit.place * self.relevance.prior * share);
                    if best.is_none_or(|best| (quality, -score) < (best.quality, -best.score)) {
                        best = Some(Rating {
                            quality,
                            score,
                            key,
                        });
                    }
                }
            }
        }
        best
    }

    fn question<'q>(&self, asked: Asked<'q>) -> Question<'q> {
        Question {
            asked,
            relevance: self.relevance,
            by_words: self.shape.by_words,
        }
    }
}

fn described(found: Completion<u32, Asked>) -> (usize, Item) {
    (found.edits(), Item::of(found))
}

fn passes_filters(query: &Query, item: &Item) -> bool {
    let tags = item.folded_tags();
    let has = |tag: &&str| tags.contains(&fold(tag));
    query.tags.all.iter().all(has)
        && (query.tags.any.is_empty() || query.tags.any.iter().any(has))
        && !query.tags.none.iter().any(has)
}
