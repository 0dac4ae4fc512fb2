//! The most probable next words, best first.
//!
//! A word is scored by the longest context that it follows, plus the back-off weights of the longer
//! ones. Those weights are the same for all followers of one context. So the answer is a merge of
//! the followers of each context, from the empty one up, in which a word is passed over if it also
//! follows a longer context.
//!
//! The merge is a heap. It holds whole blocks of followers under their greatest probabilities, and
//! a block is opened only when it comes to the top. So no word that is still in the heap, alone or
//! in a block, is more probable than one that has come out.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::entry::{EMPTY_CONTEXT, Location};
use super::followers::BLOCK_LEN;
use super::hash_table::{entry_at, find};
use super::history::History;
use super::tables::{Order, ProbingTables};

/// Room for the candidates that the first few predictions take, so that the heap seldom grows.
const USUAL_CANDIDATES: usize = 512;

/// A word that may come next.
pub(crate) struct Prediction {
    pub(crate) word: u32,
    pub(crate) log10_probability: f32,
}

/// Gives each word of a range once, the most probable first.
pub(crate) struct Predictions<'a> {
    tables: &'a ProbingTables,
    history: History,
    candidates: BinaryHeap<Candidate>,
}

/// One follower of a context, or a whole block of them.
struct Candidate {
    /// That of the most probable follower in it, with the weights of the longer contexts added.
    log10_probability: f32,
    context_len: u8,
    /// Its level among the [`Followers`](super::Followers). A single follower is on level 0.
    level: u8,
    /// Its position on that level.
    position: u32,
}

impl<'a> Predictions<'a> {
    /// Predicts among the words whose symbols are in `words`.
    pub(crate) fn new(tables: &'a ProbingTables, history: &History, words: &Range<u32>) -> Self {
        let mut predictions = Self {
            tables,
            history: *history,
            candidates: BinaryHeap::with_capacity(USUAL_CANDIDATES),
        };
        predictions.add_followers(0, EMPTY_CONTEXT, words);
        for (context, context_len) in tables.contexts(history).iter().zip(1..) {
            predictions.add_followers(context_len, context.slot, words);
        }
        predictions
    }

    /// The order in which the followers of a context are: that of the n-grams one word longer.
    fn order_after(&self, context_len: u8) -> &'a Order {
        &self.tables.orders()[usize::from(context_len)]
    }

    /// Adds those of `words` that follow a context, in as few candidates as will cover them
    /// exactly.
    fn add_followers(&mut self, context_len: u8, context_slot: u32, words: &Range<u32>) {
        let Order { table, followers } = self.order_after(context_len);
        let mut positions = followers.positions(table, context_slot, words);
        let mut level = 0;
        loop {
            let whole_blocks = positions.start.div_ceil(BLOCK_LEN)..positions.end / BLOCK_LEN;
            if whole_blocks.is_empty() || followers.maxima(level + 1).is_none() {
                self.add_candidates(context_len, level, positions);
                return;
            }

            // Only the two ragged ends are added on this level. The next covers what is between.
            let before_blocks = positions.start..whole_blocks.start * BLOCK_LEN;
            let after_blocks = whole_blocks.end * BLOCK_LEN..positions.end;
            self.add_candidates(context_len, level, before_blocks);
            self.add_candidates(context_len, level, after_blocks);
            positions = whole_blocks;
            level += 1;
        }
    }

    /// Adds a candidate for each of some positions on one level.
    fn add_candidates(&mut self, context_len: u8, level: u8, positions: Range<u32>) {
        let Order { table, followers } = self.order_after(context_len);
        let maxima = followers.maxima(level);

        // The context at index i has i + 1 words, and so has the order at index i.
        let first_longer = usize::from(context_len);
        let longer_contexts = &self.tables.contexts(&self.history)[first_longer..];
        let their_orders = &self.tables.orders()[first_longer..];

        let candidates = positions.map(|position| {
            let own = match maxima {
                Some(maxima) => maxima[position as usize],
                None => followers.entry(table, position).log10_probability,
            };
            Candidate {
                log10_probability: back_off(own, longer_contexts, their_orders),
                context_len,
                level,
                position,
            }
        });
        self.candidates.extend(candidates);
    }

    /// Adds the parts of a block. Only whole blocks become candidates, so all the parts exist.
    fn open_block(&mut self, block: &Candidate) {
        let first = block.position * BLOCK_LEN;
        self.add_candidates(block.context_len, block.level - 1, first..first + BLOCK_LEN);
    }

    /// Whether `word` follows one of the history's contexts that has more than `context_len` words.
    fn follows_longer_context(&self, context_len: u8, word: u32) -> bool {
        let contexts = self.tables.contexts(&self.history);
        let orders_after = &self.tables.orders()[1..];
        contexts
            .iter()
            .zip(orders_after)
            .skip(usize::from(context_len))
            .any(|(&context, order)| find(&order.table, context, word).is_found())
    }
}

/// Adds the weights of some contexts, each of which is in the order beside it.
///
/// They are added one by one from the shortest context, as scoring does. Adding their sum would
/// round differently, and a prediction has to have exactly the score of its word.
#[inline]
fn back_off(mut log10_probability: f32, contexts: &[Location], orders: &[Order]) -> f32 {
    for (context, order) in contexts.iter().zip(orders) {
        let weight = entry_at(&order.table, context.slot).backoff;
        log10_probability = weight.apply_to(log10_probability);
    }
    log10_probability
}

impl Iterator for Predictions<'_> {
    type Item = Prediction;

    fn next(&mut self) -> Option<Prediction> {
        while let Some(best) = self.candidates.pop() {
            if best.level > 0 {
                self.open_block(&best);
                continue;
            }
            let Order { table, followers } = self.order_after(best.context_len);
            let word = followers.entry(table, best.position).word;
            if !self.follows_longer_context(best.context_len, word) {
                return Some(Prediction {
                    word,
                    log10_probability: best.log10_probability,
                });
            }
        }
        None
    }
}

impl Candidate {
    /// The position on level 0 of its first follower.
    fn first_follower(&self) -> u32 {
        self.position * BLOCK_LEN.pow(self.level.into())
    }
}

/// The greatest comes out of the heap first. Among equally probable candidates that is the one
/// after the longer context, and then the one whose words sort first.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.log10_probability
            .total_cmp(&other.log10_probability)
            .then_with(|| self.context_len.cmp(&other.context_len))
            .then_with(|| other.first_follower().cmp(&self.first_follower()))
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
