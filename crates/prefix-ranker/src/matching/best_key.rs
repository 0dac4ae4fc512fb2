//! Finds the key of an entry that matched best, and the parts of it that did.
//!
//! A search does not keep track of that, since few of its results are ever shown. So what was typed
//! is matched again with each term of each of the entry's keys.

use std::borrow::Cow;
use std::ops::Range;

use super::reading::MatchRules;
use super::readings::readings;
use super::scorer::{Rating, Scorer, Standing};
use super::stages::WholeKeys;
use crate::Asked;
use crate::segment::{Key, LabelKind, as_text};
use crate::store::{Place, Store};

pub(crate) struct BestKey<'a> {
    pub(crate) written: &'a str,
    pub(crate) folded: Cow<'a, str>,
    /// The bytes of the folded key that matched, ascending.
    pub(crate) ranges: Vec<Range<usize>>,
    rating: Rating,
}

/// Of keys that match equally well it returns the first, and the own key comes before the aliases.
/// A pinned entry may have none that matches.
pub(crate) fn best_key<'a, T>(
    store: &'a Store<T>,
    place: Place,
    asked: &Asked,
) -> Option<BestKey<'a>> {
    let key_rules = store.dictionary().key_rules();
    let parts = store.dictionary().parts();
    let record = store.dictionary().record(place);

    let tags: Vec<_> = record
        .labels
        .of_kind(LabelKind::Tag)
        .map(|tag| key_rules.fold(tag))
        .collect();
    let is_tag = |text: &str| tags.iter().any(|tag| tag == text);
    let readings = readings(key_rules, asked, &key_rules.fold(asked.typed), is_tag);
    let scorer = Scorer::new(
        parts,
        store.relevance(),
        store.logarithm_of_fresh_use(asked.time),
    );
    let entry = Standing::unscored(parts, place);
    let uses = scorer.uses(entry.heat);

    let mut best: Option<BestKey> = None;
    let own_key = as_text(record.name.key);
    let keys = [own_key]
        .into_iter()
        .chain(record.labels.of_kind(LabelKind::Alias));
    for (index, written) in keys.enumerate() {
        let folded = key_rules.fold(written);
        let key = Key {
            written,
            folded: &folded,
            is_alias: index > 0,
        };
        let mut terms = Vec::new();
        key_rules.push_terms(key, &mut terms).ok()?;

        for reading in &readings {
            let rules = MatchRules {
                most_edits: reading.allowed_edits,
                whole_keys: WholeKeys::of(asked),
                relevance: scorer.relevance,
            };
            for term in &terms {
                let Some(found) = reading.match_term(term, rules) else {
                    continue;
                };
                let score = scorer.score(found.worth, uses, entry.weight);
                let rating = Rating::new(found.stage, score);
                if best.as_ref().is_none_or(|best| rating > best.rating) {
                    best = Some(BestKey {
                        written,
                        folded: folded.clone(),
                        ranges: term.ranges_in_key(&found.ranges),
                        rating,
                    });
                }
            }
        }
    }
    best
}
