//! The totals of a ranker, which turn its weights and uses into probabilities.

use ahash::RandomState;
use prefix_ranker::{Completion, EntryId, Ranker};

use super::phrase::Phrase;

type HashMap<K, V> = std::collections::HashMap<K, V, RandomState>;

/// How much the user's own words count beside the language model, once there are many uses.
const WEIGHT_OF_USES: f64 = 0.01;
/// So many uses are taken to have gone before the first. Otherwise one use would be all of them.
const USES_BEFORE: f64 = 10_000.0;

#[derive(Clone, Debug)]
pub(super) struct Census {
    /// The sum of the dictionary's weights, each with 1 added, so that 0 is a weight like any other.
    total_weight: f64,
    total_uses: f64,
    /// For each entry whose text has a heavier one under another key, the logarithm of its weight
    /// over that one's.
    rarer_keys: HashMap<EntryId, f64>,
    /// Whether any entry's code has breaks that its key lacks.
    pub(super) has_codes: bool,
}

impl Census {
    /// Takes a pass over the entries.
    pub(super) fn of<T>(ranker: &Ranker<T>) -> Self {
        // Integers add up alike in any order, and the entries come in none.
        let mut total_weight: u128 = 1;
        let mut total_uses: u128 = 0;
        let mut coded = Vec::new();
        let mut has_codes = false;
        for entry in ranker.entries().filter(|entry| Phrase::of(entry).is_none()) {
            total_weight += u128::from(entry.weight()) + 1;
            total_uses += u128::from(entry.uses());
            has_codes = has_codes || entry.code() != entry.key();
            if entry.key() != entry.text() {
                coded.push(entry);
            }
        }
        Self {
            total_weight: total_weight as f64,
            total_uses: total_uses as f64,
            rarer_keys: rarer_keys(&coded),
            has_codes,
        }
    }

    pub(super) fn count_use(&mut self) {
        self.total_uses += 1.0;
    }

    /// Returns the logarithm of a weight's share of all.
    pub(super) fn log10_share(&self, weight: u64) -> f64 {
        ((weight as f64 + 1.0) / self.total_weight).log10()
    }

    /// Returns what so many uses add to the probability of a word.
    pub(super) fn probability_of_uses(&self, uses: u64) -> f64 {
        WEIGHT_OF_USES * uses as f64 / (self.total_uses + USES_BEFORE)
    }

    /// Returns the logarithm of how likely an entry's text is to be typed by its key, beside its
    /// most usual one. The language model knows only texts, and would put 的 first for `di`.
    pub(super) fn log10_share_of_key(&self, id: EntryId) -> f64 {
        self.rarer_keys.get(&id).copied().unwrap_or(0.0)
    }
}

fn rarer_keys<T>(entries: &[Completion<T>]) -> HashMap<EntryId, f64> {
    let mut heaviest = HashMap::with_capacity_and_hasher(entries.len(), RandomState::new());
    for entry in entries {
        let weight = heaviest.entry(entry.text()).or_insert(0);
        *weight = entry.weight().max(*weight);
    }

    let mut rarer = HashMap::default();
    for entry in entries {
        let greatest = heaviest[entry.text()];
        if entry.weight() < greatest {
            let share = (entry.weight() as f64 + 1.0) / (greatest as f64 + 1.0);
            rarer.insert(entry.id(), share.log10());
        }
    }
    rarer
}
