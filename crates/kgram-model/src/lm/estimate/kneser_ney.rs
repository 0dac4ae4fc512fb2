//! Interpolated modified Kneser-Ney.
//!
//! A gram gives up a discount from its count, and what the grams after one context give up is
//! shared out as the next shorter context would.

use super::from_table::{Gram, grams};
use crate::Error;
use crate::counts::Table;
use crate::lm::probing::hash_table::{Entry, empty_table, hash_after, insert, try_fill};
use crate::lm::probing::tables::{Backoff, Markers};
use crate::lm::state::Context;
use crate::machine::Threads;
use crate::store::Aligned;

/// What is taken from a count of 0, 1, 2, and 3 or more.
type Discounts = [f64; 4];

const FALLBACK: Discounts = [0.0, 0.5, 1.0, 1.5];

/// The convention for the start of a sentence, which is never predicted.
const NEVER: f32 = -99.0;

/// Returns the model, and for each order whether it took the fallback discounts.
pub(crate) fn estimate(
    table: &Table,
    markers: Markers,
    seed: u32,
    prune: u64,
) -> Result<(Backoff, Vec<bool>), Error> {
    let threads = Threads::all(table.len() as usize);
    let grams = grams(threads, table, markers)?;
    let counts = threads.collect(grams.len(), |at| {
        adjusted_counts(&grams[at], grams.get(at + 1).map(|longer| &**longer))
    });
    if counts[1..].iter().any(|counts| counts.contains(&0)) {
        return Err(Error::PartialCounts);
    }
    let fallbacks = Vec::from_iter(counts.iter().map(|counts| discounts(counts).is_none()));

    // All unknown words together are one more word, and the start is none.
    let mut shorter = Aligned::from_fn(threads, 1, |_| 1.0 / f64::from(markers.0 + 2));
    let mut levels = grams
        .into_iter()
        .zip(counts)
        .zip(1..)
        .map(|((grams, counts), len)| {
            let least = if len == 1 { 0 } else { prune.saturating_add(1) };
            let (probabilities, weights) = interpolate(&grams, &counts, least, &shorter);
            let logarithms = Aligned::from_fn(threads, grams.len(), |at| {
                (probabilities[at] as f32).log10().min(0.0)
            });
            shorter = probabilities;
            (
                Level {
                    grams,
                    least,
                    logarithms,
                },
                weights,
            )
        });
    // A level's back-off weights come with the next level, and the one after is worked out meanwhile.
    let (mut level, mut next) = (levels.next().map(|(level, _)| level), levels.next());
    let (mut tables, mut contexts) = (Vec::new(), None);
    while let Some(current) = level {
        let (longer, weights) = next.unzip();
        let fill = || current.table(contexts.as_deref(), weights.as_deref(), markers, seed);
        let (filled, after) = threads.join(fill, || levels.next());
        let (table, places) = filled?;
        tables.push(table);
        (level, next, contexts) = (longer, after, Some(places));
    }
    Ok((Backoff::new(tables, markers, seed), fallbacks))
}

/// The grams of one length, with the logarithms of their probabilities.
struct Level {
    grams: Aligned<Gram>,
    /// The fewest occurrences of one that is not pruned.
    least: u64,
    logarithms: Aligned<f32>,
}

impl Level {
    /// Makes its table, given where the shorter grams are. Returns where its own are too.
    fn table(
        &self,
        shorter: Option<&[Context]>,
        weights: Option<&[f32]>,
        markers: Markers,
        seed: u32,
    ) -> Result<(Aligned<Entry>, Aligned<Context>), Error> {
        let (grams, logarithms) = (&*self.grams, &*self.logarithms);
        let entry = |at: usize, context: u32| Entry {
            word: grams[at].word,
            context,
            probability: logarithms[at],
            backoff: weights.map_or(Entry::ABSENT.backoff, |weights| weights[at]),
        };
        let Some(shorter) = shorter else {
            let mut table = Aligned::from_fn(Threads::Caller, grams.len(), |at| entry(at, 0));
            (table[0], table[markers.start() as usize].probability) = (Entry::ABSENT, NEVER);
            let context = |at| Context {
                place: at as u32,
                hash: hash_after(seed, at as u32),
            };
            return Ok((
                table,
                Aligned::from_fn(Threads::Caller, grams.len(), context),
            ));
        };
        let kept = (0..grams.len()).filter(|&at| grams[at].occurrences >= self.least);
        let (mut table, mut contexts) = (
            empty_table(kept.clone().count())?,
            Aligned::zeroed(grams.len()),
        );
        let (context, places) = (
            |at: usize| shorter[grams[at].context as usize],
            &mut *contexts,
        );
        let hash = |&at: &usize| hash_after(context(at).hash, grams[at].word);
        try_fill(&mut table, kept, hash, |table, hash, at| {
            let place = insert(table, hash, entry(at, context(at).place));
            place
                .map(|place| places[at] = Context { place, hash })
                .ok_or(())
        })
        .map_err(|()| Error::PartialCounts)?;
        Ok((table, contexts))
    }
}

/// The longest grams, and those that open a sentence, keep their counts. Any other counts the
/// distinct words that come before it.
fn adjusted_counts(grams: &[Gram], longer: Option<&[Gram]>) -> Aligned<u64> {
    let own = |gram: &Gram| {
        if longer.is_none() || gram.opens_sentence == 1 {
            gram.occurrences
        } else {
            0
        }
    };
    let mut counts = Aligned::from_fn(Threads::Caller, grams.len(), |at| own(&grams[at]));
    let by_number = &mut *counts;
    longer
        .into_iter()
        .flatten()
        .for_each(|gram| by_number[gram.suffix as usize] += 1);
    counts
}

/// Returns `None` if the counts are too few to tell.
fn discounts(counts: &[u64]) -> Option<Discounts> {
    let mut grams = [0u64; 6];
    counts
        .iter()
        .for_each(|&count| grams[count.min(5) as usize] += 1);
    let n = grams.map(|grams| grams as f64);
    let y = n[1] / (n[1] + 2.0 * n[2]);
    let discount = |count: usize| count as f64 - (count + 1) as f64 * y * n[count + 1] / n[count];
    let found = [0.0, discount(1), discount(2), discount(3)];
    (1..4)
        .all(|count| n[count] > 0.0 && (0.0..=count as f64).contains(&found[count]))
        .then_some(found)
}

/// Returns the probability of each gram, and the back-off weight of each shorter gram. Those with
/// under `least` occurrences give up all of their count.
fn interpolate(
    grams: &[Gram],
    counts: &[u64],
    least: u64,
    shorter: &[f64],
) -> (Aligned<f64>, Aligned<f32>) {
    let discounts = discounts(counts).unwrap_or(FALLBACK);
    let kept = |gram: &Gram, count: u64| match gram.occurrences >= least {
        true => count as f64 - discounts[count.min(3) as usize],
        false => 0.0,
    };
    // In a loop of their own, these cache misses overlap.
    let mut probabilities = Aligned::from_fn(Threads::Caller, grams.len(), |at| {
        shorter[grams[at].suffix as usize]
    });
    let mut weights = Aligned::from_fn(Threads::Caller, shorter.len(), |_| Entry::ABSENT.backoff);
    let mut start = 0;
    for siblings in grams.chunk_by(|a, b| a.context == b.context) {
        let counted = siblings.iter().zip(&counts[start..]);
        let (total, spare) = counted
            .clone()
            .fold((0.0, 0.0), |(total, spare), (gram, &count)| {
                (
                    total + count as f64,
                    spare + count as f64 - kept(gram, count),
                )
            });
        for ((gram, &count), probability) in counted.zip(&mut probabilities[start..]) {
            *probability = (kept(gram, count) + spare * *probability) / total;
        }
        if siblings.iter().any(|gram| gram.occurrences >= least) {
            weights[siblings[0].context as usize] = ((spare / total) as f32).log10();
        }
        start += siblings.len();
    }
    (probabilities, weights)
}
