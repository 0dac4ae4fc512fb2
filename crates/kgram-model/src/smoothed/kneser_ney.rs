//! Interpolated modified Kneser-Ney.
//!
//! A gram gives up a discount from its count, and what the grams after one context give up is
//! shared out as the next shorter context would.

use super::backoff::{Backoff, Markers};
use super::entries::{Entry, empty_table, hash_after, insert, try_fill};
use super::grams::{Gram, grams};
use super::state::Context;
use crate::Error;
use crate::counts::Table;
use crate::machine::{Aligned, Threads};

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
    let counts = threads.collect(grams.len(), |at| adjusted_counts(&grams[at], grams.get(at + 1)));
    if counts[1..].iter().any(|counts| counts.contains(&0)) {
        return Err(Error::PartialCounts);
    }
    let is_kept = |len: usize, gram: &Gram| len == 1 || gram.occurrences > prune;

    // All unknown words together are one more word, and the start is none.
    let mut shorter = vec![1.0 / f64::from(markers.0 + 2)];
    let (mut values, mut fallbacks) = (Vec::<Values>::new(), Vec::new());
    for ((grams, counts), len) in grams.iter().zip(counts).zip(1..) {
        let discounts = discounts(&counts);
        fallbacks.push(discounts.is_none());
        let kept = |gram: &Gram, count: u64| match is_kept(len, gram) {
            true => count as f64 - discounts.unwrap_or(FALLBACK)[count.min(3) as usize],
            false => 0.0,
        };
        let (probabilities, weights) = interpolate(grams, &counts, kept, &shorter);
        values.last_mut().into_iter().for_each(|below| below.weights.clone_from(&weights));
        values.push(Values {
            probabilities: probabilities.iter().map(|&p| p as f32).collect(),
            weights: Vec::new(),
        });
        shorter = probabilities;
    }
    drop(shorter);

    let (mut tables, mut contexts) = (Vec::new(), Vec::new());
    let orders = grams.len();
    let mut is_extended = Vec::from_iter(grams.iter().map(|grams| vec![false; grams.len()]));
    for len in 2..=orders {
        let kept = grams[len - 1].iter().filter(|gram| is_kept(len, gram));
        kept.for_each(|gram| is_extended[len - 2][gram.context as usize] = true);
    }
    for (((grams, values), is_extended), len) in
        grams.into_iter().zip(values).zip(is_extended).zip(1..)
    {
        let entries = threads.collect(grams.len(), |at| {
            let (gram, weight) =
                (&grams[at], values.weights.get(at).map_or(0.0, |weight| weight.log10()));
            let Context { place, hash } = contexts
                .get(gram.context as usize)
                .copied()
                .unwrap_or(Context { place: 0, hash: seed });
            let mut entry = Entry::new(
                place,
                gram.word,
                values.probabilities[at].log10().min(0.0),
                if is_extended[at] { weight } else { 0.0 },
            );
            if is_extended[at] {
                entry.extend();
            }
            is_kept(len, gram).then_some((hash_after(hash, gram.word), entry))
        });
        drop((grams, values));
        let (table, places) =
            if len == 1 { unigram_table(&entries, markers) } else { hash_table(&entries)? };
        tables.push(table);
        contexts = places;
    }
    Ok((Backoff::new(tables, markers, seed), fallbacks))
}

/// Of the grams of one length.
struct Values {
    probabilities: Vec<f32>,
    /// The share of the probability after each that is left to the shorter context.
    weights: Vec<f32>,
}

/// The longest grams, and those that open a sentence, keep their counts. Any other counts the
/// distinct words that come before it.
fn adjusted_counts(grams: &[Gram], longer: Option<&Vec<Gram>>) -> Vec<u64> {
    let own =
        |gram: &Gram| if longer.is_none() || gram.opens_sentence { gram.occurrences } else { 0 };
    let mut counts = Vec::from_iter(grams.iter().map(own));
    longer.into_iter().flatten().for_each(|gram| counts[gram.suffix as usize] += 1);
    counts
}

/// Returns `None` if the counts are too few to tell.
fn discounts(counts: &[u64]) -> Option<Discounts> {
    let mut grams = [0u64; 6];
    counts.iter().for_each(|&count| grams[count.min(5) as usize] += 1);
    let n = grams.map(|grams| grams as f64);
    let y = n[1] / (n[1] + 2.0 * n[2]);
    let discount = |count: usize| count as f64 - (count + 1) as f64 * y * n[count + 1] / n[count];
    let found = [0.0, discount(1), discount(2), discount(3)];
    (1..4)
        .all(|count| n[count] > 0.0 && (0.0..=count as f64).contains(&found[count]))
        .then_some(found)
}

/// Returns the probability of each gram, and the weight of each shorter gram as a context.
fn interpolate(
    grams: &[Gram],
    counts: &[u64],
    kept: impl Fn(&Gram, u64) -> f64,
    shorter: &[f64],
) -> (Vec<f64>, Vec<f32>) {
    // Read in a loop of their own, these cache misses overlap.
    let mut probabilities = Vec::from_iter(grams.iter().map(|gram| shorter[gram.suffix as usize]));
    let (mut weights, mut start) = (vec![1.0; shorter.len()], 0);
    for siblings in grams.chunk_by(|a, b| a.context == b.context) {
        let counted = siblings.iter().zip(&counts[start..]);
        let (total, spare) = counted.clone().fold((0.0, 0.0), |(total, spare), (gram, &count)| {
            (total + count as f64, spare + count as f64 - kept(gram, count))
        });
        for ((gram, &count), probability) in counted.zip(&mut probabilities[start..]) {
            *probability = (kept(gram, count) + spare * *probability) / total;
        }
        weights[siblings[0].context as usize] = (spare / total) as f32;
        start += siblings.len();
    }
    (probabilities, weights)
}

/// The hash and entry of each gram that is kept.
type Entries = [Option<(u32, Entry)>];

fn unigram_table(entries: &Entries, markers: Markers) -> (Aligned<Entry>, Vec<Context>) {
    let mut table = Aligned::<Entry>::zeroed(entries.len());
    entries.iter().flatten().for_each(|&(_, entry)| table[entry.word as usize] = entry);
    (table[0], table[markers.start() as usize].probability) = (Entry::ABSENT, NEVER);
    (
        table,
        entries
            .iter()
            .flatten()
            .map(|&(hash, entry)| Context { place: entry.word, hash })
            .collect(),
    )
}

fn hash_table(entries: &Entries) -> Result<(Aligned<Entry>, Vec<Context>), Error> {
    let mut table = empty_table(entries.iter().flatten().count())?;
    let mut contexts = vec![Context::default(); entries.len()];
    let kept = entries.iter().enumerate().filter_map(|(at, entry)| Some((at, (*entry)?)));
    try_fill(
        &mut table,
        kept,
        |&(_, (hash, _))| hash,
        |table, hash, (at, (_, entry))| {
            insert(table, hash, entry).map(|place| contexts[at] = Context { place, hash }).ok_or(())
        },
    )
    .map_err(|()| Error::PartialCounts)?;
    Ok((table, contexts))
}
