//! Asks a trial's ranker which keys begin a random input, and compares that with trying each start.

use super::distances::edits;
use super::item::{Item, fold};
use super::shape::random_word;
use super::terms::terms;
use super::trial::Trial;
use crate::Typos;

/// An entry, with the length that it takes and its edits.
type Found = (usize, usize, Item);

impl Trial {
    pub(super) fn ask_prefixes_of(&mut self) {
        let input = random_word(&mut self.rng, self.shape.letters, 12);
        let typos = [Typos::Zero, Typos::One, Typos::Two, Typos::Auto][self.rng.usize(..4)];
        let found = self.prefixes_of(&input, typos);
        assert_eq!(found, self.expected_prefixes(&input, typos), "{input}");

        let examined_len = self
            .ranker
            .prefixes_with_typos(&input, typos)
            .examined_len();
        if examined_len < input.len() {
            let other_rest = random_word(&mut self.rng, self.shape.letters, 4);
            let other_input = input[..examined_len].to_owned() + &other_rest;
            assert_eq!(self.prefixes_of(&other_input, typos), found, "{input}");
        }
    }

    fn prefixes_of(&self, input: &str, typos: Typos) -> Vec<Found> {
        let mut found = Vec::new();
        for (len, entries) in self.ranker.prefixes_with_typos(input, typos) {
            let count_before = found.len();
            found.extend(entries.map(|entry| (len, entry.edits(), Item::of(entry))));
            assert!(found.len() > count_before);
        }
        found
    }

    fn expected_prefixes(&self, input: &str, typos: Typos) -> Vec<Found> {
        let mut expected = Vec::new();
        for item in self.model.ranked(|_| true) {
            let mut whole_keys = Vec::new();
            for (index, key) in item.keys().enumerate() {
                let terms = terms(key, index > 0, self.shape.by_words).into_iter();
                whole_keys.extend(terms.filter(|term| term.is_whole && !term.text.is_empty()));
            }
            for len in (1..=input.len()).filter(|&len| input.is_char_boundary(len)) {
                let start = fold(&input[..len]);
                let to_keys = whole_keys.iter().map(|key| edits(&start, &key.text).whole);
                let fewest = to_keys.min().unwrap_or(usize::MAX);
                if fewest <= typos.allowed_edits(&start).into() {
                    expected.push((len, fewest, item.clone()));
                }
            }
        }
        // The sort is stable, so the ranks decide among equals.
        expected.sort_by_key(|&(len, edits, _)| (len, edits));
        expected
    }
}
