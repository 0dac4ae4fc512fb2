//! The tables of all orders, and how they score a word.
//!
//! A word's log10 probability is that of the longest n-gram that ends with it, plus the back-off
//! weights of the longer contexts, which it never followed.

use std::hint::select_unpredictable;

use super::entry::{EMPTY_CONTEXT, Entry, Location, NO_SLOT, key};
use super::followers::Followers;
use super::hash_table::{entry_at, find};
use super::history::History;
use crate::MAX_ORDER;
use crate::lm::ngram::Markers;
use crate::machine::Threads;
use crate::memory::{Purpose, Shortage};
use crate::store::{Aligned, Column};

/// The n-grams of one length.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    /// A hash table, except that the unigrams lie at their symbols.
    pub(crate) table: Column<Entry>,
    pub(crate) followers: Followers,
}

/// All n-grams of a model. A clone shares them.
///
/// The tables may come from a file that was tampered with, and a history from another model. So a
/// slot that is read from an entry or a history is never trusted to be within its table.
#[derive(Clone, Debug)]
pub(crate) struct ProbingTables {
    /// There are from 1 to [`MAX_ORDER`], and the unigrams come first.
    orders: Vec<Order>,
    markers: Markers,
    /// The hash of the empty context, from which all other hashes follow.
    seed: u32,
}

/// What scoring a word found.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    pub(crate) log10_probability: f32,
    /// The length of the longest n-gram that ends with the word.
    pub(crate) ngram_len: usize,
    pub(crate) is_unknown: bool,
}

impl ProbingTables {
    /// Takes a filled table for each order, and indexes their followers.
    pub(crate) fn new(
        tables: Vec<Aligned<Entry>>,
        markers: Markers,
        seed: u32,
    ) -> Result<Self, Shortage> {
        let slot_count = tables.iter().map(|table| table.len()).sum();
        Self::with_threads(Threads::all(slot_count), tables, markers, seed)
    }

    /// As [`Self::new`]. With only the caller's thread it takes one order at a time, in less memory.
    pub(crate) fn with_threads(
        across_orders: Threads,
        tables: Vec<Aligned<Entry>>,
        markers: Markers,
        seed: u32,
    ) -> Result<Self, Shortage> {
        let followers = across_orders.collect(tables.len(), Purpose::Index, |index| {
            let threads = Threads::all(tables[index].len());
            Followers::new(threads, &tables[index], markers)
        })?;

        let mut orders = Vec::new();
        for (table, followers) in tables.into_iter().zip(followers) {
            let table = table.freeze();
            orders.push(Order {
                table,
                followers: followers?,
            });
        }
        Ok(Self {
            orders,
            markers,
            seed,
        })
    }

    /// Takes the orders of a file. Returns `None` if they break what the other methods rely on.
    pub(crate) fn from_orders(orders: Vec<Order>, markers: Markers, seed: u32) -> Option<Self> {
        if !(1..=MAX_ORDER).contains(&orders.len()) {
            return None;
        }
        let is_too_long = |order: &Order| order.table.len() >= NO_SLOT as usize;
        if orders.iter().any(is_too_long) {
            return None;
        }
        if !has_each_symbol_in_its_slot(&orders[0].table, markers) {
            return None;
        }
        Some(Self {
            orders,
            markers,
            seed,
        })
    }

    #[inline]
    pub(crate) fn orders(&self) -> &[Order] {
        &self.orders
    }

    #[inline]
    pub(crate) fn markers(&self) -> Markers {
        self.markers
    }

    #[inline]
    pub(super) fn seed(&self) -> u32 {
        self.seed
    }

    /// The number of n-grams of each length from 1. Each takes a pass over its table.
    pub(crate) fn ngram_counts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.orders
            .iter()
            .map(|order| order.table.iter().filter(|entry| !entry.is_empty()).count())
    }

    /// The most words that a context can have.
    #[inline]
    pub(super) fn longest_context_len(&self) -> usize {
        self.orders.len() - 1
    }

    /// The contexts of a history, the shortest first. One from another model may have more than
    /// this model has orders for, and those are left out.
    #[inline]
    pub(super) fn contexts<'h>(&self, history: &'h History) -> &'h [Location] {
        let contexts = history.contexts();
        &contexts[..contexts.len().min(self.longest_context_len())]
    }

    /// Scores a symbol after a history, and moves the history on by it. Any number that is neither
    /// a word's symbol nor a marker stands for the unknown word.
    #[inline(always)]
    pub(crate) fn advance(&self, history: &mut History, symbol: u32) -> Match {
        let unigrams = &*self.orders[0].table;
        let has_unigram = (1..unigrams.len() as u32).contains(&symbol);
        let unknown = self.markers.unknown();
        let word = if has_unigram { symbol } else { unknown };

        // Begin with the word alone.
        let unigram = &unigrams[word as usize];
        let mut ngram = Location::of_unigram(self.seed, word);
        let mut log10_probability = unigram.log10_probability;
        let mut matched_len = 1;
        let mut len_to_remember = usize::from(unigram.backoff.is_context());

        // Then try it after each context, the shortest first. The loop goes on after a miss, since
        // a pruned model may have an n-gram without its suffix. It selects values where it could
        // branch, so that the next word's lookups can start while these entries are on their way.
        let context_count = self.contexts(history).len();
        for (index, neighbours) in (0..context_count).zip(self.orders.windows(2)) {
            let context_len = index + 1;
            let ngram_len = context_len + 1;
            let context_table = &*neighbours[0].table;
            let ngram_table = &*neighbours[1].table;

            // For the next word, the n-gram of the last round takes the place of this context.
            let context = history.contexts()[index];
            history.set_context(context_len, ngram);

            ngram = find(ngram_table, context, word);
            let entry = entry_at(ngram_table, ngram.slot);
            let weight = entry_at(context_table, context.slot).backoff;
            let backed_off = weight.apply_to(log10_probability);

            let is_found = ngram.is_found();
            let is_context = entry.backoff.is_context();
            log10_probability = select_unpredictable(is_found, entry.log10_probability, backed_off);
            matched_len = select_unpredictable(is_found, ngram_len, matched_len);
            len_to_remember = select_unpredictable(is_context, ngram_len, len_to_remember);
        }
        history.set_context(context_count + 1, ngram);
        history.set_len(len_to_remember.min(self.longest_context_len()));

        Match {
            log10_probability,
            ngram_len: matched_len,
            is_unknown: word == unknown,
        }
    }
}

/// Whether the unigrams are exactly the model's symbols, each at the slot of its own number.
fn has_each_symbol_in_its_slot(unigrams: &[Entry], markers: Markers) -> bool {
    if unigrams.len() != markers.symbol_count() {
        return false;
    }
    unigrams
        .iter()
        .zip(0..)
        .all(|(entry, symbol)| entry.key() == key(EMPTY_CONTEXT, symbol))
}
