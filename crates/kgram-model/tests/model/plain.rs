//! The definitions, by scanning the documents and trying every text.

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;
use kgram_model::{Constraints, Model, Prompt};

pub(crate) struct Corpus {
    pub(crate) k: usize,
    pub(crate) documents: Vec<Vec<u32>>,
    pub(crate) tokens: Vec<u32>,
    counts: HashMap<Vec<u32>, u64>,
    endings: HashSet<Vec<u32>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub(crate) prompt: Vec<u32>,
    pub(crate) at_start: bool,
    pub(crate) backs_off: bool,
    pub(crate) lengths: std::ops::RangeInclusive<usize>,
    pub(crate) end: Option<u32>,
    pub(crate) finish: bool,
    pub(crate) included: Vec<u32>,
    pub(crate) banned: Vec<u32>,
    pub(crate) floor: u64,
}

impl Query {
    pub(crate) fn random(rng: &mut Rng, corpus: &Corpus, longest: usize) -> Self {
        let token = |rng: &mut Rng| {
            rng.choice(&corpus.tokens)
                .copied()
                .filter(|_| rng.u8(..40) > 0)
                .unwrap_or(77)
        };
        let shortest = rng.usize(..=longest);
        let mut prompt: Vec<u32> = (0..rng.usize(..=corpus.k + 1))
            .map(|_| token(rng))
            .collect();
        if let Some(document) = rng.choice(&corpus.documents).filter(|_| rng.bool()) {
            prompt = document
                .iter()
                .copied()
                .skip(rng.usize(..3))
                .take(prompt.len())
                .collect();
        }
        Self {
            prompt,
            at_start: rng.u8(..3) == 0,
            backs_off: rng.bool(),
            lengths: shortest..=if rng.bool() {
                shortest
            } else {
                rng.usize(shortest..=longest)
            },
            end: (rng.u8(..3) == 0).then(|| token(rng)),
            finish: rng.u8(..4) == 0,
            included: (0..[0, 0, 0, 0, 0, 1, 1, 2, 3, 4][rng.usize(..10)])
                .map(|_| token(rng))
                .collect(),
            banned: (0..rng.usize(..5).saturating_sub(2))
                .map(|_| token(rng))
                .collect(),
            floor: if rng.u8(..3) == 0 { rng.u64(..5) } else { 1 },
        }
    }

    pub(crate) fn prompt<'m>(&self, model: &'m Model) -> Prompt<'m, Model> {
        let prompt = model.prompt(&self.prompt);
        let prompt = if self.at_start {
            prompt.at_start()
        } else {
            prompt
        };
        if self.backs_off {
            prompt.back_off()
        } else {
            prompt
        }
    }

    pub(crate) fn constraints(&self) -> Constraints<u32> {
        let mut constraints = Constraints::lengths(self.lengths.clone())
            .ban(self.banned.clone())
            .floor(self.floor);
        constraints = self.end.into_iter().fold(constraints, Constraints::end_on);
        constraints = self
            .included
            .iter()
            .copied()
            .fold(constraints, Constraints::include);
        if self.finish {
            constraints.finish()
        } else {
            constraints
        }
    }
}

impl Corpus {
    pub(crate) fn new(k: usize, documents: Vec<Vec<u32>>) -> Self {
        let (mut counts, mut endings) = (HashMap::new(), HashSet::new());
        for document in &documents {
            for len in 1..=(k + 1).min(document.len()) {
                document
                    .windows(len)
                    .for_each(|run| *counts.entry(run.to_vec()).or_insert(0) += 1);
                endings.insert(document[document.len() - len..].to_vec());
            }
        }
        counts.insert(
            Vec::new(),
            documents.iter().map(|document| document.len() as u64).sum(),
        );
        let tokens = BTreeSet::from_iter(documents.concat())
            .into_iter()
            .collect();
        Self {
            k,
            documents,
            tokens,
            counts,
            endings,
        }
    }

    /// Skewed, so that counts differ, and over ids that are dense or far apart.
    pub(crate) fn random(rng: &mut Rng, k: usize, tokens: u32, longest: usize) -> Self {
        let spacing = [1, 3, u32::MAX / tokens][rng.usize(..3)];
        let token = |rng: &mut Rng| rng.u32(..tokens).min(rng.u32(..tokens)) * spacing;
        let document = |_| (0..rng.usize(..=longest)).map(|_| token(rng)).collect();
        Self::new(k, (0..5).map(document).collect())
    }

    pub(crate) fn model(&self) -> Model {
        Model::train(self.k, &self.documents).unwrap()
    }

    pub(crate) fn count(&self, phrase: &[u32]) -> u64 {
        self.counts.get(phrase).copied().unwrap_or(0)
    }

    pub(crate) fn quality(&self, text: &[u32]) -> u64 {
        text.windows(self.k + 1)
            .map(|run| self.count(run))
            .min()
            .unwrap_or_else(|| self.count(text))
    }

    /// How often `token` follows `text`, or its last k tokens.
    pub(crate) fn follows(&self, text: &[u32], is_anchored: bool, token: u32) -> u64 {
        let run = [&text[text.len().saturating_sub(self.k)..], &[token]].concat();
        if is_anchored && text.len() < self.k {
            return self
                .documents
                .iter()
                .filter(|document| document.starts_with(&run))
                .count() as u64;
        }
        self.count(&run)
    }

    /// The part of the prompt that is used, and whether it must begin a document.
    pub(crate) fn used(&self, query: &Query) -> (Vec<u32>, bool) {
        let last = &query.prompt[query.prompt.len().saturating_sub(self.k)..];
        let whole = (last, query.at_start && last.len() < self.k);
        let endings = (0..=last.len()).map(|cut| (&last[cut..], false));
        let is_followed = |&(text, anchored): &_| {
            self.tokens
                .iter()
                .any(|&token| self.follows(text, anchored, token) > 0)
        };
        let (text, is_anchored) = [whole]
            .into_iter()
            .chain(endings)
            .find(is_followed)
            .filter(|_| query.backs_off)
            .unwrap_or(whole);
        (text.to_vec(), is_anchored)
    }

    /// The new tokens of every text that fits, with its quality.
    pub(crate) fn all_that_fit(&self, query: &Query) -> HashMap<Vec<u32>, u64> {
        let (used, is_anchored) = self.used(query);
        let finishes = |text: &[u32]| match text.len() {
            0 => false,
            len if is_anchored && len < self.k => {
                self.documents.iter().any(|document| document == text)
            }
            len => self.endings.contains(&text[len.saturating_sub(self.k)..]),
        };
        let is_seen = !is_anchored
            || self
                .documents
                .iter()
                .any(|document| document.starts_with(&used));
        let (mut pending, mut found) = (
            Vec::from_iter(is_seen.then(|| used.clone())),
            HashMap::new(),
        );
        while let Some(text) = pending.pop() {
            let new = &text[used.len()..];
            if query.lengths.contains(&new.len())
                && self.quality(&text) >= query.floor.max(1)
                && query.end.is_none_or(|end| new.last() == Some(&end))
                && query.included.iter().all(|token| new.contains(token))
                && (!query.finish || finishes(&text))
            {
                found.insert(new.to_vec(), self.quality(&text));
            }
            for &token in self
                .tokens
                .iter()
                .filter(|_| new.len() < *query.lengths.end())
            {
                if !query.banned.contains(&token) && self.follows(&text, is_anchored, token) > 0 {
                    pending.push([&text[..], &[token]].concat());
                }
            }
        }
        found
    }
}
