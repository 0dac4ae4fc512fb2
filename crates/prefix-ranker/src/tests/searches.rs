//! Runs a query with random options on a trial's ranker, and compares it with the model.

use std::collections::BTreeSet;

use super::distances::{Edits, edits, edits_by_words};
use super::item::{Item, fold};
use super::shape::{Shape, random_tag, random_word};
use super::trial::Trial;
use crate::{Query, Typos};

/// How well a key matches. Matches come in the order of this, and only then by rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Quality {
    edits: usize,
    /// Whether `whole_first` puts it behind the whole keys that take as many edits.
    is_put_behind: bool,
}

impl Trial {
    pub(super) fn ask_searches(&mut self) {
        let typed = random_word(&mut self.rng, self.shape.letters, 7);
        let typos = [Typos::Zero, Typos::One, Typos::Two, Typos::Auto][self.rng.usize(..4)];
        let mut query = Query::new(&typed).typos(typos);
        self.compare_search(query.one_prefix());

        let tag = random_tag(&mut self.rng);
        if self.rng.u8(..3) == 0 {
            query = query.tag(&tag);
        }
        if self.rng.u8(..2) == 0 {
            query = query.whole_first();
        }
        if self.rng.u8(..4) == 0 {
            query = query.whole_only();
        }
        if self.rng.u8(..4) == 0 {
            query = query.distinct();
        }
        if self.rng.u8(..8) == 0 {
            query = query.one_prefix();
        }
        self.compare_search(query);
    }

    fn compare_search(&mut self, query: Query) {
        let expected = self.expected_matches(query);
        assert_eq!(
            self.ranker.search(query).count(),
            expected.len(),
            "{query:?}"
        );

        self.compare_matches(query, &expected, 0, 1);
        let skipped = self.rng.usize(..=expected.len());
        let stride = self.rng.usize(1..20);
        self.compare_matches(query, &expected, skipped, stride);

        self.compare_highlighted_keys(query);
    }

    fn compare_matches(
        &self,
        query: Query,
        expected: &[(usize, Item)],
        skipped: usize,
        stride: usize,
    ) {
        let found = self.ranker.search(query).skip(skipped).step_by(stride);
        let found: Vec<_> = found.map(|c| (c.edits(), Item::of(c))).collect();
        let expected: Vec<_> = expected
            .iter()
            .skip(skipped)
            .step_by(stride)
            .cloned()
            .collect();
        assert_eq!(found, expected, "{query:?}");
    }

    /// The key that is highlighted is the first that takes no more edits than any other.
    fn compare_highlighted_keys(&self, query: Query) {
        for found in self.ranker.search(query).take(5) {
            let mut keys = [found.key()].into_iter().chain(found.aliases());
            let best_key =
                keys.find(|key| quality(self.shape, query, &fold(key)).edits == found.edits());
            assert_eq!(Some(found.highlight().key), best_key, "{query:?}");
        }
    }

    /// Returns what a query should find, each with its edits.
    fn expected_matches(&self, query: Query) -> Vec<(usize, Item)> {
        let has_tag = |item: &Item| query.tag.is_none_or(|tag| item.tags.contains(tag));
        let mut matches = Vec::new();
        for item in self.model.ranked(has_tag) {
            let qualities = item
                .folded_keys()
                .map(|key| quality(self.shape, query, &key));
            let best = qualities.min().unwrap();
            if best.edits <= allowed_edits(query) {
                matches.push((best, item));
            }
        }
        // The sort is stable, so matches of equal quality stay in rank order.
        matches.sort_by_key(|&(quality, _)| quality);

        let mut expected = Vec::new();
        let mut texts = BTreeSet::new();
        for (quality, item) in matches {
            let is_new_text = texts.insert(item.text.clone());
            if is_new_text || !query.distinct {
                expected.push((quality.edits, item));
            }
        }
        expected
    }
}

fn allowed_edits(query: Query) -> usize {
    match query.typos {
        Typos::Zero => 0,
        Typos::One => 1,
        Typos::Two => 2,
        Typos::Auto => [0, 0, 0, 1, 1, 1, 2, 2][query.typed.chars().count()],
    }
}

fn quality(shape: Shape, query: Query, folded_key: &str) -> Quality {
    let edits = edits_to_key(shape, query, folded_key);
    if query.whole_only {
        return Quality {
            edits: edits.whole,
            is_put_behind: false,
        };
    }
    Quality {
        edits: edits.prefix,
        is_put_behind: query.whole_first && edits.whole > edits.prefix,
    }
}

fn edits_to_key(shape: Shape, query: Query, folded_key: &str) -> Edits {
    let typed = fold(query.typed);
    let typed_words = if query.one_prefix {
        Vec::new()
    } else {
        shape.words(&typed)
    };
    let wants_whole = query.whole_first || query.whole_only;
    let only_piece = match typed_words[..] {
        [] => &typed,
        [word] if word == typed || !wants_whole => word,
        _ => return edits_by_words(&typed_words, &shape.words(folded_key)),
    };

    let starts = shape.key_and_words(folded_key).into_iter();
    Edits {
        prefix: starts
            .map(|start| edits(only_piece, start).prefix)
            .min()
            .unwrap(),
        whole: edits(only_piece, folded_key).whole,
    }
}
