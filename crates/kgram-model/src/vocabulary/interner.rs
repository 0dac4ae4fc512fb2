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

/// A word of more bytes than this is looked up at once, and not copied to wait.
const LONGEST_WAITING: usize = 256;

/// So many words or fewer are not worth dividing between threads, to sort those that tie.
const WORDS_PER_TASK: usize = 1 << 12;

/// Gives each distinct word a number.
#[derive(Clone, Debug)]
pub(crate) struct Interner {
    /// The words, by their numbers.
    words: WordsBuilder,
    index: GrowingIndex,
    waiting: Vec<WaitingWord>,
    /// The waiting words that their probes do not hold, with nothing between them.
    long_waiting: String,
    /// Why a word could not be added. From then on the numbers mean nothing. It is kept here so
    /// that the loop which looks words up has no error to pass on.
    shortage: Option<Shortage>,
}

/// A word whose slot has been prefetched, and whose number is still to be looked up.
#[derive(Clone, Copy, Debug)]
struct WaitingWord {
    probe: Probe,
    /// Where in the text its number belongs.
    position: usize,
    /// Its length in bytes.
    len: usize,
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
            long_waiting: String::new(),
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
            if word.len() > LONGEST_WAITING {
                text.push(self.number_of_long(probe, word));
                return;
            }
            self.long_waiting.push_str(word);
        }
        self.waiting.push(WaitingWord {
            probe,
            position: text.len(),
            len: word.len(),
        });
        text.push(0);
        if self.waiting.len() == WAITING_WORDS {
            self.flush(text);
        }
    }

    /// Fills in the numbers that [`Self::push`] has left open.
    pub(crate) fn flush(&mut self, text: &mut [u32]) {
        let mut long_words = std::mem::take(&mut self.long_waiting);
        let mut unread = long_words.as_str();
        for index in 0..self.waiting.len() {
            let waiting = self.waiting[index];
            text[waiting.position] = if waiting.probe.holds_word() {
                self.number_of_short(waiting.probe)
            } else {
                let (word, rest) = unread.split_at(waiting.len);
                unread = rest;
                self.number_of_long(waiting.probe, word)
            };
        }
        self.waiting.clear();
        long_words.clear();
        self.long_waiting = long_words;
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
    sort_ties(threads, words, &mut order);
    Ok(order)
}

/// Takes entries that are sorted by their prefixes, and sorts those with equal ones by their words.
fn sort_ties(threads: Threads, words: &WordsBuilder, order: &mut [SortEntry]) {
    if order.len() > WORDS_PER_TASK {
        let middle_prefix = order[order.len() / 2].prefix;
        // The cut goes before the entries that tie with the middle one, or else after them.
        let mut cut = order.partition_point(|entry| entry.prefix < middle_prefix);
        if cut == 0 {
            cut = order.partition_point(|entry| entry.prefix == middle_prefix);
        }
        if cut < order.len() {
            let (low, high) = order.split_at_mut(cut);
            threads.join(
                || sort_ties(threads, words, low),
                || sort_ties(threads, words, high),
            );
            return;
        }
    }
    for tied in order.chunk_by_mut(|a, b| a.prefix == b.prefix) {
        tied.sort_unstable_by_key(|entry| words.get(entry.number));
    }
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
    for word in words.get_each(order.iter().map(|entry| entry.number)) {
        sorted.push(word)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_words_with_few_prefixes_and_any_lengths_get_their_ranks() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut words = Vec::new();
        for _ in 0..4 * WORDS_PER_TASK {
            // Most words have the least prefix.
            let prefix = rng.u8(..12).saturating_sub(7);
            let len = [4, 11, 12, LONGEST_WAITING, LONGEST_WAITING + 1][rng.usize(..5)];
            words.push(format!("{prefix}{:0>1$}", rng.u16(..5000), len - 1));
        }

        let mut interner = Interner::default();
        let mut numbers = Vec::new();
        for word in &words {
            interner.push(word, &mut numbers);
        }
        interner.flush(&mut numbers);
        let sorted = interner.finish().unwrap();

        for (word, number) in words.iter().zip(numbers) {
            assert_eq!(sorted.words.get(sorted.symbols[number as usize]), word);
        }
        words.sort();
        words.dedup();
        assert!(sorted.words.iter().eq(&words));
    }
}
