//! Takes arrays of n-grams through [`kneser_ney`], and collects the results in arrays.
//!
//! The mathematics needs two things from other orders: how many longer n-grams end with an n-gram,
//! and the probability of its suffix. Here both are found by following the links to the suffixes.
//! Every array of an order is indexed by the numbers of its n-grams.

use super::from_table::LinkedNgram;
use super::kneser_ney::{self, Discounts, Evidence, Interpolation, Ngram, Pruning, Thresholds};
use crate::Error;
use crate::lm::ngram::{BackoffWeight, Markers};
use crate::machine::Threads;
use crate::memory::{Purpose, Shortage};
use crate::store::Aligned;

/// An order that is ready to be smoothed.
pub(super) struct CountedOrder {
    pub(super) ngram_len: usize,
    ngrams: Aligned<LinkedNgram>,
    adjusted_counts: Aligned<u64>,
    /// `None` if they could not be estimated.
    pub(super) discounts: Option<Discounts>,
}

/// Takes the n-grams of each length from 1, and works out their adjusted counts and discounts.
pub(super) fn adjust_counts(
    threads: Threads,
    orders: Vec<Aligned<LinkedNgram>>,
) -> Result<Vec<CountedOrder>, Error> {
    let counts_by_order = threads.collect(orders.len(), Purpose::Ngrams, |index| {
        let longer = orders.get(index + 1).map(|longer| &**longer);
        adjusted_counts(&orders[index], longer)
    })?;

    let mut counted_orders = Vec::new();
    for (ngrams, adjusted_counts) in orders.into_iter().zip(counts_by_order) {
        let adjusted_counts = adjusted_counts?;
        let ngram_len = counted_orders.len() + 1;
        // In whole sentences, an n-gram opens one or has something before it. Only unigrams can
        // have a count of 0, since there is one for every symbol, such as the unknown word.
        if ngram_len > 1 && adjusted_counts.contains(&0) {
            return Err(Error::PartialCounts);
        }
        let discounts = Discounts::estimate(adjusted_counts.iter().copied());
        counted_orders.push(CountedOrder {
            ngram_len,
            ngrams,
            adjusted_counts,
            discounts,
        });
    }
    Ok(counted_orders)
}

/// The adjusted counts of one order. `longer` is the next order, if there is one.
fn adjusted_counts(
    ngrams: &[LinkedNgram],
    longer: Option<&[LinkedNgram]>,
) -> Result<Aligned<u64>, Shortage> {
    let mut array = Aligned::<u64>::zeroed(ngrams.len(), Purpose::Ngrams)?;
    let counts: &mut [u64] = &mut array;

    // Each longer n-gram is one more distinct word before its suffix.
    for ngram in longer.unwrap_or_default() {
        counts[ngram.suffix as usize] += 1;
    }

    // The adjusted counts overwrite those numbers, which saves a second array.
    for (count, ngram) in counts.iter_mut().zip(ngrams) {
        *count = kneser_ney::adjusted_count(Evidence {
            occurrences: ngram.occurrences,
            words_before: *count,
            opens_sentence: ngram.opens_sentence(),
            is_longest: longer.is_none(),
        });
    }
    Ok(array)
}

/// An order with the values that a model stores. The pruned n-grams are still in it.
pub(super) struct SmoothedOrder {
    pub(super) ngrams: Aligned<LinkedNgram>,
    pub(super) pruning: Pruning,
    pub(super) log10_probabilities: Aligned<f32>,
    /// `None` for the highest order, whose n-grams are no contexts.
    pub(super) backoff_weights: Option<Aligned<BackoffWeight>>,
}

/// Smooths the orders from the unigrams up.
///
/// An n-gram's back-off weight comes from the group that follows it, which is in the next order. So
/// each order is held back until the next has been smoothed.
pub(super) struct Smoother {
    threads: Threads,
    markers: Markers,
    thresholds: Thresholds,
    /// The orders that are still to be smoothed.
    remaining: std::vec::IntoIter<CountedOrder>,
    /// The latest order that was smoothed. It is `None` once all have been handed out.
    held_back: Option<HeldBack>,
}

/// An order that has its probabilities, but no back-off weights yet.
struct HeldBack {
    order: SmoothedOrder,
    /// The next order is interpolated with these, which are more exact than the logarithms.
    probabilities: Aligned<f64>,
}

/// What smoothing one order gives.
struct PassResult {
    held_back: HeldBack,
    /// The back-off weights of the order below.
    weights_of_contexts: Aligned<BackoffWeight>,
}

impl Smoother {
    /// Takes the orders from the unigrams up, and smooths the unigrams.
    pub(super) fn new(
        threads: Threads,
        orders: Vec<CountedOrder>,
        markers: Markers,
        thresholds: Thresholds,
    ) -> Result<Self, Shortage> {
        let mut smoother = Self {
            threads,
            markers,
            thresholds,
            remaining: orders.into_iter(),
            held_back: None,
        };
        if let Some(unigrams) = smoother.remaining.next() {
            smoother.held_back = Some(smoother.smooth_unigrams(unigrams)?);
        }
        Ok(smoother)
    }

    /// Hands out the order that was held back, after smoothing the next one for its weights.
    pub(super) fn next_order(&mut self) -> Result<Option<SmoothedOrder>, Shortage> {
        let Some(HeldBack {
            mut order,
            probabilities,
        }) = self.held_back.take()
        else {
            return Ok(None);
        };
        if let Some(longer) = self.remaining.next() {
            let smoothed = self.smooth(longer, &probabilities)?;
            order.backoff_weights = Some(smoothed.weights_of_contexts);
            self.held_back = Some(smoothed.held_back);
        }
        Ok(Some(order))
    }

    fn smooth_unigrams(&self, unigrams: CountedOrder) -> Result<HeldBack, Shortage> {
        // The order below them has one n-gram, of no words. Nothing ever backs off from it, so its
        // weight is dropped.
        let uniform = kneser_ney::uniform_probability(self.markers.word_count());
        let mut held_back = self.smooth(unigrams, &[uniform])?.held_back;

        let start = self.markers.start() as usize;
        held_back.order.log10_probabilities[start] = kneser_ney::LOG10_PROBABILITY_OF_START;
        Ok(held_back)
    }

    /// Smooths an order, given the probabilities of the one below.
    fn smooth(
        &self,
        counted: CountedOrder,
        shorter_probabilities: &[f64],
    ) -> Result<PassResult, Shortage> {
        let discounts = counted.discounts.unwrap_or(Discounts::FALLBACK);
        let pruning = self.thresholds.pruning(counted.ngram_len);
        let mut probabilities = Aligned::zeroed(counted.ngrams.len(), Purpose::Ngrams)?;
        let mut weights_of_contexts =
            Aligned::zeroed(shorter_probabilities.len(), Purpose::Ngrams)?;
        let ngrams = stream(&counted, pruning, shorter_probabilities);
        collect_groups(
            Interpolation::new(ngrams, discounts),
            &mut probabilities,
            &mut weights_of_contexts,
        );

        let log10_probabilities = logarithms(self.threads, &probabilities)?;
        let order = SmoothedOrder {
            ngrams: counted.ngrams,
            pruning,
            log10_probabilities,
            backoff_weights: None,
        };
        Ok(PassResult {
            held_back: HeldBack {
                order,
                probabilities,
            },
            weights_of_contexts,
        })
    }
}

/// An n-gram of a stream, in which both it and its context are known by their numbers.
type NumberedNgram = Ngram<u32, u32>;

/// The n-grams of an order as the sorted stream that the mathematics reads.
fn stream(
    counted: &CountedOrder,
    pruning: Pruning,
    shorter_probabilities: &[f64],
) -> impl Iterator<Item = NumberedNgram> {
    let with_counts = counted.ngrams.iter().zip(counted.adjusted_counts.iter());
    with_counts
        .enumerate()
        .map(move |(number, (ngram, &adjusted_count))| Ngram {
            context: ngram.context,
            id: number as u32,
            is_kept: pruning.keeps(ngram.occurrences),
            adjusted_count,
            suffix_probability: shorter_probabilities[ngram.suffix as usize],
        })
}

/// Writes down the probability of each n-gram, and the back-off weight of each shorter n-gram.
fn collect_groups(
    mut interpolation: Interpolation<impl Iterator<Item = NumberedNgram>>,
    probabilities: &mut [f64],
    weights_of_contexts: &mut [BackoffWeight],
) {
    // This stays for a shorter n-gram that has no group, or whose whole group is pruned.
    weights_of_contexts.fill(BackoffWeight::NOT_A_CONTEXT);

    while let Some(group) = interpolation.next_group() {
        for (&number, probability) in group.probabilities() {
            probabilities[number as usize] = probability;
        }
        if let Some(weight) = group.backoff_weight() {
            let weight = BackoffWeight::of_context(kneser_ney::log10_of_weight(weight));
            weights_of_contexts[*group.context() as usize] = weight;
        }
    }
}

fn logarithms(threads: Threads, probabilities: &[f64]) -> Result<Aligned<f32>, Shortage> {
    Aligned::from_fn(threads, probabilities.len(), Purpose::Ngrams, |number| {
        kneser_ney::log10_of_probability(probabilities[number])
    })
}
