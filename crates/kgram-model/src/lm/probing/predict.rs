//! The most probable next words: a merge of the followers of each context, best block first.
//!
//! A word belongs to the longest context that it follows, and is passed over in the shorter ones.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ops::Range;

use super::followers::BLOCK;
use super::hash_table::{NOWHERE, find, hash_after, key};
use super::tables::{Backoff, entry};
use crate::lm::state::State;

/// Symbols with their probabilities, falling.
pub(crate) struct Predictions<'a> {
    model: &'a Backoff,
    state: State,
    candidates: BinaryHeap<Candidate>,
}

/// One follower, on level 0, or a block of them.
struct Candidate {
    /// The greatest in it, after backing off.
    probability: f32,
    context_len: u8,
    level: u8,
    index: u32,
}

impl<'a> Predictions<'a> {
    pub(crate) fn new(model: &'a Backoff, state: &State, words: &Range<u32>) -> Self {
        let mut this = Self {
            model,
            state: *state,
            candidates: BinaryHeap::with_capacity(512),
        };
        let places = model.contexts(state).iter().map(|context| context.place);
        for ((place, order), len) in [0].into_iter().chain(places).zip(model.orders()).zip(0..) {
            // The whole blocks in the middle are left to the next level.
            let (mut range, mut level) = (order.followers.range(&order.entries, place, words), 0);
            while let blocks = (range.start.div_ceil(BLOCK)..range.end / BLOCK)
                && !blocks.is_empty()
                && order.followers.level(level + 1).is_some()
            {
                this.add(len, level, range.start..blocks.start * BLOCK);
                this.add(len, level, blocks.end * BLOCK..range.end);
                (range, level) = (blocks, level + 1);
            }
            this.add(len, level, range);
        }
        this
    }

    fn add(&mut self, context_len: u8, level: u8, indexes: Range<u32>) {
        let (orders, len) = (self.model.orders(), usize::from(context_len));
        let (order, longer) = (&orders[len], &self.model.contexts(&self.state)[len..]);
        let weights = longer.iter().zip(&orders[len..]);
        let weights = weights.map(|(context, order)| entry(&order.entries, context.place).backoff);
        let maxima = (level > 0).then(|| order.followers.level(level)).flatten();
        self.candidates.extend(indexes.map(|index| {
            let own = match maxima {
                Some(maxima) => maxima[index as usize],
                None => order.entries[order.followers.place(index) as usize].probability,
            };
            // Added in this order, the weights give just what scoring does.
            let probability = weights.clone().fold(own, |sum, weight| sum + weight);
            Candidate {
                probability,
                context_len,
                level,
                index,
            }
        }));
    }

    fn follows_longer_context(&self, len: usize, word: u32) -> bool {
        let mut longer = self
            .model
            .contexts(&self.state)
            .iter()
            .zip(&self.model.orders()[1..])
            .skip(len);
        longer.any(|(context, order)| {
            find(
                &order.entries,
                hash_after(context.hash, word),
                key(context.place, word),
            ) != NOWHERE
        })
    }
}

impl Iterator for Predictions<'_> {
    type Item = (u32, f32);

    fn next(&mut self) -> Option<(u32, f32)> {
        loop {
            let Candidate {
                probability,
                context_len,
                level,
                index,
            } = self.candidates.pop()?;
            if level > 0 {
                self.add(context_len, level - 1, index * BLOCK..(index + 1) * BLOCK);
                continue;
            }
            let order = &self.model.orders()[usize::from(context_len)];
            let word = order.entries[order.followers.place(index) as usize].word;
            if !self.follows_longer_context(context_len.into(), word) {
                return Some((word, probability));
            }
        }
    }
}

impl Candidate {
    /// Among equals, a longer context comes first, and then the lower word.
    fn tie_break(&self) -> (u8, Reverse<u32>) {
        (
            self.context_len,
            Reverse(self.index * BLOCK.pow(self.level.into())),
        )
    }
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.probability
            .total_cmp(&other.probability)
            .then_with(|| self.tie_break().cmp(&other.tie_break()))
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
