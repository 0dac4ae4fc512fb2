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
    /// The half-life, in the unit of times.
    pub(super) half_life: u64,
    pub(super) latest_time: u64,
}

/// An entry, and what the ranker should know of it beyond its fields.
#[derive(Clone)]
pub(super) struct Known {
    pub(super) item: Item,
    /// The id that it was first seen with.
    pub(super) id: Option<EntryId>,
    /// Its faded uses as of time 0, when a use that is made n half-lives later is worth 2^n.
    pub(super) faded_sum: u64,
    pub(super) latest_use: u64,
    /// Whether the user added it, and the dictionary does not have it too.
    pub(super) is_only_added: bool,
    /// The folded texts that it is pinned to.
    pub(super) pins: BTreeSet<String>,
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
        let Some(index) = self.index_of(&item) else {
            return self.push(item, true);
        };
        let known = &mut self.entries[index];
        if known.is_only_added {
            known.item.aliases.extend(item.aliases);
            known.item.tags.extend(item.tags);
        }
        index
    }

    fn push(&mut self, item: Item, is_only_added: bool) -> usize {
        self.entries.push(Known {
            item,
            id: None,
            faded_sum: 0,
            latest_use: 0,
            is_only_added,
            pins: BTreeSet::new(),
        });
        self.entries.len() - 1
    }

    pub(super) fn remove(&mut self, index: usize) -> Known {
        let removed = self.entries.swap_remove(index);
        self.dead_ids.extend(removed.id);
        removed
    }

    /// Returns the indexes of the entries that have an external id, ascending.
    pub(super) fn with_external_id(&self, external_id: &str) -> Vec<usize> {
        let mut indexes: Vec<usize> = (0..self.entries.len()).collect();
        indexes.retain(|&index| self.entries[index].item.name().2 == Some(external_id));
        indexes
    }

    /// Gives an entry the fields of `item`, and all that was learned about the others with its
    /// external id, which are removed. Returns its index.
    pub(super) fn replace(&mut self, index: usize, item: Item) -> usize {
        let mut kept = self.entries.swap_remove(index);
        if !self.is_listed(&kept) && self.count_with_text(&item.text) == 0 {
            self.hidden_texts.insert(item.text.clone());
        }
        kept.is_only_added = false;
        kept.item = Item {
            uses: kept.item.uses,
            ..item
        };
        let others = self.with_external_id(kept.item.external_id.as_ref().unwrap());
        for index in others.into_iter().rev() {
            let other = self.remove(index);
            kept.item.uses = kept.item.uses.saturating_add(other.item.uses);
            kept.faded_sum += other.faded_sum;
            kept.latest_use = kept.latest_use.max(other.latest_use);
            kept.pins.extend(other.pins);
        }
        self.entries.push(kept);
        self.entries.len() - 1
    }

    /// Returns whether any entry was pinned to what is typed.
    pub(super) fn unpin(&mut self, typed: &str) -> bool {
        let typed = fold(typed);
        let mut entries = self.entries.iter_mut();
        entries.any(|known| known.pins.remove(&typed))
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
    /// an entry that is only added comes back without its payload.
    pub(super) fn reopen(&mut self) {
        self.relearn();
        for known in &mut self.entries {
            self.dead_ids.extend(known.id.take());
            if known.is_only_added {
                known.item.payload = 0;
            }
        }
    }

    /// Does what restoring its own lessons does: the times of removed entries are forgotten.
    pub(super) fn relearn(&mut self) {
        let times = self.entries.iter().map(|known| known.latest_use);
        self.latest_time = times.max().unwrap_or(0);
    }

    pub(super) fn count_with_text(&self, text: &str) -> usize {
        self.entries
            .iter()
            .filter(|known| known.item.text == text)
            .count()
    }

    pub(super) fn is_listed(&self, known: &Known) -> bool {
        !self.hidden_texts.contains(&known.item.text)
    }

    pub(super) fn greatest_weight(&self) -> u64 {
        let listed = self.entries.iter().filter(|known| self.is_listed(known));
        listed.map(|known| known.item.weight).max().unwrap_or(0)
    }

    /// Returns what an entry's uses are worth at a time, or else at that of the latest use.
    pub(super) fn faded_uses(&self, known: &Known, time: Option<u64>) -> f64 {
        if !self.fades {
            return known.item.uses as f64;
        }
        let half_lives = time.unwrap_or(self.latest_time) / self.half_life;
        known.faded_sum as f64 / (1_u64 << half_lives) as f64
    }

    /// Returns the listed entries for which `is_wanted` holds, in rank order.
    pub(super) fn ranked(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<Item> {
        let items = self.listed_in_rank_order().into_iter();
        let items = items.map(|known| &known.item);
        items.filter(|item| is_wanted(item)).cloned().collect()
    }

    pub(super) fn listed_in_rank_order(&self) -> Vec<&Known> {
        let mut listed: Vec<&Known> = self.entries.iter().collect();
        listed.retain(|known| self.is_listed(known));
        listed.sort_by_cached_key(|&known| {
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
        listed
    }
}
