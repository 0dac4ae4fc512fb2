//! The most probable next words, best first.
//!
//! A trie has no index of its best followers. So all followers of each context that begin with the
//! prefix go into a heap, and a word that also follows a longer context is passed over when it comes up.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ops::Range;

use super::tables::Trie;
use crate::lm::probing::{History, NO_SLOT, Prediction};

/// Gives each word of a range once, the most probable first.
pub(crate) struct Predictions<'a> {
    trie: &'a Trie,
    history: History,
    candidates: BinaryHeap<Candidate>,
}

struct Candidate {
    /// With the weights of the longer contexts added.
    log10_probability: f32,
    context_len: u8,
    word: u32,
}

impl<'a> Predictions<'a> {
    /// Predicts among the words whose symbols are in `words`.
    pub(crate) fn new(trie: &'a Trie, history: &History, words: &Range<u32>) -> Self {
        let contexts = trie.contexts(history);
        let with_lens = contexts.iter().zip(1..);
        let weights: Vec<_> = with_lens
            .map(|(context, len)| trie.backoff(len, context.slot))
            .collect();

        let mut candidates = Vec::with_capacity(words.len());
        let mut add = |context_len: usize, word, mut log10_probability| {
            // They are added one by one, as scoring adds them, so that they round alike.
            for weight in &weights[context_len..] {
                log10_probability = weight.apply_to(log10_probability);
            }
            candidates.push(Candidate {
                log10_probability,
                context_len: context_len as u8,
                word,
            });
        };
        for word in words.clone() {
            add(0, word, trie.unigrams[word as usize].log10_probability);
        }
        for (context, context_len) in contexts.iter().zip(1..) {
            let level = &trie.levels[context_len - 1];
            let followers = trie.followers(context_len, context.slot);
            let start = level.first_from(followers.clone(), words.start);
            for slot in start..level.first_from(start..followers.end, words.end) {
                add(context_len, level.word(slot), level.log10_probability(slot));
            }
        }
        Self {
            trie,
            history: *history,
            candidates: candidates.into(),
        }
    }

    fn follows_longer_context(&self, candidate: &Candidate) -> bool {
        let contexts = self.trie.contexts(&self.history).iter().zip(1..);
        contexts
            .skip(candidate.context_len.into())
            .any(|(context, len)| {
                let followers = self.trie.followers(len, context.slot);
                self.trie.find(len, followers, candidate.word) != NO_SLOT
            })
    }
}

impl Iterator for Predictions<'_> {
    type Item = Prediction;

    fn next(&mut self) -> Option<Prediction> {
        loop {
            let best = self.candidates.pop()?;
            if !self.follows_longer_context(&best) {
                return Some(Prediction {
                    word: best.word,
                    log10_probability: best.log10_probability,
                });
            }
        }
    }
}

/// Ties go as they do in the hash tables: to the longer context, and then to the first word.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        let rest = |candidate: &Self| (candidate.context_len, Reverse(candidate.word));
        let by_probability = self.log10_probability.total_cmp(&other.log10_probability);
        by_probability.then_with(|| rest(self).cmp(&rest(other)))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}
