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
    let mut text = NO_TEXT;
    let mut history = *first;
    for word in Prefetcher::new(tables, first, words).ahead() {
        if word.text != text {
            text = word.text;
            history = *first;
        }
        take(text, tables.advance(&mut history, word.symbol));
    }
}

/// The first stage. It gives the words as they are, and prefetches for each one as it does so.
///
/// It cannot know which contexts the model has, since that takes the lookups themselves. So it
/// fetches the bucket of every n-gram that could end with the word.
struct Prefetcher<'a> {
    tables: &'a ProbingTables,
    /// The history that each text begins with.
    first: &'a History,
    words: std::slice::Iter<'a, WordOfText>,
    /// The number of the text that the latest word was in.
    text: usize,
    /// The hashes of the last word, of the last two words, and so on.
    context_hashes: [u32; MAX_ORDER],
    /// How many of those hashes count.
    context_count: usize,
}

impl<'a> Prefetcher<'a> {
    #[inline]
    fn new(tables: &'a ProbingTables, first: &'a History, words: &'a [WordOfText]) -> Self {
        Self {
            tables,
            first,
            words: words.iter(),
            text: NO_TEXT,
            context_hashes: [0; MAX_ORDER],
            context_count: 0,
        }
    }

    #[inline(always)]
    fn begin_text(&mut self, text: usize) {
        let contexts = self.tables.contexts(self.first);
        for (hash, context) in self.context_hashes.iter_mut().zip(contexts) {
            *hash = context.hash;
        }
        self.context_count = contexts.len();
        self.text = text;
    }

    /// Prefetches the n-grams that end with `word`, and makes them the contexts of the next word.
    #[inline(always)]
    fn prefetch_ngrams(&mut self, word: u32) {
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

impl Iterator for Prefetcher<'_> {
    type Item = WordOfText;

    #[inline(always)]
    fn next(&mut self) -> Option<WordOfText> {
        let word = *self.words.next()?;
        if word.text != self.text {
            self.begin_text(word.text);
        }
        self.prefetch_ngrams(word.symbol);
        Some(word)
    }
}
