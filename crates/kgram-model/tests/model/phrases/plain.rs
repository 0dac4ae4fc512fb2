//! The plain twin of a phrase index: its documents as lists, which are searched from end to end.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A document's number, and a position in it.
pub(super) type Place = (u64, usize);

/// Tokens that no phrase reaches beyond.
pub(super) struct Passage<R> {
    pub(super) start: Place,
    pub(super) tokens: Vec<R>,
}

pub(super) struct Corpus<R> {
    pub(super) passages: Vec<Passage<R>>,
}

impl<R: Copy + Ord> Corpus<R> {
    /// Takes the passages of each document.
    pub(super) fn new(documents: &[Vec<Vec<R>>]) -> Self {
        let mut passages = Vec::new();
        for (number, document) in (0..).zip(documents) {
            let mut position = 0;
            for tokens in document {
                passages.push(Passage {
                    start: (number, position),
                    tokens: tokens.clone(),
                });
                position += tokens.len();
            }
        }
        Self { passages }
    }

    /// Returns each place of a phrase, with the phrase among so many tokens on either side.
    pub(super) fn find(&self, phrase: &[R], around: usize) -> Vec<(Place, Vec<R>)> {
        let mut found = Vec::new();
        for Passage { start, tokens } in &self.passages {
            for offset in 0..tokens.len() {
                if !phrase.is_empty() && tokens[offset..].starts_with(phrase) {
                    let end = tokens.len().min(offset + phrase.len() + around);
                    let context = tokens[offset.saturating_sub(around)..end].to_vec();
                    found.push(((start.0, start.1 + offset), context));
                }
            }
        }
        found
    }

    /// Returns the length of the ending that was used, its followers, and how often it ends a passage.
    pub(super) fn next(&self, prompt: &[R]) -> (usize, Vec<(R, u64)>, u64) {
        let mut ending = prompt;
        while !ending.is_empty() && self.followers(ending).is_empty() {
            ending = &ending[1..];
        }
        let filled = self
            .passages
            .iter()
            .filter(|passage| !passage.tokens.is_empty());
        let ends = filled
            .filter(|passage| passage.tokens.ends_with(ending))
            .count();
        (ending.len(), self.followers(ending), ends as u64)
    }

    fn followers(&self, phrase: &[R]) -> Vec<(R, u64)> {
        let mut counts = BTreeMap::new();
        for passage in &self.passages {
            for window in passage.tokens.windows(phrase.len() + 1) {
                if window.starts_with(phrase) {
                    *counts.entry(window[phrase.len()]).or_insert(0) += 1;
                }
            }
        }
        let mut followers: Vec<_> = counts.into_iter().collect();
        followers.sort_by_key(|&(token, count)| (Reverse(count), token));
        followers
    }

    /// Returns the longest phrase that it has from each position of a text.
    pub(super) fn phrases_of(&self, text: &[R]) -> Vec<Range<usize>> {
        let mut phrases = Vec::new();
        for start in 0..text.len() {
            let mut longest = 0;
            for passage in &self.passages {
                for offset in 0..passage.tokens.len() {
                    let pairs = passage.tokens[offset..].iter().zip(&text[start..]);
                    longest = longest.max(pairs.take_while(|(one, other)| one == other).count());
                }
            }
            phrases.push(start..start + longest);
        }
        phrases
    }

    pub(super) fn repeats(&self, window_len: usize) -> Vec<(u64, Range<usize>)> {
        let mut seen = BTreeSet::new();
        let mut repeats = Vec::new();
        for Passage { start, tokens } in &self.passages {
            let mut repeated = BTreeSet::new();
            for (offset, window) in tokens.windows(window_len).enumerate() {
                if !seen.insert(window) {
                    repeated.extend(start.1 + offset..start.1 + offset + window_len);
                }
            }
            for stretch in runs(repeated) {
                repeats.push((start.0, stretch));
            }
        }
        repeats
    }
}

/// Returns the runs of neighbouring numbers.
pub(super) fn runs(numbers: BTreeSet<usize>) -> Vec<Range<usize>> {
    let numbers: Vec<usize> = numbers.into_iter().collect();
    let runs = numbers.chunk_by(|one, next| one + 1 == *next);
    runs.map(|run| run[0]..run[0] + run.len()).collect()
}
