//! Long random sequences of every operation and option, against a `Vec` that is sorted for each query.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fastrand::Rng;

use crate::{Builder, Completion, Entry, EntryId, Error, Query, Ranker, Typos};

/// Times are whole half-lives, so that plain sums of floats are exact.
const HALF_LIFE: u64 = 60;

#[derive(Clone, Debug, Default, PartialEq)]
struct Item {
    key: String,
    text: String,
    id: Option<String>,
    aliases: BTreeSet<String>,
    tags: BTreeSet<String>,
    weight: u64,
    uses: u64,
    payload: u32,
}

impl Item {
    fn entry(&self) -> Entry<'_, u32> {
        let entry = Entry::new(&self.text)
            .with_key(&self.key)
            .with_weight(self.weight);
        let entry = self.id.iter().fold(entry, Entry::with_external_id);
        let entry = self.tags.iter().fold(
            self.aliases.iter().fold(entry, Entry::with_alias),
            Entry::with_tag,
        );
        entry.with_payload(self.payload)
    }

    fn name(&self) -> (String, &str, &str, &Option<String>) {
        (
            self.key.to_ascii_lowercase(),
            &self.key,
            &self.text,
            &self.id,
        )
    }
}

impl<Q> From<Completion<'_, u32, Q>> for Item {
    fn from(c: Completion<u32, Q>) -> Self {
        let (aliases, tags) = (
            c.aliases().map(String::from).collect(),
            c.tags().map(String::from).collect(),
        );
        let (key, text, id) = (
            c.key().into(),
            c.text().into(),
            c.external_id().map(String::from),
        );
        Self {
            key,
            text,
            id,
            aliases,
            tags,
            weight: c.weight(),
            uses: c.uses(),
            payload: *c.payload(),
        }
    }
}

#[derive(Clone)]
struct Known {
    item: Item,
    /// The one that it was first seen with.
    id: Option<EntryId>,
    /// Its faded uses, as of time 0.
    sum: f64,
    is_only_added: bool,
}

#[derive(Clone, Copy, Default)]
struct Shape {
    letters: &'static str,
    longest: usize,
    has_labels: bool,
    by_words: bool,
    fades: bool,
}

#[derive(Clone)]
struct Trial {
    rng: Rng,
    shape: Shape,
    ranker: Ranker<u32>,
    known: Vec<Known>,
    hidden: BTreeSet<String>,
    removed: Vec<EntryId>,
}

/// The edits from `typed` to the nearest start of `key`, and to all of it, by the whole table.
fn edits(typed: &str, key: &str) -> [usize; 2] {
    let (a, b) = (Vec::from_iter(typed.chars()), Vec::from_iter(key.chars()));
    let mut d = Vec::from_iter((0..=a.len()).map(|i| Vec::from_iter(i..=i + b.len())));
    for (i, j) in (1..=a.len()).flat_map(|i| (1..=b.len()).map(move |j| (i, j))) {
        d[i][j] = (d[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]))
            .min(d[i - 1][j] + 1)
            .min(d[i][j - 1] + 1);
        if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
            d[i][j] = d[i][j].min(d[i - 2][j - 2] + 1);
        }
    }
    [*d[a.len()].iter().min().unwrap(), d[a.len()][b.len()]]
}

const NEVER: usize = 99;

/// The fewest edits with which each typed word gets a word of its own, by trying every way.
fn paired(typed: &[&str], words: &[&str], whole: usize) -> usize {
    let Some((first, rest)) = typed.split_first() else {
        return NEVER * whole * words.len();
    };
    let with = |at: usize| {
        edits(first, words[at])[whole]
            + paired(rest, &[&words[..at], &words[at + 1..]].concat(), whole)
    };
    (0..words.len()).map(with).min().unwrap_or(NEVER)
}

impl Trial {
    fn new(seed: u64, entries: usize, shape: Shape) -> Self {
        let (rng, ranker, (known, hidden, removed)) =
            (Rng::with_seed(seed), Ranker::default(), Default::default());
        let mut this = Self {
            rng,
            shape,
            ranker,
            known,
            hidden,
            removed,
        };
        let given = Vec::from_iter((0..entries).map(|_| this.new_item()));
        this.ranker = this.builder().build(given.iter().map(Item::entry)).unwrap();
        given
            .into_iter()
            .for_each(|item| this.note_insert(item, None, u64::saturating_add));
        if seed % 2 == 1 {
            this.reopen();
        }
        this
    }

    fn builder(&self) -> Builder {
        let builder = Ranker::builder().fold_with(|key| key.to_ascii_lowercase().into());
        let builder = if self.shape.by_words {
            builder.words()
        } else {
            builder
        };
        if self.shape.fades {
            builder.half_life(HALF_LIFE.try_into().unwrap())
        } else {
            builder
        }
    }

    fn reopen(&mut self) {
        let (mut file, learned) = (Vec::new(), self.ranker.learned());
        self.ranker
            .write_with(&mut file, |payload, bytes| {
                bytes.extend(payload.to_le_bytes())
            })
            .unwrap();
        let payload =
            |_, bytes: &[u8]| Ok::<_, Error>(u32::from_le_bytes(bytes.try_into().unwrap()));
        self.ranker = self.builder().open_with(file, payload).unwrap();
        self.ranker.set_learned(&learned).unwrap();
        for known in &mut self.known {
            self.removed.extend(known.id.take());
            if let (true, Item { key, text, id, .. }) = (known.is_only_added, known.item.clone()) {
                let by_id = |id| learned.added_by_id[&(key.clone(), text.clone(), id)];
                let weight = id
                    .clone()
                    .map_or_else(|| learned.added[&(key.clone(), text.clone())], by_id);
                known.item = Item {
                    key,
                    text,
                    id,
                    weight,
                    uses: known.item.uses,
                    ..Item::default()
                };
            }
        }
    }

    fn word(&mut self, letters: &str, longest: usize) -> String {
        let letters = Vec::from_iter(letters.chars());
        (0..self.rng.usize(..=longest))
            .map(|_| letters[self.rng.usize(..letters.len())])
            .collect()
    }

    fn number(&mut self) -> u64 {
        if self.rng.u8(..30) == 0 && !self.shape.fades {
            u64::MAX - self.rng.u64(..2)
        } else {
            self.rng.u64(..4)
        }
    }

    fn new_item(&mut self) -> Item {
        let Shape {
            letters,
            longest,
            has_labels,
            ..
        } = self.shape;
        let key = self.word(letters, longest);
        let text = if self.rng.bool() {
            key.clone()
        } else {
            self.word("你好xy", 5)
        };
        let (weight, payload) = (
            if letters == "ab" { 0 } else { self.number() },
            self.rng.u32(..),
        );
        let mut item = Item {
            key,
            text,
            weight,
            payload,
            ..Item::default()
        };
        if has_labels {
            let aliases = if self.rng.u8(..100) == 0 {
                40
            } else {
                self.rng.usize(..3)
            };
            item.aliases = (0..aliases * usize::from(letters != "abc"))
                .map(|_| self.word(letters, longest))
                .collect();
            item.tags = (0..self.rng.usize(..3))
                .map(|_| self.word("pq", 2))
                .collect();
            item.id = self.rng.bool().then(|| self.word("12", 1));
        }
        item
    }

    fn position(&self, item: &Item) -> Option<usize> {
        self.known.iter().position(|known| {
            (&known.item.key, &known.item.text, &known.item.id) == (&item.key, &item.text, &item.id)
        })
    }

    /// An entry keeps its id, and no other ever has it.
    fn note_id(&mut self, at: usize, id: EntryId) {
        assert!(
            self.known[at].id.is_some()
                || self.known.iter().all(|known| known.id != Some(id))
                    && !self.removed.contains(&id)
        );
        assert_eq!(*self.known[at].id.get_or_insert(id), id);
    }

    fn note_insert(&mut self, item: Item, id: Option<EntryId>, weigh: fn(u64, u64) -> u64) {
        let at = self.position(&item).unwrap_or_else(|| {
            self.known.push(Known {
                item: item.clone(),
                id: None,
                sum: 0.0,
                is_only_added: true,
            });
            self.known.len() - 1
        });
        let Known {
            item: old,
            is_only_added,
            ..
        } = &mut self.known[at];
        old.weight = if std::mem::take(is_only_added) {
            item.weight
        } else {
            weigh(old.weight, item.weight)
        };
        old.payload = item.payload;
        old.aliases.extend(item.aliases);
        old.tags.extend(item.tags);
        id.into_iter().for_each(|id| self.note_id(at, id));
    }

    fn put(&mut self) {
        let item = self.new_item();
        match self.rng.u8(..4) {
            0 => {
                let (id, is_new) = (
                    self.ranker.add(item.entry()).unwrap(),
                    self.position(&item).is_none(),
                );
                self.hidden.remove(&item.text);
                self.known.extend(is_new.then(|| Known {
                    item: item.clone(),
                    id: None,
                    sum: 0.0,
                    is_only_added: true,
                }));
                self.note_id(self.position(&item).unwrap(), id);
            }
            1 => {
                let id = self.ranker.insert_or_replace(item.entry()).ok();
                self.note_insert(item, id, |_, new| new);
            }
            _ => {
                let id = self.ranker.insert(item.entry()).ok();
                self.note_insert(item, id, u64::saturating_add);
            }
        }
    }

    fn change(&mut self, removals: u8) {
        let (choice, number) = (self.rng.u8(..20 + removals), self.number());
        if choice < 5 || self.known.is_empty() {
            return self.put();
        }
        // The first few completions change most often, as they do in use.
        let favourite = self
            .ranker
            .completion("", self.rng.usize(..12))
            .filter(|_| self.rng.u8(..4) == 0);
        let at = favourite
            .and_then(|c| self.position(&c.into()))
            .unwrap_or_else(|| self.rng.usize(..self.known.len()));
        let Item {
            key,
            text,
            id,
            uses,
            weight,
            payload,
            ..
        } = self.known[at].item.clone();
        let sharing = self
            .known
            .iter()
            .filter(|known| known.item.text == text)
            .count();
        assert_eq!(self.ranker.is_hidden(&text), self.hidden.contains(&text));
        if self.hidden.remove(&text) {
            assert_eq!(
                self.known[at].id.and_then(|id| self.ranker.record_use(id)),
                None
            );
            return assert_eq!(self.ranker.unhide(&text), sharing);
        }
        assert_eq!(self.ranker.entries_with_text(&text).count(), sharing);
        let found = id.map_or_else(
            || self.ranker.find(&key, &text),
            |id| self.ranker.find_namesake(&key, &text, &id),
        );
        let id = found.unwrap().id();
        self.note_id(at, id);

        let (ranker, known) = (&mut self.ranker, &mut self.known[at]);
        match choice {
            5..16 if self.shape.fades => {
                let halvings = self.rng.u8(..12);
                (known.item.uses, known.sum) = (uses + 1, known.sum + f64::from(1 << halvings));
                assert_eq!(
                    ranker.record_use_at(id, u64::from(halvings) * HALF_LIFE),
                    Some(uses + 1)
                );
                if choice == 5 {
                    (known.item.uses, known.sum) = (2 * uses + 2, 2.0 * known.sum);
                    ranker.set_uses(id, known.item.uses);
                }
            }
            5..14 => {
                known.item.uses = if choice < 11 {
                    uses.saturating_add(1)
                } else {
                    uses.saturating_sub(1)
                };
                assert_eq!(
                    if choice < 11 {
                        ranker.record_use(id)
                    } else {
                        ranker.undo_use(id)
                    },
                    Some(known.item.uses)
                );
            }
            14..16 => assert_eq!(
                ranker.set_uses(id, number),
                Some(std::mem::replace(&mut known.item.uses, number))
            ),
            16..18 => assert_eq!(
                ranker.set_weight(id, number),
                Some(weight).inspect(|_| known.item.weight = number)
            ),
            18 => assert_eq!(
                (ranker.hide(&text), self.hidden.insert(text)),
                (sharing, true)
            ),
            19 if number == 0 && !self.shape.fades => {
                ranker.halve_uses();
                self.known.iter_mut().for_each(|known| known.item.uses /= 2);
            }
            19 if self.rng.u8(..8) == 0 => self.reopen(),
            19 => ranker.set_learned(&ranker.learned()).unwrap(),
            _ => {
                assert_eq!(ranker.remove(id), Some(payload));
                self.removed.extend(self.known.swap_remove(at).id);
            }
        }
    }

    /// The entries to which `class` gives one, by that and then in the usual order.
    fn ranked<C: Ord + Copy>(&self, class: impl Fn(&Item) -> Option<C>) -> Vec<(C, Item)> {
        let listed = self
            .known
            .iter()
            .filter(|known| !self.hidden.contains(&known.item.text));
        let mut found =
            Vec::from_iter(listed.filter_map(|known| Some((class(&known.item)?, known))));
        found.sort_by_cached_key(|&(class, Known { item, sum, .. })| {
            (
                class,
                Reverse((
                    if self.shape.fades {
                        *sum as u64
                    } else {
                        item.uses
                    },
                    item.weight,
                )),
                item.name(),
            )
        });
        found
            .into_iter()
            .map(|(class, known)| (class, known.item.clone()))
            .collect()
    }

    fn words<'a>(&self, key: &'a str) -> Vec<&'a str> {
        key.split([' ', '.'])
            .filter(|word| self.shape.by_words && !word.is_empty())
            .collect()
    }

    /// The edits to the nearest start of a key or of a word in it.
    fn prefix_edits(&self, typed: &str, key: &str) -> usize {
        self.words(key)
            .into_iter()
            .chain([key])
            .map(|part| edits(typed, part)[0])
            .min()
            .unwrap()
    }

    fn keys(item: &Item) -> impl Iterator<Item = String> {
        item.aliases
            .iter()
            .chain([&item.key])
            .map(|key| key.to_ascii_lowercase())
    }

    fn ask_prefix(&mut self) {
        let prefix = self.word(self.shape.letters, 3);
        let folded = prefix.to_ascii_lowercase();
        let begins = |key: String| {
            key.starts_with(&folded)
                || self
                    .words(&key)
                    .iter()
                    .any(|word| word.starts_with(&folded))
        };
        let ranked = Vec::from_iter(
            self.ranked(|item| Self::keys(item).any(begins).then_some(()))
                .into_iter()
                .map(|found| found.1),
        );
        let rank = if self.rng.bool() {
            self.rng.usize(..12)
        } else {
            self.rng.usize(..ranked.len() + 2)
        };
        assert_eq!(self.ranker.count(&prefix), ranked.len());
        assert_eq!(
            self.ranker
                .completion(&prefix, rank)
                .map(Item::from)
                .as_ref(),
            ranked.get(rank)
        );
        let stride = [1, 1, 3, 70][self.rng.usize(..4)];
        let page = self
            .ranker
            .completions(&prefix)
            .skip(rank)
            .step_by(stride)
            .take(25)
            .map(Item::from);
        assert!(page.eq(ranked.iter().skip(rank).step_by(stride).take(25).cloned()));
        if let Some(Known {
            item, id: Some(id), ..
        }) = self.rng.choice(&self.known)
        {
            assert_eq!(
                self.ranker.rank_of(&prefix, *id),
                ranked.iter().position(|other| other == item)
            );
        }
        if let Some(&gone) = self.rng.choice(&self.removed) {
            assert!(self.ranker.get(gone).is_none() && self.ranker.remove(gone).is_none());
        }
        if !self.shape.fades {
            let expected = ranked
                .get(rank)
                .or(ranked.last())
                .and_then(|picked| self.position(picked))
                .map(|at| {
                    self.known[at].item.uses = self.known[at].item.uses.saturating_add(1);
                    self.known[at].item.clone()
                });
            assert_eq!(self.ranker.pick(&prefix, rank).map(Item::from), expected);
        }
    }

    fn ask_with_options(&mut self) {
        let (typed, tag) = (
            self.word(self.shape.letters, 7),
            (self.rng.u8(..3) == 0).then(|| self.word("pq", 2)),
        );
        let (folded, [whole_first, whole_only, distinct]) = (
            typed.to_ascii_lowercase(),
            [2, 4, 4].map(|n| self.rng.u8(..n) == 0),
        );
        let auto = [0, 0, 0, 1, 1, 1, 2, 2][typed.chars().count()];
        let (typos, allowed) = [
            (Typos::Zero, 0),
            (Typos::One, 1),
            (Typos::Two, 2),
            (Typos::Auto, auto),
        ][self.rng.usize(..4)];

        let (skipped, stride) = (self.rng.usize(..), self.rng.usize(1..20));
        let in_any_key = |item: &Item| {
            Self::keys(item)
                .map(|key| self.prefix_edits(&folded, &key))
                .min()
        };
        let expected = self.ranked(|item| in_any_key(item).filter(|&edits| edits <= allowed));
        let found = self
            .ranker
            .search(Query::new(&typed).typos(typos).one_prefix());
        assert_eq!(found.clone().count(), expected.len());
        assert!(found.map(|c| (c.edits(), c.into())).eq(expected), "{typed}");

        let words = self.words(&folded);
        let is_worded = words.len() > 1
            || words.len() == 1 && words[0] != folded && (whole_first || whole_only);
        let class = |key: String| {
            let only = words.first().copied().unwrap_or(&folded);
            let [prefix, whole] = match is_worded {
                true => [0, 1].map(|whole| paired(&words, &self.words(&key), whole)),
                false => [self.prefix_edits(only, &key), edits(only, &key)[1]],
            };
            if whole_only {
                (whole, false)
            } else {
                (prefix, whole_first && whole > prefix)
            }
        };
        let has_tag = |item: &Item| tag.iter().all(|tag| item.tags.contains(tag));
        let mut expected = self.ranked(|item| {
            Self::keys(item)
                .map(class)
                .min()
                .filter(|class| class.0 <= allowed && has_tag(item))
        });
        let mut texts = BTreeSet::new();
        expected.retain(|(_, item)| texts.insert(item.text.clone()) || !distinct);

        let mut query = tag
            .iter()
            .fold(Query::new(&typed).typos(typos), |query, tag| query.tag(tag));
        for (is_set, set) in [whole_first, whole_only, distinct].into_iter().zip([
            Query::whole_first,
            Query::whole_only,
            Query::distinct,
        ]) {
            query = if is_set { set(query) } else { query };
        }
        assert_eq!(
            self.ranker.search(query).count(),
            expected.len(),
            "{query:?}"
        );
        for (skipped, stride) in [(0, 1), (skipped % (expected.len() + 1), stride)] {
            let found = self
                .ranker
                .search(query)
                .skip(skipped)
                .step_by(stride)
                .map(|found| (found.edits(), Item::from(found)));
            let expected = expected
                .iter()
                .skip(skipped)
                .step_by(stride)
                .map(|(class, item)| (class.0, item.clone()));
            assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{query:?}");
        }
        for found in self.ranker.search(query).take(5) {
            let is_as_good = |key: &&str| class(key.to_ascii_lowercase()).0 == found.edits();
            assert_eq!(
                [found.key()]
                    .into_iter()
                    .chain(found.aliases())
                    .find(is_as_good),
                Some(found.highlight().key)
            );
        }
    }

    fn run(mut self, steps: usize, removals: u8) {
        let mut snapshot = self.clone();
        for step in 0..steps {
            self.change(removals);
            if step % 8 == 0 {
                self.ask_prefix();
            }
            if step % (8 + self.known.len() / 20) == 0 {
                self.ask_with_options();
            }
            // A clone goes its own way, and builds indexes on what it still shares.
            if step % 100 == 50 {
                (0..3).for_each(|_| snapshot.ask_prefix());
                [&self, &snapshot]
                    .iter()
                    .for_each(|trial| trial.ranker.check());
                snapshot = self.clone();
            }
        }
        let all = Vec::from_iter(self.ranked(|_| Some(())).into_iter().map(|found| found.1));
        assert_eq!(
            [self.ranker.len(), self.ranker.entries().count()],
            [all.len(); 2]
        );
        assert!(self.ranker.completions("").map(Item::from).eq(all));
    }
}

fn plain(letters: &'static str, longest: usize) -> Shape {
    Shape {
        letters,
        longest,
        ..Shape::default()
    }
}

#[test]
fn growing_from_nothing() {
    (0..4).for_each(|seed| Trial::new(seed, 0, plain("aAbé\0", 9)).run(3000, 1));
}

#[test]
fn shrinking_to_nothing() {
    (0..4).for_each(|seed| Trial::new(seed, 700, plain("abB", 7)).run(3000, 20));
}

#[test]
fn sizes_around_a_small_span() {
    (50..90).for_each(|entries| Trial::new(entries as u64, entries, plain("ab", 20)).run(200, 5));
}

#[test]
fn many_texts_share_a_key() {
    (0..2).for_each(|seed| Trial::new(seed, 1500, plain("aA", 2)).run(2000, 8));
}

#[test]
fn a_large_dictionary() {
    Trial::new(1, 4000, plain("abcü𝄞", 18)).run(1500, 4);
}

#[test]
fn aliases_tags_words_and_fading_in_each_combination() {
    for seed in 0..16 {
        let [has_labels, by_words, fades] = [2, 4, 8].map(|bit| seed & bit > 0);
        let shape = Shape {
            has_labels,
            by_words,
            fades,
            ..plain("aabBé .", 8)
        };
        Trial::new(seed, [0, 300, 40][seed as usize % 3], shape).run(800, 3);
    }
    // Tags alone leave each entry one key, so that even typos seek.
    Trial::new(
        2,
        500,
        Shape {
            has_labels: true,
            ..plain("abc", 6)
        },
    )
    .run(800, 3);
}
