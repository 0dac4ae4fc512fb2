//! The kinds of dictionary that trials use, and random entries of each kind.

use fastrand::Rng;

use super::item::Item;

#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// What keys are made of. Few letters give long shared prefixes.
    pub(super) letters: &'static str,
    pub(super) longest_key: usize,
    pub(super) has_weights: bool,
    pub(super) has_aliases: bool,
    pub(super) has_tags_and_ids: bool,
    pub(super) by_words: bool,
    pub(super) fades: bool,
}

impl Shape {
    /// Returns a shape whose entries have a key, a text and a weight, and no more.
    pub(super) fn plain(letters: &'static str, longest_key: usize) -> Self {
        Self {
            letters,
            longest_key,
            has_weights: true,
            ..Self::default()
        }
    }

    /// Returns a weight or a number of uses: mostly one that often ties, and at times the greatest.
    /// Sums that fade stay small, so that the model's are exact.
    pub(super) fn random_number(self, rng: &mut Rng) -> u64 {
        if !self.fades && rng.u8(..30) == 0 {
            u64::MAX - rng.u64(..2)
        } else {
            rng.u64(..4)
        }
    }

    pub(super) fn random_item(self, rng: &mut Rng) -> Item {
        let key = random_word(rng, self.letters, self.longest_key);
        let text = if rng.bool() {
            key.clone()
        } else {
            random_word(rng, "你好xy", 5)
        };
        let mut item = Item {
            key,
            text,
            payload: rng.u32(..),
            ..Item::default()
        };
        if self.has_weights {
            item.weight = self.random_number(rng);
        }
        if self.has_aliases {
            // A few entries have more rows than a growing segment can take.
            let count = if rng.u8(..100) == 0 {
                40
            } else {
                rng.usize(..3)
            };
            for _ in 0..count {
                item.aliases
                    .insert(random_word(rng, self.letters, self.longest_key));
            }
        }
        if self.has_tags_and_ids {
            for _ in 0..rng.usize(..3) {
                item.tags.insert(random_tag(rng));
            }
            item.external_id = match rng.u8(..3) {
                0 => None,
                1 => Some(random_word(rng, "12", 1)),
                _ => Some(random_rare_id(rng)),
            };
        }
        item
    }
}

/// Returns an external id that few entries have.
pub(super) fn random_rare_id(rng: &mut Rng) -> String {
    rng.u32(100..200).to_string()
}

/// A tag may well be a word of a key too.
pub(super) fn random_tag(rng: &mut Rng) -> String {
    random_word(rng, "abB", 2)
}

/// Returns up to `longest` of these letters, or none.
pub(super) fn random_word(rng: &mut Rng, letters: &str, longest: usize) -> String {
    let letters: Vec<char> = letters.chars().collect();
    (0..rng.usize(..=longest))
        .map(|_| letters[rng.usize(..letters.len())])
        .collect()
}
