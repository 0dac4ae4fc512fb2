//! The ranker's plain twin: a list of entries that is sorted anew for each query.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::item::{Item, fold};
use crate::EntryId;
use crate::store::OnRepeat;

#[derive(Clone, Default)]
pub(super) struct Model {
    pub(super) entries: Vec<Known>,
    pub(super) hidden_texts: BTreeSet<String>,
    /// The ids that must never name an entry again.
    pub(super) dead_ids: Vec<EntryId>,
    /// Whether entries rank by their faded sums.
    pub(super) fades: bool,
}

/// An entry, and what the ranker should know of it beyond its fields.
#[derive(Clone)]
pub(super) struct Known {
    pub(super) item: Item,
    /// The id that it was first seen with.
    pub(super) id: Option<EntryId>,
    /// Its faded uses as of time 0, when a use that is made n half-lives later is worth 2^n.
    pub(super) faded_sum: u64,
    /// Whether the user added it, and the dictionary does not have it too.
    pub(super) is_only_added: bool,
}

impl Model {
    pub(super) fn index_of(&self, item: &Item) -> Option<usize> {
        self.entries
            .iter()
            .position(|known| known.item.name() == item.name())
    }

    /// Puts an entry into the dictionary, and returns its index.
    pub(super) fn insert(&mut self, item: Item, on_repeat: OnRepeat) -> usize {
        let Some(index) = self.index_of(&item) else {
            return self.push(item, false);
        };
        let known = &mut self.entries[index];
        known.item.weight = match on_repeat {
            OnRepeat::AddWeights if !known.is_only_added => {
                known.item.weight.saturating_add(item.weight)
            }
            _ => item.weight,
        };
        known.is_only_added = false;
        known.item.payload = item.payload;
        known.item.aliases.extend(item.aliases);
        known.item.tags.extend(item.tags);
        index
    }

    /// Adds an entry of the user's own, and returns its index.
    pub(super) fn add(&mut self, item: Item) -> usize {
        self.hidden_texts.remove(&item.text);
        if let Some(index) = self.index_of(&item) {
            return index;
        }
        self.push(item, true)
    }

    fn push(&mut self, item: Item, is_only_added: bool) -> usize {
        self.entries.push(Known {
            item,
            id: None,
            faded_sum: 0,
            is_only_added,
        });
        self.entries.len() - 1
    }

    pub(super) fn remove(&mut self, index: usize) {
        let removed = self.entries.swap_remove(index);
        self.dead_ids.extend(removed.id);
    }

    /// Notes the id that the ranker gave for an entry. Panics unless the entry has always had that
    /// id, and no other ever has.
    pub(super) fn note_id(&mut self, index: usize, id: EntryId) {
        if let Some(known_id) = self.entries[index].id {
            assert_eq!(id, known_id);
            return;
        }
        assert!(self.entries.iter().all(|known| known.id != Some(id)));
        assert!(!self.dead_ids.contains(&id));
        self.entries[index].id = Some(id);
    }

    /// Does what writing an index, opening it, and restoring what was learned does. All ids end, and
    /// an entry that is only added comes back with no more than `Learned` holds.
    pub(super) fn reopen(&mut self) {
        for known in &mut self.entries {
            self.dead_ids.extend(known.id.take());
            if known.is_only_added {
                known.item.aliases.clear();
                known.item.tags.clear();
                known.item.payload = 0;
            }
        }
    }

    pub(super) fn count_with_text(&self, text: &str) -> usize {
        self.entries
            .iter()
            .filter(|known| known.item.text == text)
            .count()
    }

    /// Returns the listed entries for which `is_wanted` holds, in rank order.
    pub(super) fn ranked(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<Item> {
        let mut wanted: Vec<&Known> = self.entries.iter().collect();
        wanted.retain(|known| !self.hidden_texts.contains(&known.item.text));
        wanted.retain(|known| is_wanted(&known.item));
        wanted.sort_by_cached_key(|&known| {
            let item = &known.item;
            let heat = if self.fades {
                known.faded_sum
            } else {
                item.uses
            };
            (
                Reverse(heat),
                Reverse(item.weight),
                fold(&item.key),
                item.name(),
            )
        });
        wanted.iter().map(|known| known.item.clone()).collect()
    }
}
