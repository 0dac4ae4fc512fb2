use super::lexicon::Lexicon;
use super::word_index::{Probe, WordIndex};
use super::word_list::WordList;
use super::{PADDING, UNKNOWN};
use crate::machine::Threads;

/// Numbers words from 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    words: WordList,
    index: WordIndex,
    /// Short words whose slots are on their way into the cache, and their places in the text.
    waiting: Vec<(Probe, usize)>,
}

impl Interner {
    /// Appends the word's number to `text`, where it may be 0 until the next [`Self::flush`].
    #[inline]
    pub(crate) fn push(&mut self, word: &str, text: &mut Vec<u32>) {
        let probe = self.index.probe(word);
        if !probe.holds_word() {
            return text.push(self.number_of(probe, word));
        }
        self.waiting.push((probe, text.len()));
        text.push(0);
        if self.waiting.len() == 64 {
            self.flush(text);
        }
    }

    pub(crate) fn flush(&mut self, text: &mut [u32]) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting
            .drain(..)
            .for_each(|(probe, place)| text[place] = self.number_of(probe, ""));
        self.waiting = waiting;
    }

    pub(crate) fn number(&mut self, word: &str) -> u32 {
        self.number_of(self.index.probe(word), word)
    }

    /// `word` is read only if the probe does not hold it.
    #[inline]
    fn number_of(&mut self, probe: Probe, word: &str) -> u32 {
        match self
            .index
            .find(probe, |number| self.words.get(number) == word)
        {
            UNKNOWN => self.add(probe, word),
            number => number,
        }
    }

    #[inline(never)]
    fn add(&mut self, probe: Probe, word: &str) -> u32 {
        let short = probe.with_word(|word| self.words.push(word));
        let number = short.unwrap_or_else(|| self.words.push(word));
        self.index.insert(probe, number);
        number
    }

    /// Returns the words sorted, and the symbol for each number.
    pub(crate) fn finish(self) -> (Lexicon, Vec<u32>) {
        let Self {
            words, mut index, ..
        } = self;
        let (len, threads) = (words.len() as usize, Threads::all(words.len() as usize));
        let mut order = threads.collect(len, |at| (words.sort_key(at as u32 + 1), at as u32 + 1));
        threads.sort_by_key(&mut order, |&(key, _)| key);
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, number)| words.get(number));
        }
        let sort_words = || order.iter().map(|&(_, number)| words.get(number)).collect();
        let renumber = || {
            let mut symbols = vec![PADDING; len + 1];
            order
                .iter()
                .zip(1..)
                .for_each(|(&(_, old), new)| symbols[old as usize] = new);
            index.renumber(threads, &symbols);
            symbols
        };
        let (words, symbols) = threads.join(sort_words, renumber);
        (Lexicon::with_index(words, index), symbols)
    }
}
