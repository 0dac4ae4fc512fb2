//! Words and their ids.

use std::hint::black_box;

use crate::model::{Symbols, UNKNOWN};
use crate::on_demand::OnDemand;
use crate::table::partition_point;
use crate::word_index::{Probe, Spelling, WordIndex};

/// Words in one buffer, by id.
#[derive(Clone, Debug)]
pub(crate) struct Words {
    bytes: String,
    bounds: Vec<usize>,
}

impl Default for Words {
    fn default() -> Self {
        Self { bytes: String::new(), bounds: vec![0] }
    }
}

impl Words {
    pub(crate) fn len(&self) -> u32 {
        (self.bounds.len() - 1) as u32
    }

    pub(crate) fn push(&mut self, word: &str) -> u32 {
        self.bytes.push_str(word);
        self.bounds.push(self.bytes.len());
        self.len().wrapping_sub(1)
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &str {
        &self.bytes[self.bounds[id as usize]..self.bounds[id as usize + 1]]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|id| self.get(id))
    }
}

/// Numbers words in the order in which they first come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    spellings: Vec<Spelling>,
    /// The words that their spellings do not hold whole. The others are empty here.
    long_words: Words,
    index: WordIndex,
    /// Short words that wait to be looked up together.
    waiting: Vec<Probe>,
}

impl Interner {
    /// Appends the word's id to `ids`, now or by the next [`Self::flush`].
    #[inline]
    pub(crate) fn push(&mut self, word: &str, ids: &mut Vec<u32>) {
        let probe = self.index.probe(word);
        if probe.spelling.is_whole() {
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
        self.index.fetch(&waiting);
        ids.extend(waiting.drain(..).map(|probe| self.id_of(probe, "")));
        self.waiting = waiting;
    }

    pub(crate) fn id(&mut self, word: &str) -> u32 {
        let probe = self.index.probe(word);
        self.id_of(probe, if probe.spelling.is_whole() { "" } else { word })
    }

    #[inline]
    fn id_of(&mut self, probe: Probe, long_word: &str) -> u32 {
        self.index.find(probe, |id| self.long_words.get(id) == long_word).unwrap_or_else(|| {
            let id = self.long_words.push(long_word);
            self.spellings.push(probe.spelling);
            self.index.insert(probe, id);
            id
        })
    }

    /// Returns the words sorted, and the new id for each old one.
    pub(crate) fn finish(self) -> (Lexicon, Vec<u32>) {
        let Self { spellings, long_words, mut index, .. } = self;
        let mut order: Vec<(Spelling, u32)> = spellings.into_iter().zip(0..).collect();
        order.sort_unstable_by_key(|(spelling, _)| spelling.sort_key());
        let (mut sorted, mut new_ids) = (Words::default(), vec![0; order.len()]);
        sorted.bounds.reserve_exact(order.len());
        for tied in order.chunk_by_mut(|a, b| a.0.sort_key() == b.0.sort_key()) {
            tied.sort_by_cached_key(|&(spelling, id)| {
                spelling.with_word(str::to_owned).unwrap_or_else(|| long_words.get(id).into())
            });
            for &(spelling, id) in &*tied {
                let short = spelling.with_word(|word| sorted.push(word));
                new_ids[id as usize] = short.unwrap_or_else(|| sorted.push(long_words.get(id)));
            }
        }
        sorted.bytes.shrink_to_fit();
        index.renumber(&new_ids);
        (Lexicon { words: sorted, index: OnDemand::new(Some(index)) }, new_ids)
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
        words.bytes.shrink_to_fit();
        words.bounds.shrink_to_fit();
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
        let (mut probes, mut symbols, mut len) = ([Probe::default(); GROUP], [0; GROUP], 0);
        for word in words.by_ref().take(GROUP) {
            probes[len] = index.probe(word.as_ref());
            if !probes[len].spelling.is_whole() {
                symbols[len] = symbol(probes[len], word.as_ref());
            }
            len += 1;
        }
        index.fetch(&probes[..len]);
        for (found, &probe) in
            symbols.iter_mut().zip(&probes[..len]).filter(|(found, _)| **found == 0)
        {
            *found = symbol(probe, "");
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

    /// Brings the words of the first few symbols into the cache together, unless all fit there.
    #[inline]
    pub(crate) fn fetch(&self, symbols: &[u32]) {
        let Words { bytes, bounds } = &self.words;
        if bounds.len() >= 1 << 14 {
            let first_byte = |&symbol: &u32| bytes.as_bytes().get(bounds[symbol as usize - 1]);
            black_box(
                symbols.iter().take(32).filter_map(first_byte).fold(0, |any, byte| any | byte),
            );
        }
    }

    fn build_index(&self) -> WordIndex {
        let mut index = WordIndex::with_capacity(self.words.len() as usize);
        self.words.iter().zip(0..).for_each(|(word, id)| index.insert(index.probe(word), id));
        index
    }
}
