//! Long random sequences of every operation, against a `Vec` that is sorted for each query.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fastrand::Rng;
use prefix_ranker::{Completion, Entry, EntryId, Ranker};

use crate::word;

#[derive(Clone, Debug, PartialEq)]
struct Item {
    key: String,
    text: String,
    weight: u64,
    uses: u64,
    payload: u32,
    id: EntryId,
}

impl From<Completion<'_, u32>> for Item {
    fn from(c: Completion<u32>) -> Self {
        let (key, text) = (c.key().to_owned(), c.text().to_owned());
        Self { key, text, weight: c.weight(), uses: c.uses(), payload: *c.payload(), id: c.id() }
    }
}

struct Trial {
    rng: Rng,
    letters: &'static str,
    longest: usize,
    ranker: Ranker<u32>,
    items: Vec<Item>,
    hidden: BTreeSet<String>,
    removed: Vec<EntryId>,
}

impl Trial {
    fn new(seed: u64, entries: usize, letters: &'static str, longest: usize) -> Self {
        let (rng, ranker) = (Rng::with_seed(seed), Ranker::default());
        let (items, hidden, removed) = Default::default();
        let mut this = Self { rng, letters, longest, ranker, items, hidden, removed };
        let given: Vec<_> = (0..entries).map(|_| this.new_entry()).collect();
        let builder = Ranker::builder().fold_with(|key| key.to_ascii_lowercase().into());
        this.ranker = builder.build(given.iter().map(entry)).unwrap();
        for new in given {
            let id = this.ranker.find(&new.0, &new.1).unwrap().id();
            this.note_insert(new, id);
        }
        this
    }

    fn number(&mut self) -> u64 {
        match self.rng.u8(..40) {
            0 => u64::MAX - self.rng.u64(..2),
            1 => (1 << 30) - self.rng.u64(..4),
            _ => self.rng.u64(..4),
        }
    }

    fn new_entry(&mut self) -> New {
        let key = word(&mut self.rng, self.letters, self.longest);
        let text = if self.rng.bool() { key.clone() } else { word(&mut self.rng, "你好xy", 5) };
        let weight = if self.letters == "ab" { 0 } else { self.number() };
        (key, text, weight, self.rng.u32(..))
    }

    fn note_insert(&mut self, (key, text, weight, payload): New, id: EntryId) {
        match self.items.iter_mut().find(|item| item.id == id) {
            Some(item) => {
                assert_eq!((&item.key, &item.text), (&key, &text));
                (item.weight, item.payload) = (item.weight.saturating_add(weight), payload);
            }
            None => self.items.push(Item { key, text, weight, uses: 0, payload, id }),
        }
    }

    fn ranked(&self, prefix: &str) -> Vec<Item> {
        let matches = |item: &&Item| {
            item.key.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
                && !self.hidden.contains(&item.text)
        };
        let mut found: Vec<&Item> = self.items.iter().filter(matches).collect();
        found.sort_by_cached_key(|&i| {
            (Reverse((i.uses, i.weight)), i.key.to_ascii_lowercase(), &i.key, &i.text)
        });
        found.into_iter().cloned().collect()
    }

    fn change(&mut self, removals: u8) {
        let (choice, number) = (self.rng.u8(..20 + removals), self.number());
        if choice < 5 || self.items.is_empty() {
            let new = self.new_entry();
            let id = self.ranker.insert(entry(&new)).unwrap();
            return self.note_insert(new, id);
        }
        // The first few completions change most often, as they do in use.
        let favourite =
            self.ranker.completion("", self.rng.usize(..12)).filter(|_| self.rng.u8(..4) == 0);
        let at = favourite.and_then(|c| self.items.iter().position(|item| item.id == c.id()));
        let at = at.unwrap_or_else(|| self.rng.usize(..self.items.len()));
        let Item { id, uses, weight, payload, text, .. } = self.items[at].clone();
        let sharing = self.items.iter().filter(|item| item.text == text).count();
        if self.hidden.remove(&text) {
            assert_eq!(self.ranker.record_use(id), None);
            return assert_eq!(self.ranker.unhide(&text), sharing);
        }
        let (ranker, item) = (&mut self.ranker, &mut self.items[at]);
        let replace = std::mem::replace::<u64>;
        match choice {
            5..11 => {
                item.uses = uses.saturating_add(1);
                assert_eq!(ranker.record_use(id), Some(item.uses));
            }
            11..14 => {
                item.uses = uses.saturating_sub(1);
                assert_eq!(ranker.undo_use(id), Some(item.uses));
            }
            14..16 => {
                assert_eq!(ranker.set_uses(id, number), Some(replace(&mut item.uses, number)))
            }
            16..18 => {
                assert_eq!(ranker.set_weight(id, number), Some(weight));
                item.weight = number;
            }
            18 => {
                assert_eq!(ranker.hide(&text), sharing);
                self.hidden.insert(text);
            }
            19 if number == 0 => {
                ranker.halve_uses();
                self.items.iter_mut().for_each(|item| item.uses /= 2);
            }
            19 => ranker.set_learned(&ranker.learned()).unwrap(),
            _ => {
                assert_eq!(ranker.remove(id), Some(payload));
                self.removed.push(self.items.swap_remove(at).id);
            }
        }
    }

    fn query(&mut self) {
        let prefix = word(&mut self.rng, self.letters, 3);
        let ranked = self.ranked(&prefix);
        let rank =
            if self.rng.bool() { self.rng.usize(..12) } else { self.rng.usize(..ranked.len() + 2) };
        assert_eq!(self.ranker.count(&prefix), ranked.len());
        assert_eq!(
            self.ranker.completion(&prefix, rank).map(Item::from).as_ref(),
            ranked.get(rank)
        );
        let stride = [1, 1, 3, 70][self.rng.usize(..4)];
        let page =
            self.ranker.completions(&prefix).skip(rank).step_by(stride).take(25).map(Item::from);
        assert!(page.eq(ranked.iter().skip(rank).step_by(stride).take(25).cloned()));
        if let Some(item) = self.rng.choice(&self.items) {
            assert_eq!(
                self.ranker.rank_of(&prefix, item.id),
                ranked.iter().position(|r| r == item)
            );
        }
        if let Some(&gone) = self.rng.choice(&self.removed) {
            assert!(self.ranker.get(gone).is_none() && self.ranker.remove(gone).is_none());
        }
        let expected = ranked.get(rank).or(ranked.last()).map(|picked| {
            let item = self.items.iter_mut().find(|item| item.id == picked.id).unwrap();
            item.uses = item.uses.saturating_add(1);
            item.clone()
        });
        assert_eq!(self.ranker.pick(&prefix, rank).map(Item::from), expected);
    }

    fn run(mut self, steps: usize, removals: u8) {
        for step in 0..steps {
            self.change(removals);
            if step % 8 == 0 {
                self.query();
            }
        }
        assert!(self.ranker.completions("").map(Item::from).eq(self.ranked("")));
        assert_eq!(self.ranker.len(), self.ranked("").len());
    }
}

/// A key, text, weight and payload.
type New = (String, String, u64, u32);

fn entry((key, text, weight, payload): &New) -> Entry<'_, u32> {
    Entry::new(text).with_key(key).with_weight(*weight).with_payload(*payload)
}

#[test]
fn growing_from_nothing() {
    (0..6).for_each(|seed| Trial::new(seed, 0, "aAbé\0", 9).run(3000, 1));
}

#[test]
fn shrinking_to_nothing() {
    (0..6).for_each(|seed| Trial::new(seed, 700, "abB", 7).run(3000, 20));
}

#[test]
fn sizes_around_a_small_span() {
    (50..90).for_each(|entries| Trial::new(entries as u64, entries, "ab", 20).run(200, 5));
}

#[test]
fn many_texts_share_a_key() {
    (0..3).for_each(|seed| Trial::new(seed, 1500, "aA", 2).run(2000, 8));
}

#[test]
fn a_large_dictionary() {
    Trial::new(1, 5000, "abcü", 18).run(2000, 4);
}

/// Enough picks to split and rebuild a deep-rank index of three levels, and one of one leaf.
#[test]
fn deep_picks() {
    for (entries, kept) in [(2200, 2200), (9000, 9000), (70, 40)] {
        let rng = &mut Rng::with_seed(entries as u64);
        let words: Vec<String> = (0..entries).map(|n| format!("{n:05}")).collect();
        let mut ranker = Ranker::new(&words).unwrap();
        for word in &words[kept..] {
            ranker.remove(ranker.find(word, word).unwrap().id());
        }
        let mut ranked: Vec<_> = words[..kept].iter().map(|word| (Reverse(0), word)).collect();
        for step in 0..40_000 {
            let rank = if step < 20_000 { kept - 1 } else { rng.usize(..kept) };
            let (Reverse(uses), word) = ranked.remove(rank);
            assert_eq!(ranker.pick("", rank).unwrap().text(), word);
            let picked = (Reverse(uses + 1), word);
            ranked.insert(ranked.partition_point(|other| *other < picked), picked);
        }
    }
}

#[test]
fn keys_that_are_prefixes_of_each_other() {
    let words: Vec<String> = (0..3000).map(|len| "a".repeat(len)).collect();
    let mut ranker = Ranker::new(&words).unwrap();
    ranker.remove(ranker.find("aa", "aa").unwrap().id());
    assert_eq!(ranker.pick("a", 2990).unwrap().text().len(), 2992);
    assert!(ranker.completions("").take(4).map(|c| c.text().len()).eq([2992, 0, 1, 3]));
}
