use super::symbol_lists::SymbolLists;
use super::word_index::{Probe, WordIndex, random_seed};
use super::word_list::WordList;
use crate::machine::{Lazy, Staged, Threads};

/// A model's words, in ascending order, and their symbols.
#[derive(Debug)]
pub(crate) struct Lexicon {
    words: WordList,
    index: Lazy<WordIndex>,
}

impl Lexicon {
    pub(crate) fn from_sorted(mut words: WordList) -> Self {
        words.shrink_to_fit();
        Self {
            words,
            index: Lazy::new(),
        }
    }

    pub(super) fn with_index(words: WordList, index: WordIndex) -> Self {
        Self {
            index: Lazy::ready(index),
            ..Self::from_sorted(words)
        }
    }

    #[inline]
    pub(crate) fn words(&self) -> &WordList {
        &self.words
    }

    #[inline]
    pub(crate) fn symbol(&self, word: &str) -> u32 {
        let index = self.index();
        self.find(index, index.probe(word), word)
    }

    /// As [`Self::symbol`] for each.
    #[inline]
    pub(crate) fn symbols(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> impl Iterator<Item = u32> {
        let index = self.index();
        let probes = words
            .into_iter()
            .fuse()
            .map(|word| (index.probe(word.as_ref()), word));
        probes
            .ahead()
            .map(|(probe, word)| self.find(index, probe, word.as_ref()))
    }

    pub(crate) fn phrases<'a, W: AsRef<str> + 'a>(
        &self,
        phrases: impl Iterator<Item = &'a [W]> + Clone,
    ) -> SymbolLists {
        SymbolLists::new(
            phrases.clone().map(<[W]>::len),
            self.symbols(phrases.flatten()),
        )
    }

    pub(crate) fn prepare(&self) {
        self.index();
    }

    pub(crate) fn memory_usage(&self) -> usize {
        self.words.memory_usage() + self.index.get().map_or(0, WordIndex::memory_usage)
    }

    #[inline(always)]
    fn find(&self, index: &WordIndex, probe: Probe, word: &str) -> u32 {
        index.find(probe, |symbol| self.words.get(symbol) == word)
    }

    #[inline]
    fn index(&self) -> &WordIndex {
        self.index.get_or_build(Threads::Caller, |_| {
            WordIndex::of(&self.words, random_seed())
        })
    }
}
