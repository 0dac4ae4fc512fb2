//! Builds the orders from n-grams that were estimated elsewhere.
//!
//! A toolkit may prune an n-gram and keep a longer one that begins with it. Such a context is put
//! back, with the probability that backing off gives it, which changes no score.

use std::collections::BTreeSet;

use super::hash_table::{
    Entry, NOWHERE, empty_table, find, hash_after, insert, key, prefetch_bucket, try_fill,
};
use super::tables::{Backoff, Markers, entry};
use crate::Error;
use crate::lm::state::Context;
use crate::machine::{Staged, Threads};
use crate::store::Aligned;

/// The n-grams of one length.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listed {
    pub(crate) symbols: Vec<u32>,
    /// Each one's probability and back-off weight.
    pub(crate) values: Vec<[f32; 2]>,
}

/// In place of the probability of a context that was put back.
const PRUNED: f32 = f32::NAN;

/// Every symbol has a unigram.
pub(crate) fn assemble(
    mut listed: Vec<Listed>,
    markers: Markers,
    seed: u32,
) -> Result<Backoff, Error> {
    let mut unigrams = Aligned::<Entry>::zeroed(markers.symbols());
    for (index, (&word, &[probability, backoff])) in
        listed[0].symbols.iter().zip(&listed[0].values).enumerate()
    {
        if std::mem::replace(
            &mut unigrams[word as usize],
            Entry::new(0, word, probability, backoff),
        )
        .word
            == word
        {
            return Err(Error::RepeatedNgram { length: 1, index });
        }
    }
    let mut built = Built {
        tables: vec![unigrams],
        seed,
    };
    while let Some(ngrams) = listed.get(built.tables.len()) {
        let len = built.tables.len() + 1;
        let contexts = built.find_contexts(&ngrams.symbols, len);
        let missing = built.missing_starts(&ngrams.symbols, &contexts, len);
        for start in missing.iter().map(|start| &start[..]) {
            built.tables.truncate(start.len() - 1);
            listed[start.len() - 1].symbols.extend(start);
            listed[start.len() - 1].values.push([PRUNED, 0.0]);
        }
        if missing.is_empty() {
            built.add_order(&listed[len - 1], &contexts)?;
        }
    }
    drop(listed);
    Ok(Backoff::new(built.tables, markers, seed))
}

/// The orders so far.
struct Built {
    tables: Vec<Aligned<Entry>>,
    seed: u32,
}

impl Built {
    fn find(&self, symbols: &[u32]) -> Context {
        let first = Context {
            place: symbols[0],
            hash: hash_after(self.seed, symbols[0]),
        };
        symbols[1..]
            .iter()
            .zip(&self.tables[1..])
            .fold(first, |context, (&word, table)| {
                let hash = hash_after(context.hash, word);
                Context {
                    place: find(table, hash, key(context.place, word)),
                    hash,
                }
            })
    }

    fn find_contexts(&self, symbols: &[u32], len: usize) -> Aligned<Context> {
        let prefetch = |context: &&[u32]| {
            let mut hash = hash_after(self.seed, context[0]);
            for (&word, table) in context[1..].iter().zip(&self.tables[1..]) {
                hash = hash_after(hash, word);
                prefetch_bucket(table, hash);
            }
        };
        let mut found = Aligned::zeroed(symbols.len() / len);
        Threads::all(found.len()).for_each_part(&mut found, |first, found| {
            let ngrams = symbols[first * len..].chunks(len).take(found.len());
            let contexts = ngrams
                .map(|ngram| &ngram[..len - 1])
                .inspect(prefetch)
                .ahead();
            contexts
                .zip(found)
                .for_each(|(context, found)| *found = self.find(context));
        });
        found
    }

    /// What the n-grams begin with that is not there.
    fn missing_starts(
        &self,
        symbols: &[u32],
        contexts: &[Context],
        len: usize,
    ) -> BTreeSet<Vec<u32>> {
        let orphans = symbols
            .chunks(len)
            .zip(contexts)
            .filter(|(_, context)| context.place == NOWHERE);
        let starts = orphans.flat_map(|(ngram, _)| (2..len).map(|len| &ngram[..len]));
        starts
            .filter(|start| self.find(start).place == NOWHERE)
            .map(<[u32]>::to_vec)
            .collect()
    }

    /// The probability of an n-gram that is one longer than any so far.
    fn backed_off(&self, symbols: &[u32]) -> f32 {
        let (context, shorter) = (&symbols[..symbols.len() - 1], &symbols[1..]);
        let (table, place) = (&self.tables[shorter.len() - 1], self.find(shorter).place);
        let probability = if place == NOWHERE {
            self.backed_off(shorter)
        } else {
            entry(table, place).probability
        };
        probability + entry(table, self.find(context).place).backoff
    }

    fn add_order(&mut self, ngrams: &Listed, contexts: &[Context]) -> Result<(), Error> {
        let mut table = empty_table(contexts.len())?;
        let len = self.tables.len() + 1;
        let all = ngrams
            .symbols
            .chunks(len)
            .zip(&ngrams.values)
            .zip(contexts)
            .enumerate();
        let hash = |(_, ((ngram, _), context)): &(_, ((&[u32], _), &Context))| {
            hash_after(context.hash, ngram[len - 1])
        };
        try_fill(
            &mut table,
            all,
            hash,
            |table, hash, (index, ((ngram, &[given, backoff]), context))| {
                let probability = if given.is_nan() {
                    self.backed_off(ngram)
                } else {
                    given
                };
                insert(
                    table,
                    hash,
                    Entry::new(context.place, ngram[len - 1], probability, backoff),
                )
                .map(drop)
                .ok_or(index)
            },
        )
        .map_err(|index| Error::RepeatedNgram { length: len, index })?;
        let below: &mut [Entry] = &mut self.tables[len - 2];
        contexts
            .iter()
            .for_each(|context| below[context.place as usize].extend());
        self.tables.push(table);
        Ok(())
    }
}
