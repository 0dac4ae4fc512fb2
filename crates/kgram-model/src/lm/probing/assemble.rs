//! Builds the tables from lists of n-grams that were estimated elsewhere.
//!
//! The orders are built from the shortest up, because an entry names its context by its slot. But a
//! toolkit may prune an n-gram and keep a longer one that begins with it. Such a missing *prefix*
//! is put back, with the probability that backing off gives it and no back-off weight, which
//! changes no score. A table cannot grow, so the orders from that prefix's up are then built again.

use super::entry::{Entry, Location, hash_after};
use super::hash_table::{Filler, NewNgram, empty_table, entry_at, find, prefetch_buckets};
use super::tables::ProbingTables;
use crate::Error;
use crate::lm::ngram::{BackoffWeight, Markers};
use crate::machine::{Staged, Threads};
use crate::memory::{self, Purpose, Shortage};
use crate::store::Aligned;

/// The two numbers that an n-gram is given with, both to base 10.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Logarithms {
    pub(crate) probability: f32,
    pub(crate) backoff: f32,
}

impl Logarithms {
    /// Those of a prefix that was put back. Its probability can be worked out only once the shorter
    /// orders are built. Until then it is NaN, which the probability of no given n-gram is.
    const PUT_BACK: Self = Self {
        probability: f32::NAN,
        backoff: 0.0,
    };

    fn is_put_back(self) -> bool {
        self.probability.is_nan()
    }
}

/// The n-grams of one length, in any order.
#[derive(Clone, Debug)]
pub(crate) struct NgramList {
    pub(crate) ngram_len: usize,
    /// The symbols of each n-gram, with nothing between them.
    pub(crate) symbols: Vec<u32>,
    /// One for each n-gram.
    pub(crate) logarithms: Vec<Logarithms>,
}

impl NgramList {
    pub(crate) fn new(ngram_len: usize) -> Self {
        Self {
            ngram_len,
            symbols: Vec::new(),
            logarithms: Vec::new(),
        }
    }

    /// Makes room for one more n-gram.
    #[inline]
    pub(crate) fn reserve_one(&mut self) -> Result<(), Shortage> {
        memory::reserve(&mut self.symbols, self.ngram_len, Purpose::Ngrams)?;
        memory::reserve(&mut self.logarithms, 1, Purpose::Ngrams)
    }

    pub(crate) fn push(&mut self, symbols: &[u32], logarithms: Logarithms) -> Result<(), Shortage> {
        self.reserve_one()?;
        self.symbols.extend_from_slice(symbols);
        self.logarithms.push(logarithms);
        Ok(())
    }

    fn len(&self) -> usize {
        self.logarithms.len()
    }

    #[inline]
    fn ngram(&self, index: usize) -> &[u32] {
        let start = index * self.ngram_len;
        &self.symbols[start..start + self.ngram_len]
    }

    #[inline]
    fn context(&self, index: usize) -> &[u32] {
        &self.ngram(index)[..self.ngram_len - 1]
    }
}

/// Takes a list for each length from 1. Every word and every marker has to have a unigram.
pub(crate) fn assemble(
    mut lists: Vec<NgramList>,
    markers: Markers,
    seed: u32,
) -> Result<ProbingTables, Error> {
    let mut built = BuiltOrders {
        tables: vec![unigram_table(&lists[0], markers)?],
        seed,
    };
    while built.tables.len() < lists.len() {
        let (shorter_lists, later_lists) = lists.split_at_mut(built.tables.len());
        let next_list = &later_lists[0];
        let contexts = built.locate_contexts(next_list)?;
        let missing = built.missing_prefixes(next_list, &contexts)?;
        if missing.is_empty() {
            built.add_order(next_list, &contexts)?;
            continue;
        }

        // Put the prefixes back, and go back to the lowest order that has gained one.
        for prefix in missing {
            let order_index = prefix.len() - 1;
            shorter_lists[order_index].push(prefix, Logarithms::PUT_BACK)?;
            built.tables.truncate(order_index);
        }
    }

    // Indexing the followers takes much memory, so the lists are freed first.
    drop(lists);
    Ok(ProbingTables::new(built.tables, markers, seed)?)
}

fn unigram_table(unigrams: &NgramList, markers: Markers) -> Result<Aligned<Entry>, Error> {
    let mut table = Aligned::<Entry>::zeroed(markers.symbol_count(), Purpose::Ngrams)?;
    for (index, &word) in unigrams.symbols.iter().enumerate() {
        let entry = &mut table[word as usize];
        if !entry.is_empty() {
            return Err(Error::RepeatedNgram { length: 1, index });
        }
        let given = unigrams.logarithms[index];
        *entry = Entry::unigram(word, given.probability, BackoffWeight::new(given.backoff));
    }
    Ok(table)
}

/// The tables that have been built so far, from the unigrams up.
struct BuiltOrders {
    tables: Vec<Aligned<Entry>>,
    seed: u32,
}

impl BuiltOrders {
    /// Looks for an n-gram of an order that is built, by way of each of its prefixes.
    fn locate(&self, ngram: &[u32]) -> Location {
        let mut location = Location::of_unigram(self.seed, ngram[0]);
        for (&word, table) in ngram[1..].iter().zip(&self.tables[1..]) {
            location = find(table, location, word);
        }
        location
    }

    /// Prefetches all that [`Self::locate`] will read.
    #[inline]
    fn prefetch(&self, ngram: &[u32]) {
        let mut hash = hash_after(self.seed, ngram[0]);
        for (&word, table) in ngram[1..].iter().zip(&self.tables[1..]) {
            hash = hash_after(hash, word);
            prefetch_buckets(table, hash);
        }
    }

    /// Looks for the context of each n-gram of the next order.
    fn locate_contexts(&self, list: &NgramList) -> Result<Aligned<Location>, Shortage> {
        let mut locations = Aligned::zeroed(list.len(), Purpose::Ngrams)?;
        Threads::all(list.len()).for_each_part(&mut locations, |first, part| {
            let contexts = (first..first + part.len())
                .map(|index| list.context(index))
                .inspect(|context| self.prefetch(context))
                .ahead();
            for (context, location) in contexts.zip(part) {
                *location = self.locate(context);
            }
        });
        Ok(locations)
    }

    /// The prefixes of the next order's n-grams that are not in the tables, each once.
    fn missing_prefixes<'l>(
        &self,
        list: &'l NgramList,
        contexts: &[Location],
    ) -> Result<Vec<&'l [u32]>, Shortage> {
        let mut missing = Vec::new();
        for (index, context) in contexts.iter().enumerate() {
            // A context is found by way of all its own prefixes, so then none is missing.
            if context.is_found() {
                continue;
            }
            for prefix_len in 2..list.ngram_len {
                let prefix = &list.ngram(index)[..prefix_len];
                if !self.locate(prefix).is_found() {
                    memory::push(&mut missing, prefix, Purpose::Ngrams)?;
                }
            }
        }
        missing.sort_unstable();
        missing.dedup();
        Ok(missing)
    }

    /// Builds the table of the next order, all of whose contexts were found.
    fn add_order(&mut self, list: &NgramList, contexts: &[Location]) -> Result<(), Error> {
        let mut table = empty_table(list.len())?;
        let filler = Filler::new(&mut table);
        let ngrams = (0..list.len()).map(|index| self.new_ngram(list, index, contexts[index]));
        for ngram in filler.prefetching(ngrams) {
            if filler.insert(&ngram).is_none() {
                return Err(Error::RepeatedNgram {
                    length: list.ngram_len,
                    index: ngram.number,
                });
            }
        }

        self.flag_contexts(contexts);
        self.tables.push(table);
        Ok(())
    }

    /// The n-gram at an index of the next order's list, ready for its table.
    #[inline]
    fn new_ngram(&self, list: &NgramList, index: usize, context: Location) -> NewNgram {
        let symbols = list.ngram(index);
        let given = list.logarithms[index];
        let log10_probability = if given.is_put_back() {
            self.backed_off_probability(symbols)
        } else {
            given.probability
        };
        NewNgram {
            number: index,
            context,
            word: symbols[symbols.len() - 1],
            log10_probability,
            backoff: BackoffWeight::new(given.backoff),
        }
    }

    /// The log10 probability that scoring gives to an n-gram that is not in the tables: that of its
    /// suffix, plus the back-off weight of its context.
    fn backed_off_probability(&self, ngram: &[u32]) -> f32 {
        let context = &ngram[..ngram.len() - 1];
        let suffix = &ngram[1..];
        // Both are one word shorter than the n-gram, so they belong in the same table.
        let table = &self.tables[suffix.len() - 1];

        // Every symbol has a unigram, so this ends.
        let suffix_location = self.locate(suffix);
        let of_suffix = if suffix_location.is_found() {
            entry_at(table, suffix_location.slot).log10_probability
        } else {
            self.backed_off_probability(suffix)
        };
        let weight = entry_at(table, self.locate(context).slot).backoff;
        weight.apply_to(of_suffix)
    }

    /// Records that longer n-grams begin with these, which are in the highest table so far.
    fn flag_contexts(&mut self, contexts: &[Location]) {
        let highest = self.tables.len() - 1;
        let table: &mut [Entry] = &mut self.tables[highest];
        for context in contexts {
            let entry = &mut table[context.slot as usize];
            entry.backoff = entry.backoff.as_context();
        }
    }
}
