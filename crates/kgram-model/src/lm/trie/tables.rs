//! The levels of all orders, and how they score a word. It gives what the hash tables would.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::level::Level;
use crate::MAX_ORDER;
use crate::lm::ngram::{BackoffWeight, Markers};
use crate::lm::probing::{History, Location, Match, NO_SLOT};
use crate::store::Column;

/// Unigrams are few, and every score backs off to them, so their numbers are kept exactly.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Unigram {
    pub(super) log10_probability: f32,
    pub(super) backoff: BackoffWeight,
    pub(super) start_of_followers: u32,
}

/// All n-grams of a model. A clone shares them. A slot in a history may be from another model.
#[derive(Clone, Debug)]
pub(crate) struct Trie {
    /// One for padding and for each symbol, and one more for the end of the followers.
    pub(super) unigrams: Column<Unigram>,
    /// The orders from the bigrams up.
    pub(super) levels: Arc<[Level]>,
    pub(super) markers: Markers,
}

impl Trie {
    #[inline]
    pub(crate) fn markers(&self) -> Markers {
        self.markers
    }

    pub(crate) fn ngram_counts(&self) -> Vec<usize> {
        let mut counts = vec![self.markers.end() as usize];
        counts.extend(self.levels.iter().map(|level| level.len as usize));
        counts
    }

    pub(crate) fn order(&self) -> usize {
        self.levels.len() + 1
    }

    /// Any number that is neither a word's symbol nor a marker stands for the unknown word.
    #[inline]
    pub(super) fn known_symbol(&self, symbol: u32) -> u32 {
        if (1..=self.markers.end()).contains(&symbol) {
            symbol
        } else {
            self.markers.unknown()
        }
    }

    /// Returns the slots of the followers of a context of so many words, which may be absent.
    #[inline(always)]
    pub(super) fn followers(&self, context_len: usize, slot: u32) -> Range<u32> {
        let slots = if context_len == 1 {
            match self.unigrams.get(slot as usize..) {
                Some([own, next, ..]) => own.start_of_followers..next.start_of_followers,
                _ => 0..0,
            }
        } else if slot < self.levels[context_len - 2].len {
            self.levels[context_len - 2].followers(slot)
        } else {
            0..0
        };
        let end = slots.end.min(self.levels[context_len - 1].len);
        slots.start.min(end)..end
    }

    /// Returns the back-off weight of an n-gram, which may be absent.
    #[inline(always)]
    pub(super) fn backoff(&self, ngram_len: usize, slot: u32) -> BackoffWeight {
        if ngram_len == 1 {
            let unigram = self.unigrams.get(slot as usize);
            return unigram.map_or(BackoffWeight::NOT_A_CONTEXT, |unigram| unigram.backoff);
        }
        let level = &self.levels[ngram_len - 2];
        if slot < level.len {
            level.backoff(slot)
        } else {
            BackoffWeight::NOT_A_CONTEXT
        }
    }

    /// Returns the slot of a word among some followers of a context of so many words, or [`NO_SLOT`].
    #[inline(always)]
    pub(super) fn find(&self, context_len: usize, followers: Range<u32>, word: u32) -> u32 {
        let level = &self.levels[context_len - 1];
        let slot = level.first_from(followers.clone(), word);
        if slot < followers.end && level.word(slot) == word {
            slot
        } else {
            NO_SLOT
        }
    }

    /// The contexts of a history, the shortest first, as far as the model has orders for them.
    #[inline]
    pub(super) fn contexts<'h>(&self, history: &'h History) -> &'h [Location] {
        let contexts = history.contexts();
        &contexts[..contexts.len().min(self.levels.len())]
    }

    /// Scores a symbol after a history, and moves the history on by it.
    #[inline(never)]
    pub(crate) fn advance(&self, history: &mut History, symbol: u32) -> Match {
        let word = self.known_symbol(symbol);
        let unigram = self.unigrams[word as usize];

        // The searches do not depend on each other, so the start of each is asked for first.
        let context_count = self.contexts(history).len();
        let mut followers = [const { 0..0 }; MAX_ORDER];
        for (index, context) in self.contexts(history).iter().enumerate() {
            let slots = self.followers(index + 1, context.slot);
            self.levels[index].prefetch(slots.start.midpoint(slots.end));
            followers[index] = slots;
        }

        let mut slot = word;
        let mut log10_probability = unigram.log10_probability;
        let mut matched_len = 1;
        let mut len_to_remember = usize::from(unigram.backoff.is_context());
        for context_len in 1..=context_count {
            let context = history.contexts()[context_len - 1];
            history.set_context(context_len, Location::of_slot(slot));

            slot = self.find(context_len, followers[context_len - 1].clone(), word);
            if slot == NO_SLOT {
                let weight = self.backoff(context_len, context.slot);
                log10_probability = weight.apply_to(log10_probability);
                continue;
            }
            let level = &self.levels[context_len - 1];
            log10_probability = level.log10_probability(slot);
            matched_len = context_len + 1;
            if level.backoff(slot).is_context() {
                len_to_remember = matched_len;
            }
        }
        history.set_context(context_count + 1, Location::of_slot(slot));
        history.set_len(len_to_remember.min(self.levels.len()));

        Match {
            log10_probability,
            ngram_len: matched_len,
            is_unknown: word == self.markers.unknown(),
        }
    }
}
