//! One random change of a trial's ranker and model, with a check of what the call returns.

use super::item::{Item, fold};
use super::shape::{random_rare_id, random_word};
use super::trial::{HALF_LIFE, Trial};
use crate::EntryId;
use crate::store::OnRepeat;

/// A listed entry: its index in the model, and its id in the ranker.
#[derive(Clone, Copy)]
struct Target {
    index: usize,
    id: EntryId,
}

impl Trial {
    pub(super) fn change(&mut self, removal_odds: u8) {
        if self.shape.has_tags_and_ids && self.rng.u8(..12) == 0 {
            self.change_by_id();
            return;
        }
        let choice = self.rng.u8(..20 + removal_odds);
        if choice < 5 || self.model.entries.is_empty() {
            self.put_random_item();
            return;
        }
        let index = self.choose_entry();
        if self.unhide_if_hidden(index) {
            return;
        }

        let target = self.find(index);
        match choice {
            5 if self.shape.fades => {
                self.record_timed_use(target);
                self.double_uses(target);
            }
            6..16 if self.shape.fades => self.record_timed_use(target),
            5..11 => self.record_use(target),
            11..14 => self.undo_use(target),
            14..16 => self.set_uses(target),
            16 if self.rng.bool() => self.change_pin(target),
            16..18 => self.set_weight(target),
            18 => self.hide(target),
            19 => self.change_all_that_was_learned(),
            _ => self.remove(target),
        }
    }

    fn put_random_item(&mut self) {
        let item = self.shape.random_item(&mut self.rng);
        let (id, index) = match self.rng.u8(..4) {
            0 => (self.ranker.add(item.entry()), self.model.add(item)),
            1 => (
                self.ranker.insert_or_replace(item.entry()),
                self.model.insert(item, OnRepeat::ReplaceWeight),
            ),
            _ => (
                self.ranker.insert(item.entry()),
                self.model.insert(item, OnRepeat::AddWeights),
            ),
        };
        self.model.note_id(index, id.unwrap());
    }

    /// Returns the index of an entry. The first few completions come most often, as they do in use.
    fn choose_entry(&mut self) -> usize {
        if self.rng.u8(..4) == 0
            && let Some(favourite) = self.ranker.completion("", self.rng.usize(..12))
        {
            return self.model.index_of(&Item::of(favourite)).unwrap();
        }
        self.rng.usize(..self.model.entries.len())
    }

    /// Returns whether the entry was hidden.
    fn unhide_if_hidden(&mut self, index: usize) -> bool {
        let known = &self.model.entries[index];
        let text = &known.item.text;
        let was_hidden = self.model.hidden_texts.remove(text);
        assert_eq!(self.ranker.is_hidden(text), was_hidden);
        if !was_hidden {
            return false;
        }
        if let Some(id) = known.id {
            assert_eq!(self.ranker.record_use(id), None);
        }
        assert_eq!(self.ranker.unhide(text), self.model.count_with_text(text));
        true
    }

    /// Looks a listed entry up by its name and by its text.
    fn find(&mut self, index: usize) -> Target {
        let item = &self.model.entries[index].item;
        let found = match item.name() {
            (key, text, None) => self.ranker.find(key, text),
            (key, text, Some(external_id)) => self.ranker.find_namesake(key, text, external_id),
        };
        let found = found.unwrap();
        assert_eq!(&Item::of(found), item);

        let id = found.id();
        let with_text: Vec<_> = self.ranker.entries_with_text(&item.text).collect();
        assert_eq!(with_text.len(), self.model.count_with_text(&item.text));
        assert!(with_text.iter().all(|other| other.text() == item.text));
        assert!(with_text.iter().any(|other| other.id() == id));

        self.model.note_id(index, id);
        Target { index, id }
    }

    fn record_timed_use(&mut self, target: Target) {
        let half_lives = self.rng.u64(..12);
        let known = &mut self.model.entries[target.index];
        known.item.uses += 1;
        known.faded_sum += 1 << half_lives;
        let time = half_lives * HALF_LIFE.get();
        known.latest_use = known.latest_use.max(time);
        self.model.latest_time = self.model.latest_time.max(time);
        assert_eq!(
            self.ranker.record_use_at(target.id, time),
            Some(known.item.uses)
        );
    }

    /// Doubling is the one way to scale a faded sum that keeps it exact.
    fn double_uses(&mut self, target: Target) {
        let known = &mut self.model.entries[target.index];
        let old_uses = known.item.uses;
        known.item.uses *= 2;
        known.faded_sum *= 2;
        assert_eq!(
            self.ranker.set_uses(target.id, 2 * old_uses),
            Some(old_uses)
        );
    }

    fn record_use(&mut self, target: Target) {
        let item = &mut self.model.entries[target.index].item;
        item.uses = item.uses.saturating_add(1);
        assert_eq!(self.ranker.record_use(target.id), Some(item.uses));
    }

    fn undo_use(&mut self, target: Target) {
        let item = &mut self.model.entries[target.index].item;
        item.uses = item.uses.saturating_sub(1);
        assert_eq!(self.ranker.undo_use(target.id), Some(item.uses));
    }

    fn set_uses(&mut self, target: Target) {
        let uses = self.shape.random_number(&mut self.rng);
        let item = &mut self.model.entries[target.index].item;
        assert_eq!(self.ranker.set_uses(target.id, uses), Some(item.uses));
        item.uses = uses;
    }

    fn set_weight(&mut self, target: Target) {
        let weight = self.shape.random_number(&mut self.rng);
        let known = &mut self.model.entries[target.index];
        assert_eq!(
            self.ranker.set_weight(target.id, weight),
            Some(known.item.weight)
        );
        known.item.weight = weight;
    }

    fn hide(&mut self, target: Target) {
        let text = self.model.entries[target.index].item.text.clone();
        assert_eq!(self.ranker.hide(&text), self.model.count_with_text(&text));
        self.model.hidden_texts.insert(text);
    }

    fn remove(&mut self, target: Target) {
        let payload = self.model.entries[target.index].item.payload;
        assert_eq!(self.ranker.remove(target.id), Some(payload));
        self.model.remove(target.index);
    }

    fn change_pin(&mut self, target: Target) {
        let typed = random_word(&mut self.rng, self.shape.letters, 2);
        let was_pinned = self.model.unpin(&typed);
        if self.rng.u8(..3) > 0 {
            assert_eq!(self.ranker.unpin(&typed), was_pinned);
            assert!(self.ranker.pinned(&typed).is_none());
            return;
        }
        assert!(self.ranker.pin(&typed, target.id));
        assert_eq!(self.ranker.pinned(&typed).unwrap().id(), target.id);
        self.model.entries[target.index].pins.insert(fold(&typed));
    }

    fn change_by_id(&mut self) {
        let external_id = random_rare_id(&mut self.rng);
        let indexes = self.model.with_external_id(&external_id);
        let entries = &self.model.entries;
        let listed = indexes.iter().map(|&index| &entries[index]);
        let listed = listed.filter(|known| self.model.is_listed(known));
        let found = self.ranker.find_by_id(&external_id).map(|c| c.weight());
        assert_eq!(found, listed.map(|known| known.item.weight).max());

        let weight_of = |index: usize| entries[index].item.weight;
        let greatest = indexes.iter().map(|&index| weight_of(index)).max();
        let mut heaviest = indexes.clone();
        heaviest.retain(|&index| Some(weight_of(index)) == greatest);
        // Which of several equal weights is kept is left open.
        if heaviest.len() > 1 || self.rng.u8(..4) == 0 {
            let payload = self.ranker.remove_by_id(&external_id);
            let mut payloads = heaviest.iter().map(|&index| entries[index].item.payload);
            assert_eq!(payload.is_some(), !indexes.is_empty());
            assert!(payload.is_none_or(|payload| payloads.any(|own| own == payload)));
            for index in indexes.into_iter().rev() {
                self.model.remove(index);
            }
            return;
        }
        self.replace_by_id(&external_id, heaviest.first().copied());
    }

    fn replace_by_id(&mut self, external_id: &str, heaviest: Option<usize>) {
        let mut item = self.shape.random_item(&mut self.rng);
        if let Some(index) = heaviest
            && self.rng.bool()
        {
            let old = &self.model.entries[index].item;
            item.key.clone_from(&old.key);
            item.text.clone_from(&old.text);
        }
        let id = self
            .ranker
            .replace_by_id(external_id, item.entry())
            .unwrap();

        item.external_id = Some(external_id.to_owned());
        let index = match self.model.index_of(&item).or(heaviest) {
            Some(index) => self.model.replace(index, item),
            None => self.model.insert(item, OnRepeat::ReplaceWeight),
        };
        self.model.note_id(index, id);
    }

    fn change_all_that_was_learned(&mut self) {
        if !self.shape.fades && self.rng.u8(..4) == 0 {
            self.ranker.halve_uses();
            for known in &mut self.model.entries {
                known.item.uses /= 2;
            }
        } else if self.rng.u8(..8) == 0 {
            self.reopen();
        } else {
            // This must change nothing, not even an id.
            self.ranker.set_learned(&self.ranker.learned()).unwrap();
            self.model.relearn();
        }
    }
}
