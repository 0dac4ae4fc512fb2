//! Lists the n-grams of the tables in ascending order.
//!
//! An entry knows its context only by a slot, and slots follow no order. But once an order has been
//! listed, each of its slots has a *rank* in that list. Sorting the next order by the rank of the
//! context and then by word puts it in ascending order too.
//!
//! Nothing is looked up by its hash, so this also works on a file of an unknown layout.

use super::entry::Entry;
use super::tables::Order;
use crate::lm::ngram::{BackoffWeight, Listed};
use crate::machine::{Bits, Threads};
use crate::memory::{self, Purpose, Shortage};

/// Calls `take` with each n-gram: the shorter first, and those of one length in ascending order.
///
/// The outer error says that memory ran out, and the inner one is the first that `take` returned.
pub(crate) fn try_for_each_ngram<E>(
    orders: &[Order],
    mut take: impl FnMut(Listed) -> Result<(), E>,
) -> Result<Result<(), E>, Shortage> {
    let mut contexts = ListedOrder::of_the_empty_context();
    for (index, order) in orders.iter().enumerate() {
        let followed = followed_slots(order, orders.get(index + 1))?;
        let mut previous_context = None;
        let ngrams = sorted_ngrams(&order.table, &contexts)?;
        let ngram_len = contexts.ngram_len + 1;
        let mut listed = ListedOrder {
            ngram_len,
            symbols: memory::with_capacity(ngrams.len() * ngram_len, Purpose::Listing)?,
            ranks: memory::filled(None, order.table.len(), Purpose::Listing)?,
        };
        for (ngram, rank) in ngrams.iter().zip(0..) {
            let context = contexts.symbols_of(ngram.context_rank);
            listed.symbols.extend_from_slice(context);
            listed.symbols.push(ngram.word);
            listed.ranks[ngram.slot as usize] = Some(rank);

            let outcome = take(Listed {
                symbols: listed.symbols_of(rank),
                log10_probability: ngram.log10_probability,
                backoff: ngram.backoff,
                has_followers: followed.contains(ngram.slot),
                is_first_follower: previous_context != Some(ngram.context_rank),
            });
            previous_context = Some(ngram.context_rank);
            if outcome.is_err() {
                return Ok(outcome);
            }
        }
        contexts = listed;
    }
    Ok(Ok(()))
}

/// The slots of an order that are the context of an n-gram of the next.
fn followed_slots(order: &Order, longer: Option<&Order>) -> Result<Bits, Shortage> {
    let len = order.table.len() as u32;
    let mut followed = Bits::new(len)?;
    for entry in longer.map_or(&[][..], |longer| &longer.table) {
        if !entry.is_empty() && entry.context_slot < len {
            followed.insert(entry.context_slot);
        }
    }
    Ok(followed)
}

/// What is kept of an order that has been listed, in order to list the next.
struct ListedOrder {
    ngram_len: usize,
    /// The symbols of its n-grams in ascending order, with nothing between them.
    symbols: Vec<u32>,
    /// For each slot of its table, the rank of the n-gram there.
    ranks: Vec<Option<u32>>,
}

impl ListedOrder {
    /// What comes before the unigrams: one n-gram of no words, at slot 0.
    fn of_the_empty_context() -> Self {
        Self {
            ngram_len: 0,
            symbols: Vec::new(),
            ranks: vec![Some(0)],
        }
    }

    #[inline]
    fn symbols_of(&self, rank: u32) -> &[u32] {
        let start = rank as usize * self.ngram_len;
        &self.symbols[start..start + self.ngram_len]
    }
}

/// An n-gram as it is sorted. It carries its values along, which saves a random read of the table.
struct RankedNgram {
    context_rank: u32,
    word: u32,
    slot: u32,
    log10_probability: f32,
    backoff: BackoffWeight,
}

/// The n-grams of a table in ascending order, given the order below it.
fn sorted_ngrams(table: &[Entry], contexts: &ListedOrder) -> Result<Vec<RankedNgram>, Shortage> {
    let filled_slots = table.iter().filter(|entry| !entry.is_empty()).count();
    let mut ngrams = memory::with_capacity(filled_slots, Purpose::Listing)?;
    for (entry, slot) in table.iter().zip(0..) {
        if entry.is_empty() {
            continue;
        }
        // Only a file that was tampered with has an n-gram whose context is missing.
        let Some(&Some(context_rank)) = contexts.ranks.get(entry.context_slot as usize) else {
            continue;
        };
        let ngram = RankedNgram {
            context_rank,
            word: entry.word,
            slot,
            log10_probability: entry.log10_probability,
            backoff: entry.backoff,
        };
        memory::push(&mut ngrams, ngram, Purpose::Listing)?;
    }

    let threads = Threads::all(ngrams.len());
    threads.sort_by_key(&mut ngrams, |ngram| (ngram.context_rank, ngram.word));
    Ok(ngrams)
}
