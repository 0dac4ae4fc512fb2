//! Puts smoothed orders into the hash tables of a model.
//!
//! A smoothed n-gram names its context by a number, and an entry of a table names it by a slot. So
//! the location of each n-gram is noted as it is inserted, for the next order to use.

use super::in_memory::SmoothedOrder;
use crate::Error;
use crate::lm::ngram::{BackoffWeight, Markers};
use crate::lm::probing::{Entry, Filler, Location, NewNgram, ProbingTables, empty_table};
use crate::machine::Threads;
use crate::memory::{Purpose, Shortage};
use crate::store::Aligned;
use crate::vocabulary::PADDING;

/// Takes the orders from the unigrams up.
pub(super) struct TablesBuilder {
    markers: Markers,
    seed: u32,
    tables: Vec<Aligned<Entry>>,
    /// Where each n-gram of the latest order went, by its number. It means nothing for one that was
    /// pruned, but no n-gram that is kept has such a context.
    locations: Aligned<Location>,
}

impl TablesBuilder {
    pub(super) fn new(markers: Markers, seed: u32) -> Result<Self, Shortage> {
        Ok(Self {
            markers,
            seed,
            tables: Vec::new(),
            locations: Aligned::zeroed(0, Purpose::Ngrams)?,
        })
    }

    pub(super) fn add_order(&mut self, order: SmoothedOrder) -> Result<(), Error> {
        if self.tables.is_empty() {
            self.add_unigrams(&order)?;
            return Ok(());
        }
        self.add_hash_table(&order)
    }

    pub(super) fn finish(self) -> Result<ProbingTables, Shortage> {
        // Indexing the followers takes much memory, so the locations are freed first.
        drop(self.locations);
        ProbingTables::new(self.tables, self.markers, self.seed)
    }

    /// A unigram's number, its symbol and its slot are all the same.
    fn add_unigrams(&mut self, order: &SmoothedOrder) -> Result<(), Shortage> {
        let values = Values::of(order);
        let symbol_count = self.markers.symbol_count();
        let mut table =
            Aligned::from_fn(Threads::Caller, symbol_count, Purpose::Ngrams, |symbol| {
                let log10_probability = values.log10_probabilities[symbol];
                Entry::unigram(symbol as u32, log10_probability, values.backoff(symbol))
            })?;
        table[PADDING as usize] = Entry::ABSENT;
        self.tables.push(table);

        self.locations =
            Aligned::from_fn(Threads::Caller, symbol_count, Purpose::Ngrams, |symbol| {
                Location::of_unigram(self.seed, symbol as u32)
            })?;
        Ok(())
    }

    fn add_hash_table(&mut self, order: &SmoothedOrder) -> Result<(), Error> {
        let values = Values::of(order);
        let context_locations: &[Location] = &self.locations;
        let kept = order
            .ngrams
            .iter()
            .enumerate()
            .filter(|(_, ngram)| order.pruning.keeps(ngram.occurrences));
        let mut table = empty_table(kept.clone().count())?;
        let new_ngrams = kept.map(|(number, ngram)| NewNgram {
            number,
            context: context_locations[ngram.context as usize],
            word: ngram.word,
            log10_probability: values.log10_probabilities[number],
            backoff: values.backoff(number),
        });

        let mut locations = Aligned::zeroed(order.ngrams.len(), Purpose::Ngrams)?;
        insert_all(&mut table, new_ngrams, &mut locations)?;
        self.tables.push(table);
        self.locations = locations;
        Ok(())
    }
}

/// Inserts n-grams, and notes the location of each under its number.
fn insert_all(
    table: &mut [Entry],
    ngrams: impl Iterator<Item = NewNgram>,
    locations: &mut [Location],
) -> Result<(), Error> {
    let filler = Filler::new(table);
    for ngram in filler.prefetching(ngrams) {
        // The counts of whole sentences give no n-gram twice.
        let Some(location) = filler.insert(&ngram) else {
            return Err(Error::PartialCounts);
        };
        locations[ngram.number] = location;
    }
    Ok(())
}

/// The values of an order as plain slices, which are quicker to index than [`Aligned`] arrays.
struct Values<'o> {
    log10_probabilities: &'o [f32],
    backoff_weights: Option<&'o [BackoffWeight]>,
}

impl<'o> Values<'o> {
    fn of(order: &'o SmoothedOrder) -> Self {
        Self {
            log10_probabilities: &order.log10_probabilities,
            backoff_weights: order.backoff_weights.as_deref(),
        }
    }

    #[inline]
    fn backoff(&self, number: usize) -> BackoffWeight {
        match self.backoff_weights {
            Some(weights) => weights[number],
            None => BackoffWeight::NOT_A_CONTEXT,
        }
    }
}
