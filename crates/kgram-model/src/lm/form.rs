//! The n-grams of a model in either form, behind the calls that both answer.

use std::ops::Range;

use super::ngram::{Listed, Markers};
use super::probing::{self, History, Match, Prediction, Prefetcher, ProbingTables, WordOfText};
use super::trie::{self, Trie};
use crate::machine::Staged;
use crate::memory::Shortage;

#[derive(Clone, Debug)]
pub(super) enum Tables {
    Probing(ProbingTables),
    Trie(Trie),
}

impl Tables {
    pub(super) fn order(&self) -> usize {
        match self {
            Self::Probing(tables) => tables.orders().len(),
            Self::Trie(trie) => trie.order(),
        }
    }

    #[inline]
    pub(super) fn markers(&self) -> Markers {
        match self {
            Self::Probing(tables) => tables.markers(),
            Self::Trie(trie) => trie.markers(),
        }
    }

    pub(super) fn ngram_counts(&self) -> Vec<usize> {
        match self {
            Self::Probing(tables) => tables.ngram_counts().collect(),
            Self::Trie(trie) => trie.ngram_counts(),
        }
    }

    /// Scores a symbol after a history, and moves the history on by it.
    #[inline(always)]
    pub(super) fn advance(&self, history: &mut History, symbol: u32) -> Match {
        match self {
            Self::Probing(tables) => tables.advance(history, symbol),
            Self::Trie(trie) => trie.advance(history, symbol),
        }
    }

    /// Scores the symbols of one text, which begins with `history`. Their cache misses overlap, except
    /// in a trie, where each lookup needs the result of the one before.
    #[inline]
    pub(super) fn score_text(
        &self,
        mut history: History,
        symbols: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = Match> {
        let mut prefetcher = match self {
            Self::Probing(tables) => Some(Prefetcher::new(tables, &history)),
            Self::Trie(_) => None,
        };
        let prefetched = symbols.fuse().inspect(move |&symbol| {
            if let Some(prefetcher) = &mut prefetcher {
                prefetcher.prefetch_ngrams(symbol);
            }
        });
        prefetched
            .ahead()
            .map(move |symbol| self.advance(&mut history, symbol))
    }

    /// Scores texts that each begin with the history `first`. Calls `take` for each word in turn, with
    /// the number of its text.
    #[inline]
    pub(super) fn score_texts(
        &self,
        first: &History,
        words: &[WordOfText],
        take: impl FnMut(usize, Match),
    ) {
        match self {
            Self::Probing(tables) => probing::score_texts(tables, first, words, take),
            Self::Trie(trie) => trie::score_texts(trie, first, words, take),
        }
    }

    /// Gives each of a range of words once, the most probable first.
    pub(super) fn predict(
        &self,
        history: &History,
        words: &Range<u32>,
    ) -> Box<dyn Iterator<Item = Prediction> + Send + Sync + '_> {
        match self {
            Self::Probing(tables) => Box::new(probing::Predictions::new(tables, history, words)),
            Self::Trie(trie) => Box::new(trie::Predictions::new(trie, history, words)),
        }
    }

    /// Lists the n-grams in ascending order. The inner result is that of `take`.
    pub(super) fn list<E>(
        &self,
        take: impl FnMut(Listed) -> Result<(), E>,
    ) -> Result<Result<(), E>, Shortage> {
        match self {
            Self::Probing(tables) => probing::try_for_each_ngram(tables.orders(), take),
            Self::Trie(trie) => Ok(trie::try_for_each_ngram(trie, take)),
        }
    }
}
