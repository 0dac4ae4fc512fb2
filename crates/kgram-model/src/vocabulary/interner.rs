//! Gathers the distinct words of a text while it is read.
//!
//! A word's symbol is its rank, which is known only once all words have been seen. Until then each
//! word has a *number*: 1 for the first word that came, 2 for the next new one, and so on.

use super::symbol::{PADDING, UNKNOWN};
use super::word_hash::{PROBE_BYTES, Probe, WordHasher};
use super::word_index::GrowingIndex;
use super::words::{Words, WordsBuilder};
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};

/// How many words are looked up together. By then the first one's slot has reached the cache.
const WAITING_WORDS: usize = 64;

/// Gives each distinct word a number.
#[derive(Clone, Debug)]
pub(crate) struct Interner {
    /// The words, by their numbers.
    words: WordsBuilder,
    index: GrowingIndex,
    waiting: Vec<WaitingWord>,
    /// Why a word could not be added. From then on the numbers mean nothing. It is kept here so
    /// that the loop which looks words up has no error to pass on.
    shortage: Option<Shortage>,
}

/// A short word whose slot has been prefetched, and whose number is still to be looked up.
#[derive(Clone, Debug)]
struct WaitingWord {
    probe: Probe,
    /// Where in the text its number belongs.
    position: usize,
}

/// What an [`Interner`] has gathered.
pub(crate) struct Sorted {
    pub(crate) words: Words,
    /// The symbol for each number.
    pub(crate) symbols: Vec<u32>,
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            words: WordsBuilder::new(),
            index: memory::or_abort(GrowingIndex::with_capacity(0, WordHasher::random())),
            waiting: Vec::new(),
            shortage: None,
        }
    }
}

impl Interner {
    /// Appends the word's number to `text`, or a 0 that [`Self::flush`] will replace with it. Until
    /// then, every call has to be given the same `text`.
    #[inline]
    pub(crate) fn push(&mut self, word: &str, text: &mut Vec<u32>) {
        let probe = self.index.probe(word);
        if !probe.holds_word() {
            // A long word cannot wait, since it is only borrowed.
            text.push(self.number_of_long(probe, word));
            return;
        }
        let position = text.len();
        self.waiting.push(WaitingWord { probe, position });
        text.push(0);
        if self.waiting.len() == WAITING_WORDS {
            self.flush(text);
        }
    }

    /// Fills in the numbers that [`Self::push`] has left open.
    pub(crate) fn flush(&mut self, text: &mut [u32]) {
        for index in 0..self.waiting.len() {
            let WaitingWord { probe, position } = self.waiting[index];
            text[position] = self.number_of_short(probe);
        }
        self.waiting.clear();
    }

    /// Returns the word's number at once.
    pub(crate) fn number(&mut self, word: &str) -> u32 {
        let probe = self.index.probe(word);
        if probe.holds_word() {
            self.number_of_short(probe)
        } else {
            self.number_of_long(probe, word)
        }
    }

    #[inline]
    fn number_of_short(&mut self, probe: Probe) -> u32 {
        // The slot holds all of a short word, so there is nothing more to compare.
        let number = self.index.find(probe, |_| true);
        if number != UNKNOWN {
            return number;
        }
        let mut buffer = [0; PROBE_BYTES];
        self.add(probe, probe.spell(&mut buffer))
    }

    #[inline]
    fn number_of_long(&mut self, probe: Probe, word: &str) -> u32 {
        let is_the_word = |number| self.words.get(number) == word;
        let number = self.index.find(probe, is_the_word);
        if number != UNKNOWN {
            return number;
        }
        self.add(probe, word)
    }

    /// Most words have been seen before, so this is kept out of the loop that looks them up.
    #[inline(never)]
    fn add(&mut self, probe: Probe, word: &str) -> u32 {
        if self.shortage.is_none() {
            self.shortage = self.try_add(probe, word).err();
        }
        self.words.len()
    }

    #[inline]
    fn try_add(&mut self, probe: Probe, word: &str) -> Result<(), Shortage> {
        self.words.push(word)?;
        self.index.insert(probe, self.words.len())
    }

    /// The number of distinct words, but for any that are waiting.
    pub(crate) fn len(&self) -> usize {
        self.words.len() as usize
    }

    /// The bytes of those words together.
    pub(crate) fn text_len(&self) -> usize {
        self.words.text_len()
    }

    /// About the most bytes that its words take, until they are sorted and indexed for a file.
    #[inline]
    pub(crate) fn most_memory(&self) -> usize {
        // A word has a slot in two tables that may each be under half full, and a place in a few lists.
        const BYTES_PER_WORD: usize = 144;
        // The text doubles as it grows, and is copied twice.
        const COPIES: usize = 4;
        self.words.len() as usize * BYTES_PER_WORD + self.words.text_len() * COPIES
    }

    /// Fails if some word has not fitted into memory.
    #[inline]
    pub(crate) fn check_memory(&self) -> Result<(), Shortage> {
        self.shortage.map_or(Ok(()), Err)
    }

    /// Sorts the words. No word may be waiting.
    pub(crate) fn finish(self) -> Result<Sorted, Shortage> {
        self.check_memory()?;
        let mut index = self.index;
        let threads = Threads::all(self.words.len() as usize);
        let order = sort(threads, &self.words)?;

        // The index is kept, with symbols for numbers, which is quicker than building another.
        let (words, symbols) = threads.join(
            || words_in_order(&self.words, &order),
            || {
                let symbols = symbols_of_numbers(&order)?;
                index.renumber(threads, &symbols);
                Ok(symbols)
            },
        );
        Ok(Sorted {
            words: words?.with_index(index.freeze()),
            symbols: symbols?,
        })
    }
}

/// A word as it is sorted.
struct SortEntry {
    /// Its first eight bytes, as a number that orders as they do. That decides most comparisons
    /// without fetching the word.
    prefix: u64,
    number: u32,
}

fn sort(threads: Threads, words: &WordsBuilder) -> Result<Vec<SortEntry>, Shortage> {
    let mut order = threads.collect(words.len() as usize, Purpose::Vocabulary, |index| {
        let number = index as u32 + 1;
        let prefix = big_endian_prefix(words.get(number));
        SortEntry { prefix, number }
    })?;
    threads.sort_by_key(&mut order, |entry| entry.prefix);
    for tied in order.chunk_by_mut(|a, b| a.prefix == b.prefix) {
        tied.sort_unstable_by_key(|entry| words.get(entry.number));
    }
    Ok(order)
}

#[inline]
fn big_endian_prefix(word: &str) -> u64 {
    let mut prefix = 0;
    for (index, byte) in word.bytes().take(8).enumerate() {
        prefix |= u64::from(byte) << (56 - 8 * index);
    }
    prefix
}

fn words_in_order(words: &WordsBuilder, order: &[SortEntry]) -> Result<Words, Shortage> {
    let mut sorted = WordsBuilder::new();
    for entry in order {
        sorted.push(words.get(entry.number))?;
    }
    Ok(sorted.finish())
}

fn symbols_of_numbers(order: &[SortEntry]) -> Result<Vec<u32>, Shortage> {
    let mut symbols = memory::filled(PADDING, order.len() + 1, Purpose::Vocabulary)?;
    for (entry, symbol) in order.iter().zip(1..) {
        symbols[entry.number as usize] = symbol;
    }
    Ok(symbols)
}
