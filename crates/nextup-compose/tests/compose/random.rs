//! Small random dictionaries, models and inputs, in which keys and texts collide all the time.

use fastrand::Rng;
use kgram_model::LanguageModel;
use nextup_compose::{Composer, Options};
use prefix_ranker::{Entry, Ranker, Typos};

use crate::model_of;

pub(crate) struct Item {
    pub(crate) text: String,
    pub(crate) key: String,
    pub(crate) code: String,
    pub(crate) weight: u64,
    pub(crate) uses: u64,
}

pub(crate) struct Case {
    pub(crate) items: Vec<Item>,
    pub(crate) model: LanguageModel,
    /// Whether a token is a character, and not a word.
    splits_characters: bool,
    pub(crate) typos: usize,
    pub(crate) is_spaced: bool,
    pub(crate) may_be_unfinished: bool,
}

pub(crate) fn text(rng: &mut Rng, letters: &str, longest: usize) -> String {
    let letters: Vec<char> = letters.chars().collect();
    let len = rng.usize(1..=longest);
    (0..len)
        .map(|_| letters[rng.usize(..letters.len())])
        .collect()
}

/// Mostly letters, with both separators, a mark, and a letter that no key has.
pub(crate) const KEYS: &str = "aaaaabbbbbééé  ',z";

fn split(text: &str, splits_characters: bool) -> Vec<String> {
    let words = text.split_whitespace();
    if splits_characters {
        words.flat_map(str::chars).map(String::from).collect()
    } else {
        words.map(String::from).collect()
    }
}

impl Item {
    fn random(rng: &mut Rng) -> Self {
        let syllables: Vec<String> = (0..rng.usize(1..=2)).map(|_| text(rng, "abé", 2)).collect();
        let code = syllables.join(" ");
        let keeps_space = rng.u8(..8) == 0;
        let key = if keeps_space {
            code.clone()
        } else {
            syllables.concat()
        };
        Self {
            text: if rng.u8(..4) == 0 {
                key.clone()
            } else {
                text(rng, "甲乙丙", 2)
            },
            key,
            code,
            weight: rng.u64(..50),
            uses: if rng.u8(..5) == 0 {
                rng.u64(..30_000)
            } else {
                0
            },
        }
    }
}

impl Case {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let mut items: Vec<Item> = (0..rng.usize(1..14)).map(|_| Item::random(rng)).collect();
        items.sort_by_key(|item| (item.key.clone(), item.text.clone()));
        items.dedup_by_key(|item| (item.key.clone(), item.text.clone()));

        // The model lacks some of the texts, and has some words that the dictionary lacks.
        let splits_characters = rng.bool();
        let mut words = vec!["z", ",", "ab"];
        words.extend(items.iter().step_by(2).map(|item| item.text.as_str()));
        let mut sentences = Vec::new();
        for _ in 0..12 {
            let chosen = (0..rng.usize(1..6)).map(|_| words[rng.usize(..words.len())]);
            let sentence = chosen.collect::<Vec<_>>().join(" ");
            sentences.push(split(&sentence, splits_characters).join(" "));
        }
        Self {
            model: model_of(&sentences),
            items,
            splits_characters,
            typos: [0, 0, 1, 2][rng.usize(..4)],
            is_spaced: rng.u8(..3) == 0,
            may_be_unfinished: rng.u8(..3) == 0,
        }
    }

    pub(crate) fn tokens(&self, text: &str) -> Vec<String> {
        split(text, self.splits_characters)
    }

    /// The case decides all but the width of the search.
    pub(crate) fn composer(&self, options: Options) -> Composer {
        let mut ranker = Ranker::default();
        for item in &self.items {
            let entry = Entry::new(&item.text)
                .with_code(&item.code)
                .with_key(&item.key);
            let id = ranker.insert(entry.with_weight(item.weight)).unwrap();
            ranker.set_uses(id, item.uses);
        }

        let splits_characters = self.splits_characters;
        let visit_tokens = move |text: &str, take: &mut dyn FnMut(&str)| {
            split(text, splits_characters)
                .iter()
                .for_each(|token| take(token));
        };
        let options = options
            .separators(" '")
            .typos(Typos::new(self.typos).unwrap())
            .spaced(self.is_spaced)
            .unfinished(self.may_be_unfinished);
        Composer::new(ranker, self.model.clone(), visit_tokens, options)
    }
}
