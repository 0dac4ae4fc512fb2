//! Fills the hash tables of a model from the list of its n-grams.

use super::counting::Counted;
use super::smoothing::{Sequence, smooth};
use crate::Error;
use crate::lm::ngram::Listed;
use crate::lm::probing::{Entry, Filler, Location, NewNgram, ProbingTables, empty_table};
use crate::machine::Threads;
use crate::memory::{self, Purpose};
use crate::store::Aligned;
use crate::vocabulary::PADDING;

/// So many n-grams are inserted together, so that their buckets can be prefetched.
const BATCH_LEN: usize = 1024;

/// Returns about the most bytes that the tables of so many n-grams of each order take to build.
pub(crate) fn memory_for_tables(ngram_counts: &[u64]) -> u64 {
    // An n-gram has one and a half slots of 16 bytes, and a place among the followers. Sorting the
    // followers of an order takes as much as its table.
    let largest = ngram_counts.iter().copied().max().unwrap_or(0);
    29 * ngram_counts.iter().sum::<u64>() + 24 * largest
}

pub(crate) fn to_probing(counted: &mut Counted, seed: u32) -> Result<ProbingTables, Error> {
    let markers = counted.markers();
    let mut builder = Builder {
        seed,
        ngram_counts: counted.ngram_counts(),
        tables: Vec::new(),
        contexts: Vec::new().into_iter(),
        context: Location::default(),
        next_contexts: Vec::new(),
        batch: Vec::new(),
    };
    // The tables are made only once the n-grams are sorted, when the sorter has let go of its memory.
    smooth(counted, Sequence::PaddingFirst, |ngram| builder.add(ngram))??;
    builder.begin_order(builder.ngram_counts.len())?;
    builder.insert_batch()?;

    let tables = std::mem::take(&mut builder.tables);
    drop(builder);
    Ok(ProbingTables::with_threads(
        Threads::Caller,
        tables,
        markers,
        seed,
    )?)
}

struct Builder {
    seed: u32,
    ngram_counts: Vec<u64>,
    /// The last is that of the current order.
    tables: Vec<Aligned<Entry>>,
    /// Where the contexts of the current order are: those still to come, and the current one.
    contexts: std::vec::IntoIter<Location>,
    context: Location,
    /// The same for the next order, as far as they are known.
    next_contexts: Vec<Location>,
    /// The n-grams that are still to be inserted. The number of each is 1 if it has followers.
    batch: Vec<NewNgram>,
}

impl Builder {
    #[inline]
    fn add(&mut self, ngram: Listed) -> Result<(), Error> {
        self.begin_order(ngram.symbols.len())?;
        let word = ngram.word();
        if ngram.symbols.len() == 1 {
            self.tables[0][word as usize] =
                Entry::unigram(word, ngram.log10_probability, ngram.backoff);
            if ngram.has_followers {
                let location = Location::of_unigram(self.seed, word);
                memory::push(&mut self.next_contexts, location, Purpose::Ngrams)?;
            }
            return Ok(());
        }

        if ngram.is_first_follower {
            self.context = self.contexts.next().ok_or(Error::PartialCounts)?;
        }
        // All that has to be known once it is inserted is whether it has followers.
        self.batch.push(NewNgram {
            number: ngram.has_followers.into(),
            context: self.context,
            word,
            log10_probability: ngram.log10_probability,
            backoff: ngram.backoff,
        });
        if self.batch.len() == BATCH_LEN {
            self.insert_batch()?;
        }
        Ok(())
    }

    /// Moves on to the n-grams of this length, if it is not there yet.
    #[inline]
    fn begin_order(&mut self, ngram_len: usize) -> Result<(), Error> {
        if self.tables.is_empty() {
            let mut unigrams = Aligned::zeroed(self.ngram_counts[0] as usize + 1, Purpose::Ngrams)?;
            unigrams[PADDING as usize] = Entry::ABSENT;
            self.tables.push(unigrams);
        }
        while self.tables.len() < ngram_len {
            self.insert_batch()?;
            self.contexts = std::mem::take(&mut self.next_contexts).into_iter();
            let count = self.ngram_counts[self.tables.len()];
            self.tables.push(empty_table(
                usize::try_from(count).unwrap_or(usize::MAX / 4),
            )?);
        }
        Ok(())
    }

    fn insert_batch(&mut self) -> Result<(), Error> {
        let latest = self.tables.len() - 1;
        let filler = Filler::new(&mut self.tables[latest]);
        for ngram in filler.prefetching(self.batch.drain(..)) {
            let location = filler.insert(&ngram).expect("no n-gram is listed twice");
            if ngram.number == 1 {
                memory::push(&mut self.next_contexts, location, Purpose::Ngrams)?;
            }
        }
        Ok(())
    }
}
