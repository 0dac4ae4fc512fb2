//! Words and their ids.

use crate::counts::partition_point;
use crate::machine::on_demand::OnDemand;
use crate::machine::threads::{collect, join, sort_by_key};
use crate::model::{Symbols, UNKNOWN};
use crate::tokens::spellings::Words;
use crate::tokens::word_index::{Probe, WordIndex};

/// Numbers words in the order in which they first come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    words: Words,
    index: WordIndex,
    /// Short words that wait to be looked up together.
    waiting: Vec<Probe>,
}

impl Interner {
    /// Appends the word's id to `ids`, now or by the next [`Self::flush`].
    #[inline]
    pub(crate) fn push(&mut self, word: &str, ids: &mut Vec<u32>) {
        let probe = self.index.probe(word);
        if !self.index.outgrows_cache() {
            ids.push(self.id_of(probe, word));
        } else if probe.spelling.is_whole() {
            self.index.prefetch(probe);
            self.waiting.push(probe);
            if self.waiting.len() == 64 {
                self.flush(ids);
            }
        } else {
            self.flush(ids);
            ids.push(self.id_of(probe, word));
        }
    }

    pub(crate) fn flush(&mut self, ids: &mut Vec<u32>) {
        let mut waiting = std::mem::take(&mut self.waiting);

        ids.extend(waiting.drain(..).map(|probe| self.id_of(probe, "")));
        self.waiting = waiting;
    }

    pub(crate) fn id(&mut self, word: &str) -> u32 {
        self.id_of(self.index.probe(word), word)
    }

    /// `word` is read only if the probe does not hold it whole.
    #[inline]
    fn id_of(&mut self, probe: Probe, word: &str) -> u32 {
        let known = self.index.find(probe, |id| self.words.get(id) == word);
        known.unwrap_or_else(|| self.add(probe, word))
    }

    #[inline(never)]
    fn add(&mut self, probe: Probe, word: &str) -> u32 {
        let short = probe.spelling.with_word(|word| self.words.push(word));
        let id = short.unwrap_or_else(|| self.words.push(word));
        self.index.insert(probe, id);
        id
    }

    /// Returns the words sorted, and the new id for each old one.
    pub(crate) fn finish(self) -> (Lexicon, Vec<u32>) {
        let Self { words, mut index, .. } = self;
        let mut order =
            collect(words.len() as usize, 1, |id| (words.sort_key(id as u32), id as u32));
        sort_by_key(&mut order, |&(key, _)| key);
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, id)| words.get(id));
        }
        let sort_words = || words.reordered(order.iter().map(|&(_, id)| id));
        let renumber = || {
            let mut new_ids = vec![0; order.len()];
            order.iter().zip(0..).for_each(|(&(_, old), new)| new_ids[old as usize] = new);
            index.renumber(&new_ids);
            new_ids
        };
        let (mut words, new_ids) = join(order.len(), sort_words, renumber);
        words.shrink_to_fit();
        (Lexicon { words, index: OnDemand::new(Some(index)) }, new_ids)
    }
}

/// A model's words. A word's id is its rank, and its symbol one more.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub(crate) words: Words,
    index: OnDemand<WordIndex>,
}

impl Lexicon {
    pub(crate) fn from_sorted(mut words: Words) -> Self {
        words.shrink_to_fit();
        Self { words, index: OnDemand::new(None) }
    }

    #[inline]
    pub(crate) fn symbols(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Symbols {
        const GROUP: usize = 12;
        let mut words = words.into_iter();
        let lookups = words.size_hint().0.max(1);
        let Some(index) =
            self.index.get(self.words.len() as usize / lookups, || self.build_index())
        else {
            return words.map(|word| self.search(word.as_ref())).collect();
        };
        let symbol = |probe, word: &str| {
            index.find(probe, |id| self.words.get(id) == word).map_or(UNKNOWN, |id| id + 1)
        };
        let (mut symbols, mut len) = ([0; GROUP], 0);
        if index.outgrows_cache() {
            let mut probes = [Probe::default(); GROUP];
            for word in words.by_ref().take(GROUP) {
                probes[len] = index.probe(word.as_ref());
                index.prefetch(probes[len]);
                if !probes[len].spelling.is_whole() {
                    symbols[len] = symbol(probes[len], word.as_ref());
                }
                len += 1;
            }
            for (found, &probe) in
                symbols.iter_mut().zip(&probes[..len]).filter(|(found, _)| **found == 0)
            {
                *found = symbol(probe, "");
            }
        } else {
            for (found, word) in symbols.iter_mut().zip(&mut words) {
                *found = symbol(index.probe(word.as_ref()), word.as_ref());
                len += 1;
            }
        }
        let mut symbols = Symbols::from_buf_and_len(symbols, len);
        if len == GROUP {
            symbols.extend(words.map(|word| symbol(index.probe(word.as_ref()), word.as_ref())));
        }
        symbols
    }

    fn search(&self, word: &str) -> u32 {
        let id = partition_point(0..self.words.len(), |id| self.words.get(id) < word);
        if id < self.words.len() && self.words.get(id) == word { id + 1 } else { UNKNOWN }
    }

    fn build_index(&self) -> WordIndex {
        let mut index = WordIndex::with_capacity(self.words.len() as usize);
        self.words.iter().zip(0..).for_each(|(word, id)| index.insert(index.probe(word), id));
        index
    }
}
