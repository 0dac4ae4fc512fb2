//! The vocabulary of every model over words.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use super::symbol::UNKNOWN;
use super::word_hash::{Probe, WordHasher};
use super::word_index::{BorrowedIndex, FrozenIndex};
use crate::machine::{Lazy, Staged, Threads, partition_point, prefetch};
use crate::memory::{self, Purpose, Shortage};
use crate::store::{Column, ColumnReader, ColumnWriter};
use crate::{Error, MAX_ROWS};

/// The most words that a file may have. That leaves symbols free after the last word, as a language
/// model needs for its markers.
const MOST_WORDS: usize = MAX_ROWS as usize;

/// Distinct words in ascending order, with the symbols 1, 2, 3 and so on.
///
/// They lie in columns, which were built in memory or are part of a file.
#[derive(Debug)]
pub(crate) struct Words {
    /// The words, with nothing between them. This alone never lies in a file.
    text: Arc<String>,
    /// 0, and then where each word ends.
    bounds: Column<u64>,
    /// An index that came from a file is not checked against the words, so it may name any symbol.
    index: Lazy<FrozenIndex>,
}

impl Words {
    /// The number of words, which is also the highest symbol.
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// The word of a symbol. It is empty for a symbol that is no word's.
    #[inline]
    pub(crate) fn get(&self, symbol: u32) -> &str {
        word_at(&self.text, &self.bounds, symbol)
    }

    /// The words, in ascending order.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|before| self.get(before + 1))
    }

    /// The symbol of a word, or [`UNKNOWN`].
    ///
    /// The index of a forged file may give any number, so check it before indexing with it.
    #[inline]
    pub(crate) fn symbol(&self, word: &str) -> u32 {
        let index = self.index().borrowed();
        self.find(index, index.probe(word), word)
    }

    /// As [`Self::symbol`] for each word, but their cache misses overlap.
    #[inline]
    pub(crate) fn symbols(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> impl Iterator<Item = u32> {
        let index = self.index().borrowed();
        words
            .into_iter()
            .fuse()
            .map(move |word| (index.probe(word.as_ref()), word))
            .ahead()
            .map(move |(probe, word)| self.find(index, probe, word.as_ref()))
    }

    /// The symbols of the words that begin with `prefix`.
    pub(crate) fn beginning_with(&self, prefix: &str) -> Range<u32> {
        let after_last = self.len() + 1;
        let start = partition_point(1..after_last, |symbol| self.get(symbol) < prefix);
        let end = partition_point(start..after_last, |symbol| {
            self.get(symbol).starts_with(prefix)
        });
        start..end
    }

    /// Builds the index, if that was not done yet.
    pub(crate) fn prepare(&self) {
        self.index();
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let index = self.index.get().map_or(&[][..], FrozenIndex::slots);
        self.text.len() + self.bounds.bytes().len() + size_of_val(index)
    }

    #[inline(always)]
    fn find(&self, index: BorrowedIndex, probe: Probe, word: &str) -> u32 {
        let symbol = index.find(probe, |symbol| self.get(symbol) == word);
        // Asking only now keeps the question off the path of the words that are found.
        if symbol == UNKNOWN && index.is_blank() {
            return self.search(word);
        }
        symbol
    }

    /// Finds the symbol of a word without the index, in O(log n) time.
    #[cold]
    fn search(&self, word: &str) -> u32 {
        let after_last = self.len() + 1;
        let symbol = partition_point(1..after_last, |symbol| self.get(symbol) < word);
        if symbol < after_last && self.get(symbol) == word {
            symbol
        } else {
            UNKNOWN
        }
    }

    /// The index. If there was no memory for it on first use, it is blank for good.
    #[inline]
    fn index(&self) -> &FrozenIndex {
        self.index.get_or_build(Threads::Caller, |_| {
            let built = FrozenIndex::of_words(self.iter(), WordHasher::random());
            built.unwrap_or_else(|_| FrozenIndex::blank())
        })
    }

    /// Its text, and 0 and where each word ends.
    pub(super) fn columns(&self) -> (&str, &Column<u64>) {
        (&self.text, &self.bounds)
    }

    pub(super) fn with_index(self, index: FrozenIndex) -> Self {
        Self {
            index: Lazy::ready(index),
            ..self
        }
    }
}

/// The words as columns of a file. Their text and bounds are data. The index is only a cache, so
/// a file may keep it apart, and a reader may do without it.
impl Words {
    /// Shares these words, with an index that is fit to be stored: the same words always give the
    /// same bytes.
    pub(crate) fn for_storing(&self) -> Result<Self, Shortage> {
        let index = FrozenIndex::for_storing(self.text.as_bytes(), self.iter())?;
        Ok(self.share().with_index(index))
    }

    /// The seed that [`Self::for_storing`] gives them.
    pub(crate) fn seed_for_storing(&self) -> u64 {
        FrozenIndex::seed_for_storing(self.text.as_bytes())
    }

    /// Shares these words, without any index.
    pub(crate) fn share(&self) -> Self {
        Self {
            text: self.text.clone(),
            bounds: self.bounds.clone(),
            index: Lazy::new(),
        }
    }

    /// The seed of the index, which a file has to keep for [`Self::read_index`].
    pub(crate) fn seed(&self) -> u64 {
        self.index().seed()
    }

    /// Writes two columns.
    pub(crate) fn write_data(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put::<u8>(self.text.as_bytes())?;
        file.put(&self.bounds)
    }

    /// Writes one column. Its bytes are reproducible only after [`Self::for_storing`].
    pub(crate) fn write_index(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put(self.index().slots())
    }

    /// Takes what [`Self::write_data`] wrote, and checks it.
    pub(crate) fn read_data(file: &mut ColumnReader) -> Result<Self, Error> {
        let text = Arc::new(file.text()?);
        let bounds = file.column()?;
        if !are_ascending_words(&text, &bounds) {
            return Err(file.impossible());
        }
        Ok(Self {
            text,
            bounds,
            index: Lazy::new(),
        })
    }

    /// Takes what [`Self::write_index`] wrote, so that no index has to be built.
    pub(crate) fn read_index(self, file: &mut ColumnReader, seed: u64) -> Result<Self, Error> {
        match FrozenIndex::from_slots(file.column()?, seed) {
            Some(index) => Ok(self.with_index(index)),
            None => Err(file.impossible()),
        }
    }
}

/// Whether `bounds` cut all of `text`, between characters, into words that ascend strictly.
fn are_ascending_words(text: &str, bounds: &[u64]) -> bool {
    let Some((0, ends)) = bounds.split_first() else {
        return false;
    };
    if ends.len() > MOST_WORDS {
        return false;
    }
    let mut start = 0;
    let mut previous = None;
    for &end in ends {
        let Ok(end) = usize::try_from(end) else {
            return false;
        };
        let Some(word) = text.get(start..end) else {
            return false;
        };
        if previous.is_some_and(|previous| previous >= word) {
            return false;
        }
        previous = Some(word);
        start = end;
    }
    start == text.len()
}

/// The word with this number, counted from 1. It is empty if there is none.
#[inline]
fn word_at<'a>(text: &'a str, bounds: &[u64], number: u32) -> &'a str {
    let before = (number as usize).wrapping_sub(1);
    match bounds.get(before..) {
        // The bounds may lie in a file that has changed since they were checked.
        Some(&[start, end, ..]) => text.get(start as usize..end as usize).unwrap_or(""),
        _ => "",
    }
}

/// The columns of [`Words`] while they grow.
#[derive(Clone, Debug)]
pub(crate) struct WordsBuilder {
    text: String,
    bounds: Vec<u64>,
}

impl WordsBuilder {
    pub(crate) fn new() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
        }
    }

    /// The number of words, which is also the number of the latest.
    pub(crate) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    #[inline]
    pub(crate) fn push(&mut self, word: &str) -> Result<(), Shortage> {
        memory::reserve(&mut self.bounds, 1, Purpose::Vocabulary)?;
        memory::reserve_text(&mut self.text, word.len(), Purpose::Vocabulary)?;
        self.text.push_str(word);
        self.bounds.push(self.text.len() as u64);
        Ok(())
    }

    /// The word with this number, counted from 1.
    #[inline]
    pub(crate) fn get(&self, number: u32) -> &str {
        word_at(&self.text, &self.bounds, number)
    }

    /// As [`Self::get`] for each number of a word, but their cache misses overlap.
    #[inline]
    pub(super) fn get_each(
        &self,
        numbers: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = &str> {
        let prefetch_text = |&number: &u32| {
            let start = self.bounds[number as usize - 1];
            prefetch(self.text.as_bytes(), start as usize);
        };
        numbers
            .inspect(|&number| prefetch(&self.bounds, number as usize - 1))
            .ahead()
            .inspect(prefetch_text)
            .ahead()
            .map(|number| self.get(number))
    }

    /// The bytes of all its words together.
    #[inline]
    pub(super) fn text_len(&self) -> usize {
        self.text.len()
    }

    /// The words have to have come in strictly ascending order.
    pub(crate) fn finish(mut self) -> Words {
        self.text.shrink_to_fit();
        self.bounds.shrink_to_fit();
        Words {
            text: self.text.into(),
            bounds: self.bounds.into(),
            index: Lazy::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_alike_without_their_index() {
        let known = [
            "",
            "ebb",
            "ebbing",
            "flood",
            "longer than what a slot holds",
        ];
        let others = ["a", "eb", "ebba", "zenith"];
        for len in 0..=known.len() {
            let mut builder = WordsBuilder::new();
            for word in &known[..len] {
                builder.push(word).unwrap();
            }
            let indexed = builder.clone().finish();
            let unindexed = builder.finish().with_index(FrozenIndex::blank());

            for word in known.into_iter().chain(others) {
                assert_eq!(unindexed.symbol(word), indexed.symbol(word), "{word}");
            }
            assert!(unindexed.symbols(known).eq(indexed.symbols(known)));
        }
    }
}
