//! The definitions that the model has to agree with, worked out by scanning the documents and by
//! trying every text. They are slow, and share no code with the crate.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use fastrand::Rng;
use kgram_model::{Constraints, Model, Prompt};

/// An id that hardly any random corpus has.
const STRANGER: u32 = 77;

/// The new tokens of some texts, each with its quality.
pub(crate) type Texts = HashMap<Vec<u32>, u64>;

/// Some documents, with the counts of their phrases.
pub(crate) struct Corpus {
    pub(crate) k: usize,
    pub(crate) documents: Vec<Vec<u32>>,
    /// The distinct tokens, in ascending order.
    pub(crate) tokens: Vec<u32>,
    /// The count of each phrase of up to k + 1 tokens. That of the empty one is the number of
    /// tokens.
    counts: HashMap<Vec<u32>, u64>,
    /// The phrases of 1 to k + 1 tokens with which some document ends.
    endings: HashSet<Vec<u32>>,
}

/// A prompt with its options, and the constraints on its continuation.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub(crate) prompt: Vec<u32>,
    pub(crate) at_start: bool,
    pub(crate) backs_off: bool,
    pub(crate) lengths: RangeInclusive<usize>,
    pub(crate) end: Option<u32>,
    pub(crate) finish: bool,
    pub(crate) included: Vec<u32>,
    pub(crate) banned: Vec<u32>,
    pub(crate) floor: u64,
}

impl Query {
    /// Asks for a text of one of these lengths after `prompt`, and for nothing else.
    pub(crate) fn unconstrained(prompt: &[u32], lengths: RangeInclusive<usize>) -> Self {
        Self {
            prompt: prompt.to_vec(),
            at_start: false,
            backs_off: false,
            lengths,
            end: None,
            finish: false,
            included: Vec::new(),
            banned: Vec::new(),
            floor: 1,
        }
    }

    /// Any mix of options and constraints, for a text of up to `longest` tokens.
    pub(crate) fn random(rng: &mut Rng, corpus: &Corpus, longest: usize) -> Self {
        let shortest = rng.usize(..=longest);
        let prompt = corpus.random_prompt(rng);
        let mut query = Self::unconstrained(&prompt, shortest..=shortest);
        query.at_start = rng.u8(..3) == 0;
        query.backs_off = rng.bool();

        let has_one_length = rng.bool();
        if !has_one_length {
            query.lengths = shortest..=rng.usize(shortest..=longest);
        }
        if rng.u8(..3) == 0 {
            query.end = Some(corpus.random_token(rng));
        }
        query.finish = rng.u8(..4) == 0;

        let included = [0, 0, 0, 0, 0, 1, 1, 2, 3, 4][rng.usize(..10)];
        query.included = corpus.random_tokens(rng, included);
        let banned = [0, 0, 0, 1, 2][rng.usize(..5)];
        query.banned = corpus.random_tokens(rng, banned);
        if rng.u8(..3) == 0 {
            query.floor = rng.u64(..5);
        }
        query
    }

    pub(crate) fn prompt<'m>(&self, model: &'m Model) -> Prompt<'m, Model> {
        let mut prompt = model.prompt(&self.prompt);
        if self.at_start {
            prompt = prompt.at_start();
        }
        if self.backs_off {
            prompt = prompt.back_off();
        }
        prompt
    }

    pub(crate) fn constraints(&self) -> Constraints<u32> {
        let mut constraints = Constraints::lengths(self.lengths.clone())
            .ban(self.banned.clone())
            .floor(self.floor);
        if let Some(end) = self.end {
            constraints = constraints.end_on(end);
        }
        if self.finish {
            constraints = constraints.finish();
        }
        for &token in &self.included {
            constraints = constraints.include(token);
        }
        constraints
    }

    pub(crate) fn has_ending(&self) -> bool {
        self.end.is_some() || self.finish
    }
}

impl Corpus {
    pub(crate) fn new(k: usize, documents: Vec<Vec<u32>>) -> Self {
        let mut counts = HashMap::new();
        let mut endings = HashSet::new();
        for document in &documents {
            for len in 1..=(k + 1).min(document.len()) {
                for phrase in document.windows(len) {
                    *counts.entry(phrase.to_vec()).or_insert(0) += 1;
                }
                endings.insert(last_tokens(document, len).to_vec());
            }
        }

        let all_tokens = documents.concat();
        counts.insert(Vec::new(), all_tokens.len() as u64);
        let distinct_tokens: BTreeSet<u32> = all_tokens.into_iter().collect();
        Self {
            k,
            documents,
            tokens: distinct_tokens.into_iter().collect(),
            counts,
            endings,
        }
    }

    /// Five documents of up to `longest` tokens, over ids that are either dense or far apart.
    pub(crate) fn random(rng: &mut Rng, k: usize, tokens: u32, longest: usize) -> Self {
        let spacing = [1, 3, u32::MAX / tokens][rng.usize(..3)];
        let mut documents = vec![Vec::new(); 5];
        for document in &mut documents {
            for _ in 0..rng.usize(..=longest) {
                // The lesser of two draws favours the low ids, so that counts differ.
                let rank = rng.u32(..tokens).min(rng.u32(..tokens));
                document.push(rank * spacing);
            }
        }
        Self::new(k, documents)
    }

    /// One of its tokens as a rule, and at times a stranger.
    fn random_token(&self, rng: &mut Rng) -> u32 {
        match rng.choice(&self.tokens) {
            Some(&token) if rng.u8(..40) > 0 => token,
            _ => STRANGER,
        }
    }

    fn random_tokens(&self, rng: &mut Rng, len: usize) -> Vec<u32> {
        (0..len).map(|_| self.random_token(rng)).collect()
    }

    /// Up to k + 1 tokens. Half of the time they come from near the start of a document, because
    /// tokens that are drawn one by one seldom make a phrase that occurs.
    fn random_prompt(&self, rng: &mut Rng) -> Vec<u32> {
        let len = rng.usize(..=self.k + 1);
        let unrelated = self.random_tokens(rng, len);
        match rng.choice(&self.documents) {
            Some(document) if rng.bool() => {
                let skipped = rng.usize(..3);
                document.iter().copied().skip(skipped).take(len).collect()
            }
            _ => unrelated,
        }
    }

    pub(crate) fn model(&self) -> Model {
        Model::train(self.k, &self.documents).unwrap()
    }

    pub(crate) fn count(&self, phrase: &[u32]) -> u64 {
        self.counts.get(phrase).copied().unwrap_or(0)
    }

    /// The count of a text's rarest run, or its own count if it is shorter than a run.
    pub(crate) fn quality(&self, text: &[u32]) -> u64 {
        let counts = text.windows(self.k + 1).map(|run| self.count(run));
        counts.min().unwrap_or_else(|| self.count(text))
    }

    /// How often `token` follows the last k tokens of `text`. A shorter text that is anchored
    /// counts only at the start of a document.
    pub(crate) fn follows(&self, text: &[u32], is_anchored: bool, token: u32) -> u64 {
        let phrase = [last_tokens(text, self.k), &[token]].concat();
        if is_anchored && text.len() < self.k {
            return self.documents_that(|document| document.starts_with(&phrase));
        }
        self.count(&phrase)
    }

    /// As [`Self::follows`], but for the end of a document.
    pub(crate) fn ends_after(&self, text: &[u32], is_anchored: bool) -> u64 {
        if text.is_empty() {
            return 0;
        }
        if is_anchored && text.len() < self.k {
            return self.documents_that(|document| document == text);
        }
        let context = last_tokens(text, self.k);
        if !self.endings.contains(context) {
            return 0;
        }
        self.documents_that(|document| document.ends_with(context))
    }

    fn documents_that(&self, matches: impl Fn(&[u32]) -> bool) -> u64 {
        let matching = self.documents.iter().filter(|document| matches(document));
        matching.count() as u64
    }

    pub(crate) fn is_followed(&self, text: &[u32], is_anchored: bool) -> bool {
        let mut tokens = self.tokens.iter();
        tokens.any(|&token| self.follows(text, is_anchored, token) > 0)
    }

    /// The part of the prompt that is used, and whether it must begin a document.
    pub(crate) fn used(&self, query: &Query) -> (Vec<u32>, bool) {
        let context = last_tokens(&query.prompt, self.k);
        let is_anchored = query.at_start && context.len() < self.k;
        if query.backs_off && !self.is_followed(context, is_anchored) {
            for cut in 0..=context.len() {
                if self.is_followed(&context[cut..], false) {
                    return (context[cut..].to_vec(), false);
                }
            }
        }
        (context.to_vec(), is_anchored)
    }

    /// The quality of the text with these new tokens, or `None` if it does not fit the query.
    pub(crate) fn quality_if_fits(&self, query: &Query, new: &[u32]) -> Option<u64> {
        let (mut text, is_anchored) = self.used(query);
        if is_anchored && self.documents_that(|document| document.starts_with(&text)) == 0 {
            return None;
        }
        for &token in new {
            if !self.may_follow(query, &text, is_anchored, token) {
                return None;
            }
            text.push(token);
        }

        let quality = self.quality(&text);
        let fits = query.lengths.contains(&new.len())
            && quality >= query.floor.max(1)
            && query.end.is_none_or(|end| new.last() == Some(&end))
            && query.included.iter().all(|token| new.contains(token))
            && (!query.finish || self.ends_after(&text, is_anchored) > 0);
        fits.then_some(quality)
    }

    fn may_follow(&self, query: &Query, text: &[u32], is_anchored: bool, token: u32) -> bool {
        !query.banned.contains(&token) && self.follows(text, is_anchored, token) > 0
    }

    /// Every text that fits.
    pub(crate) fn all_that_fit(&self, query: &Query) -> Texts {
        let (used, is_anchored) = self.used(query);
        let mut found = Texts::new();
        let mut pending = vec![used.clone()];
        while let Some(text) = pending.pop() {
            let new = &text[used.len()..];
            if query.lengths.contains(&new.len())
                && let Some(quality) = self.quality_if_fits(query, new)
            {
                found.insert(new.to_vec(), quality);
            }

            if new.len() == *query.lengths.end() {
                continue;
            }
            for &token in &self.tokens {
                if self.may_follow(query, &text, is_anchored, token) {
                    pending.push([&text[..], &[token]].concat());
                }
            }
        }
        found
    }
}

/// The last `len` tokens of a text, or all of a shorter one.
fn last_tokens(text: &[u32], len: usize) -> &[u32] {
    &text[text.len().saturating_sub(len)..]
}
