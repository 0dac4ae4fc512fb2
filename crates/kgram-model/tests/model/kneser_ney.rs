//! Interpolated modified Kneser-Ney, from its definition.

use std::collections::{BTreeMap, BTreeSet};

use kgram_model::Term;

type Gram<'a> = Vec<Term<'a>>;

pub(crate) struct KneserNey<'a> {
    order: usize,
    prune: u64,
    occurrences: BTreeMap<Gram<'a>, u64>,
    /// For each context, the adjusted count of each term after it.
    after: BTreeMap<Gram<'a>, BTreeMap<Term<'a>, u64>>,
    /// For each length from 1.
    pub(crate) discounts: Vec<Option<[f64; 4]>>,
}

impl<'a> KneserNey<'a> {
    pub(crate) fn new(order: usize, sentences: &[Vec<&'a str>], prune: u64) -> Self {
        let mut occurrences = BTreeMap::<Gram, u64>::new();
        let mut before = BTreeMap::<Gram, BTreeSet<Term>>::new();
        for sentence in sentences.iter().filter(|sentence| !sentence.is_empty()) {
            let words = sentence.iter().map(|word| Term::Word(word));
            let terms = Vec::from_iter([Term::Start].into_iter().chain(words).chain([Term::End]));
            for gram in (1..=order)
                .flat_map(|len| terms.windows(len))
                .filter(|gram| gram != &[Term::Start])
            {
                *occurrences.entry(gram.to_vec()).or_default() += 1;
                before
                    .entry(gram[1..].to_vec())
                    .or_default()
                    .insert(gram[0]);
            }
        }
        let (mut after, mut counts) = (
            BTreeMap::<_, BTreeMap<_, _>>::new(),
            vec![Vec::new(); order],
        );
        for (gram, &count) in &occurrences {
            let is_raw = gram.len() == order || gram[0] == Term::Start;
            let count = if is_raw {
                count
            } else {
                before[gram].len() as u64
            };
            after
                .entry(gram[..gram.len() - 1].to_vec())
                .or_default()
                .insert(gram[gram.len() - 1], count);
            counts[gram.len() - 1].push(count);
        }
        let discounts = |counts: &Vec<u64>| {
            let n = |wanted| counts.iter().filter(|&&count| count == wanted).count() as f64;
            let y = n(1) / (n(1) + 2.0 * n(2));
            let found = [0, 1, 2, 3].map(|c| {
                if c == 0 {
                    0.0
                } else {
                    c as f64 - (c + 1) as f64 * y * n(c + 1) / n(c)
                }
            });
            (1..4)
                .all(|c| n(c) > 0.0 && found[c as usize] >= 0.0)
                .then_some(found)
        };
        Self {
            order,
            prune,
            occurrences,
            after,
            discounts: counts.iter().map(discounts).collect(),
        }
    }

    /// The number of n-grams of a length above 1 that are not pruned.
    pub(crate) fn kept(&self, len: usize) -> usize {
        self.occurrences
            .iter()
            .filter(|&(gram, &count)| gram.len() == len && count > self.prune)
            .count()
    }

    /// The length of the longest n-gram that `history` and `term` end with.
    pub(crate) fn matched(&self, history: &[Term<'a>], term: Term<'a>) -> usize {
        let all = [history, &[term]].concat();
        let is_kept = |&len: &usize| {
            self.occurrences
                .get(&all[all.len() - len..])
                .is_some_and(|&count| count > self.prune)
        };
        (2..=all.len()).rfind(is_kept).unwrap_or(1)
    }

    pub(crate) fn probability(&self, history: &[Term<'a>], term: Term<'a>) -> f64 {
        let context = &history[history.len().saturating_sub(self.order - 1)..];
        let shorter = match context {
            [] => 1.0 / (self.after[context].len() + 1) as f64,
            [_, rest @ ..] => self.probability(rest, term),
        };
        let Some(counts) = self.after.get(context) else {
            return shorter;
        };
        let discounts = self.discounts[context.len()].unwrap_or([0.0, 0.5, 1.0, 1.5]);
        let kept = |(&term, &count): (&Term<'a>, &u64)| {
            let is_pruned =
                !context.is_empty() && self.occurrences[&[context, &[term]].concat()] <= self.prune;
            if is_pruned {
                0.0
            } else {
                count as f64 - discounts[count.min(3) as usize]
            }
        };
        let total = counts.values().sum::<u64>() as f64;
        let spare = total - counts.iter().map(kept).sum::<f64>();
        (counts.get_key_value(&term).map_or(0.0, kept) + spare * shorter) / total
    }
}
