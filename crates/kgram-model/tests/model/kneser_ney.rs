//! Interpolated modified Kneser-Ney, from its definition: the plain twin of `estimate`.

use std::collections::{BTreeMap, BTreeSet};

use kgram_model::Term;

pub(crate) type Ngram<'a> = Vec<Term<'a>>;

/// What is taken from an adjusted count of 0, 1, 2, and 3 or more.
type Discounts = [f64; 4];

const FALLBACK: Discounts = [0.0, 0.5, 1.0, 1.5];

pub(crate) struct KneserNey<'a> {
    order: usize,
    /// For each length from 1. The last holds for the rest.
    thresholds: Vec<u64>,
    vocabulary: Option<BTreeSet<&'a str>>,
    occurrences: BTreeMap<Ngram<'a>, u64>,
    /// For each context, the adjusted count of each term after it.
    groups: BTreeMap<Ngram<'a>, BTreeMap<Term<'a>, u64>>,
    /// For each length from 1. They are `None` where they cannot be estimated.
    discounts: Vec<Option<Discounts>>,
}

impl<'a> KneserNey<'a> {
    pub(crate) fn new(order: usize, sentences: &[Vec<&'a str>], thresholds: &[u64]) -> Self {
        let occurrences = count_ngrams(order, sentences);

        let mut terms_before = BTreeMap::<&[Term], BTreeSet<Term>>::new();
        for ngram in occurrences.keys() {
            let suffix = &ngram[1..];
            terms_before.entry(suffix).or_default().insert(ngram[0]);
        }

        let mut groups = BTreeMap::<Ngram, BTreeMap<Term, u64>>::new();
        let mut counts_by_len = vec![Vec::new(); order];
        for (ngram, &count) in &occurrences {
            let adjusted_count = if ngram.len() == order || ngram[0] == Term::Start {
                count
            } else {
                terms_before[&ngram[..]].len() as u64
            };
            let (&last, context) = ngram.split_last().unwrap();
            let group = groups.entry(context.to_vec()).or_default();
            group.insert(last, adjusted_count);
            counts_by_len[ngram.len() - 1].push(adjusted_count);
        }

        let discounts = counts_by_len
            .iter()
            .map(|counts| estimate_discounts(counts))
            .collect();
        Self {
            order,
            thresholds: thresholds.to_vec(),
            vocabulary: None,
            occurrences,
            groups,
            discounts,
        }
    }

    /// Keeps only the n-grams whose words are all among these.
    pub(crate) fn with_vocabulary(mut self, words: &[&'a str]) -> Self {
        self.vocabulary = Some(words.iter().copied().collect());
        self
    }

    /// The lengths whose discounts cannot be estimated.
    pub(crate) fn fallback_orders(&self) -> Vec<usize> {
        (1..=self.order)
            .filter(|len| self.discounts[len - 1].is_none())
            .collect()
    }

    /// The n-grams that the model has, the shorter first, and those of one length ascending.
    pub(crate) fn ngrams(&self) -> Vec<Ngram<'a>> {
        let mut ngrams = vec![vec![Term::Unknown], vec![Term::Start]];
        for ngram in self.occurrences.keys() {
            if self.is_kept(ngram) {
                ngrams.push(ngram.clone());
            }
        }
        ngrams.sort_by_key(|ngram| (ngram.len(), ngram.clone()));
        ngrams
    }

    /// The length of the longest n-gram of the model that `history` and then `term` end with.
    pub(crate) fn matched(&self, history: &[Term<'a>], term: Term<'a>) -> usize {
        let text = [history, &[term]].concat();
        (1..=text.len())
            .rfind(|len| self.is_kept(&text[text.len() - len..]))
            .unwrap()
    }

    pub(crate) fn probability(&self, history: &[Term<'a>], term: Term<'a>) -> f64 {
        let context = &history[history.len().saturating_sub(self.order - 1)..];
        let shorter = match context {
            // The unknown word is one more than the terms that were seen.
            [] => {
                let seen = self.groups[context].keys();
                1.0 / (seen.filter(|&&term| self.is_kept(&[term])).count() + 1) as f64
            }
            [_, rest @ ..] => self.probability(rest, term),
        };
        if !self.groups.contains_key(context) {
            return shorter;
        }
        let own_share = self.kept_count(context, term) / self.total(context);
        own_share + self.backoff_weight(context) * shorter
    }

    /// The share of a context's total that goes to the next shorter context.
    pub(crate) fn backoff_weight(&self, context: &[Term<'a>]) -> f64 {
        let Some(group) = self.groups.get(context) else {
            return 1.0;
        };
        let kept: f64 = group
            .keys()
            .map(|&term| self.kept_count(context, term))
            .sum();
        1.0 - kept / self.total(context)
    }

    /// Whether a kept n-gram begins with this one.
    pub(crate) fn is_context(&self, ngram: &[Term<'a>]) -> bool {
        let Some(group) = self.groups.get(ngram) else {
            return false;
        };
        group
            .keys()
            .any(|&term| self.is_kept(&[ngram, &[term]].concat()))
    }

    /// Every term of the vocabulary has a unigram. A longer n-gram has to occur more often than the threshold.
    fn is_kept(&self, ngram: &[Term<'a>]) -> bool {
        let occurrences = self.occurrences.get(ngram).copied().unwrap_or(0);
        let threshold = self.thresholds[ngram.len().min(self.thresholds.len()) - 1];
        let is_wanted = |term: &Term| match (term, &self.vocabulary) {
            (Term::Word(word), Some(vocabulary)) => vocabulary.contains(word),
            _ => true,
        };
        ngram.iter().all(is_wanted) && (ngram.len() == 1 || occurrences > threshold)
    }

    fn total(&self, context: &[Term<'a>]) -> f64 {
        self.groups[context].values().sum::<u64>() as f64
    }

    /// What is left of an n-gram's adjusted count after its discount, or after pruning.
    fn kept_count(&self, context: &[Term<'a>], term: Term<'a>) -> f64 {
        if !self.is_kept(&[context, &[term]].concat()) {
            return 0.0;
        }
        let count = self.groups[context].get(&term).copied().unwrap_or(0);
        let discounts = self.discounts[context.len()].unwrap_or(FALLBACK);
        count as f64 - discounts[count.min(3) as usize]
    }
}

/// How often each n-gram of up to `order` terms occurs. The start alone is not one of them, since
/// it is never predicted. A sentence without words is left out.
fn count_ngrams<'a>(order: usize, sentences: &[Vec<&'a str>]) -> BTreeMap<Ngram<'a>, u64> {
    let mut occurrences = BTreeMap::new();
    for sentence in sentences {
        if sentence.is_empty() {
            continue;
        }
        let mut terms = vec![Term::Start];
        terms.extend(sentence.iter().map(|word| Term::Word(word)));
        terms.push(Term::End);

        for len in 1..=order {
            for ngram in terms.windows(len) {
                if ngram != [Term::Start] {
                    *occurrences.entry(ngram.to_vec()).or_default() += 1;
                }
            }
        }
    }
    occurrences
}

fn estimate_discounts(adjusted_counts: &[u64]) -> Option<Discounts> {
    let n = |wanted: u64| {
        let equal = adjusted_counts.iter().filter(|&&count| count == wanted);
        equal.count() as f64
    };
    if n(1) == 0.0 || n(2) == 0.0 || n(3) == 0.0 {
        return None;
    }
    let y = n(1) / (n(1) + 2.0 * n(2));
    let discounts = [
        0.0,
        1.0 - 2.0 * y * n(2) / n(1),
        2.0 - 3.0 * y * n(3) / n(2),
        3.0 - 4.0 * y * n(4) / n(3),
    ];
    // A discount of 0, which rounding may hide, could leave a word without any probability.
    if discounts[1..].iter().any(|&discount| discount < 1e-12) {
        return None;
    }
    Some(discounts)
}
