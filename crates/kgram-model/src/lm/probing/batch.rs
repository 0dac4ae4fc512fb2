//! Scores many texts with their cache misses overlapped.
//!
//! The bucket of an n-gram depends only on its words, and not on what any lookup finds. So a first
//! stage runs some words ahead and prefetches buckets, and the second scores as a single call does.

use super::entry::hash_after;
use super::hash_table::prefetch_buckets;
use super::history::History;
use super::tables::{Match, ProbingTables};
use crate::MAX_ORDER;
use crate::machine::{Staged, prefetch};

/// Stands for the number of the current text before the first has begun.
const NO_TEXT: usize = usize::MAX;

/// One word of a batch.
#[derive(Clone, Copy)]
pub(crate) struct WordOfText {
    /// The number of the text that it is in. A new text begins wherever this changes.
    pub(crate) text: usize,
    pub(crate) symbol: u32,
}

/// Scores texts that each begin with the history `first`. Calls `take` for each word in turn, with
/// the number of its text.
#[inline]
pub(crate) fn score_texts(
    tables: &ProbingTables,
    first: &History,
    words: &[WordOfText],
    mut take: impl FnMut(usize, Match),
) {
    let mut prefetcher = Prefetcher::new(tables, first);
    let mut prefetched_text = NO_TEXT;
    let prefetched = words.iter().inspect(|word| {
        if word.text != prefetched_text {
            prefetched_text = word.text;
            prefetcher.begin_text(first);
        }
        prefetcher.prefetch_ngrams(word.symbol);
    });

    let mut text = NO_TEXT;
    let mut history = *first;
    for word in prefetched.ahead() {
        if word.text != text {
            text = word.text;
            history = *first;
        }
        take(text, tables.advance(&mut history, word.symbol));
    }
}

/// The first stage.
///
/// It cannot know which contexts the model has, since that takes the lookups themselves. So it
/// fetches the bucket of every n-gram that could end with the word.
pub(crate) struct Prefetcher<'a> {
    tables: &'a ProbingTables,
    /// The hashes of the last word, of the last two words, and so on.
    context_hashes: [u32; MAX_ORDER],
    /// How many of those hashes count.
    context_count: usize,
}

impl<'a> Prefetcher<'a> {
    /// Takes the history that the first text begins with.
    #[inline]
    pub(crate) fn new(tables: &'a ProbingTables, first: &History) -> Self {
        let mut prefetcher = Self {
            tables,
            context_hashes: [0; MAX_ORDER],
            context_count: 0,
        };
        prefetcher.begin_text(first);
        prefetcher
    }

    #[inline(always)]
    fn begin_text(&mut self, first: &History) {
        let contexts = self.tables.contexts(first);
        for (hash, context) in self.context_hashes.iter_mut().zip(contexts) {
            *hash = context.hash;
        }
        self.context_count = contexts.len();
    }

    /// Prefetches the n-grams that end with `word`, and makes them the contexts of the next word.
    #[inline(always)]
    pub(crate) fn prefetch_ngrams(&mut self, word: u32) {
        let orders = self.tables.orders();
        prefetch(&orders[0].table, word as usize);

        let mut ngram_hash = hash_after(self.tables.seed(), word);
        let context_hashes = &mut self.context_hashes[..self.context_count];
        for (remembered_hash, order) in context_hashes.iter_mut().zip(&orders[1..]) {
            let context_hash = *remembered_hash;
            *remembered_hash = ngram_hash;
            ngram_hash = hash_after(context_hash, word);
            prefetch_buckets(&order.table, ngram_hash);
        }
        self.context_hashes[self.context_count] = ngram_hash;
        self.context_count = (self.context_count + 1).min(self.tables.longest_context_len());
    }
}
