//! Reads the n-grams of every length off the table of counts.
//!
//! Every place in a document begins a run, so every n-gram is the beginning of some rows, and those
//! rows lie together. One place of padding before the words stands for the start of a sentence, and
//! the first padding after them for its end. With k = 2, and `_` for padding:
//!
//! ```text
//! row           its bigram    its trigram
//! _ _ we
//! _ we sail     <s> we        <s> we sail
//! sail _ _      sail </s>
//! we sail _     we sail       we sail </s>
//! ```
//!
//! An n-gram is known by its *number*, which is its index among those of its length. They are
//! numbered in the order of their rows, so those with one context lie together. A unigram's number
//! is its symbol.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::counts::{RowIndex, Table};
use crate::lm::ngram::Markers;
use crate::machine::{Bits, Threads, partition_point};
use crate::memory::{self, Purpose, Shortage};
use crate::store::Aligned;
use crate::vocabulary::PADDING;

/// Stands for a row that the table lacks, or for an n-gram that no row begins with.
const MISSING: u32 = u32::MAX;

/// An n-gram, with links to the two n-grams within it that are one word shorter.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LinkedNgram {
    /// Its last symbol.
    pub(super) word: u32,
    /// The number of its context. The empty context of a unigram has the number 0.
    pub(super) context: u32,
    /// The number of its suffix, which for a unigram is 0 too.
    pub(super) suffix: u32,
    /// 1 if it begins with the start of a sentence, or else 0. A `bool` would not be [`Pod`].
    opens_sentence: u32,
    /// It is left at 0 for a unigram, which is never pruned and never of the highest order.
    pub(super) occurrences: u64,
}

impl LinkedNgram {
    fn unigram(word: u32) -> Self {
        Self {
            word,
            ..Self::zeroed()
        }
    }

    pub(super) fn opens_sentence(&self) -> bool {
        self.opens_sentence == 1
    }
}

/// The n-grams of each length from 1 to k + 1. There is a unigram for every symbol, even padding.
pub(super) fn read_ngrams(
    threads: Threads,
    table: &Table,
    markers: Markers,
) -> Result<Vec<Aligned<LinkedNgram>>, Error> {
    let mut reader = Reader::new(threads, table, markers)?;
    let unigrams = Aligned::from_fn(threads, markers.symbol_count(), Purpose::Ngrams, |symbol| {
        LinkedNgram::unigram(symbol as u32)
    })?;

    let mut orders = vec![unigrams];
    for ngram_len in 2..=table.k() + 1 {
        orders.push(reader.read_order(ngram_len)?);
    }
    Ok(orders)
}

/// Which n-grams one row begins with, and which of them the row before begins with too.
#[derive(Clone, Copy)]
struct RowShape {
    /// How many first symbols it shares with the row before.
    shared_len: u8,
    /// The length of the longest n-gram that it begins with.
    longest_len: u8,
}

impl RowShape {
    /// That of a row with more than one place of padding before its words. Such a row only repeats
    /// what the next run of its document says.
    const WITHOUT_NGRAMS: Self = Self {
        shared_len: 0,
        longest_len: 0,
    };

    fn of(table: &Table, row: u32) -> Self {
        let shared_len = match row {
            0 => 0,
            _ => table.shared_len(row - 1, row),
        };
        let end_of_sentence = (1..=table.k()).find(|&place| table.symbol(row, place) == PADDING);
        let last_place = end_of_sentence.unwrap_or(table.k());
        Self {
            shared_len: shared_len as u8,
            longest_len: last_place as u8 + 1,
        }
    }

    /// Whether its first `ngram_len` symbols are those of the row before.
    #[inline]
    fn repeats(self, ngram_len: usize) -> bool {
        usize::from(self.shared_len) >= ngram_len
    }

    /// Whether it is the first row of an n-gram of this length.
    #[inline]
    fn introduces(self, ngram_len: usize) -> bool {
        !self.repeats(ngram_len) && ngram_len <= usize::from(self.longest_len)
    }
}

/// Reads one order after another, from the bigrams up.
struct Reader<'t> {
    threads: Threads,
    table: &'t Table,
    markers: Markers,
    /// The shape of each row.
    shapes: Vec<RowShape>,
    /// For each row, a row that begins with its last k symbols, or [`MISSING`]. Each n-gram that
    /// the one begins with has its suffix at the beginning of the other.
    successors: Vec<u32>,
    /// For each row, the number of the n-gram that it begins with, in the order that was read last.
    /// It means nothing for a row that has no n-gram so long.
    numbers: Aligned<u32>,
}

impl<'t> Reader<'t> {
    fn new(threads: Threads, table: &'t Table, markers: Markers) -> Result<Self, Error> {
        let opening_rows = rows_that_open_sentences(table);
        if opening_rows.is_empty() {
            return Err(Error::NoDocuments);
        }

        // Only n-grams of three words or more need the successors: see `link_suffixes`.
        let successors = if table.k() > 1 {
            successors(threads, table)?
        } else {
            Vec::new()
        };
        let row_count = table.len() as usize;
        let shapes = threads.collect(row_count, Purpose::Ngrams, |row| {
            if row < opening_rows.start as usize {
                return RowShape::WITHOUT_NGRAMS;
            }
            RowShape::of(table, row as u32)
        })?;
        let unigram_numbers = Aligned::from_fn(threads, row_count, Purpose::Ngrams, |row| {
            match table.symbol(row as u32, 0) {
                PADDING => markers.start(),
                word => word,
            }
        })?;

        Ok(Self {
            threads,
            table,
            markers,
            shapes,
            successors,
            numbers: unigram_numbers,
        })
    }

    /// Reads the n-grams of this length, which is one more than that of the last call.
    fn read_order(&mut self, ngram_len: usize) -> Result<Aligned<LinkedNgram>, Error> {
        let first_rows =
            (0..self.table.len()).filter(|&row| self.shapes[row as usize].introduces(ngram_len));
        let first_rows = memory::collect(first_rows, Purpose::Ngrams)?;
        let mut ngrams =
            Aligned::from_fn(self.threads, first_rows.len(), Purpose::Ngrams, |number| {
                self.ngram_at(first_rows[number], ngram_len)
            })?;

        self.link_suffixes(&mut ngrams, &first_rows, ngram_len);
        if ngrams.iter().any(|ngram| ngram.suffix == MISSING) {
            return Err(Error::PartialCounts);
        }

        self.renumber_rows(ngram_len);
        Ok(ngrams)
    }

    /// The n-gram that a row introduces. Its suffix is not linked yet.
    #[inline]
    fn ngram_at(&self, first_row: u32, ngram_len: usize) -> LinkedNgram {
        let mut end_row = first_row + 1;
        while end_row < self.table.len() && self.shapes[end_row as usize].repeats(ngram_len) {
            end_row += 1;
        }
        let word = match self.table.symbol(first_row, ngram_len - 1) {
            PADDING => self.markers.end(),
            word => word,
        };
        let begins_with_padding = first_row < self.table.rows_from_tokens().start;

        LinkedNgram {
            word,
            context: self.numbers[first_row as usize],
            suffix: MISSING,
            opens_sentence: begins_with_padding.into(),
            occurrences: self.table.total(first_row..end_row),
        }
    }

    /// Gives each n-gram the number of its suffix, if the table has that.
    ///
    /// The reads of `numbers` are random but independent. They have this short loop to themselves,
    /// so that the processor overlaps them.
    fn link_suffixes(&self, ngrams: &mut [LinkedNgram], first_rows: &[u32], ngram_len: usize) {
        // The suffix of a bigram is a unigram, whose number is its symbol.
        if ngram_len == 2 {
            for bigram in ngrams {
                bigram.suffix = bigram.word;
            }
            return;
        }

        let numbers: &[u32] = &self.numbers;
        self.threads.for_each_part(ngrams, |first, part| {
            for (ngram, &row) in part.iter_mut().zip(&first_rows[first..]) {
                let successor = self.successors[row as usize];
                if successor != MISSING {
                    ngram.suffix = numbers[successor as usize];
                }
            }
        });
    }

    /// Moves `numbers` on to the n-grams of this length.
    fn renumber_rows(&mut self, ngram_len: usize) {
        let mut introduced = 0_u32;
        for (number, shape) in self.numbers.iter_mut().zip(&self.shapes) {
            introduced += u32::from(shape.introduces(ngram_len));
            // This wraps to `MISSING` for the rows before the first n-gram.
            *number = introduced.wrapping_sub(1);
        }
    }
}

/// The rows that have exactly one place of padding before their words. Those with more sort before
/// them, and those with none after.
fn rows_that_open_sentences(table: &Table) -> Range<u32> {
    let end = table.rows_from_tokens().start;
    let start = partition_point(0..end, |row| table.symbol(row, 1) == PADDING);
    start..end
}

/// For each row, the first row that begins with its last k symbols, or [`MISSING`].
fn successors(threads: Threads, table: &Table) -> Result<Vec<u32>, Shortage> {
    let context_starts = Bits::from_fn(threads, table.len(), |row| table.begins_context(row))?;
    let contexts = RowIndex::of_contexts(threads, table, &context_starts)?;
    contexts.link(threads, table, |_, successor| successor.unwrap_or(MISSING))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WordModel;

    /// Each n-gram of two words or more as "n-gram | suffix | occurrences", order by order.
    fn describe(k: usize, lines: &[&str]) -> Vec<Vec<String>> {
        let counts = WordModel::train(k, lines.iter().map(|line| line.split(' '))).unwrap();
        let markers = Markers::after_words(counts.words().len());
        let orders = read_ngrams(Threads::Caller, counts.table(), markers).unwrap();

        let mut symbols = vec!["padding"];
        symbols.extend(counts.words().iter());
        symbols.extend(["<unk>", "<s>", "</s>"]);
        let unigrams: Vec<u32> = orders[0].iter().map(|unigram| unigram.word).collect();
        assert!(unigrams.into_iter().eq(0..symbols.len() as u32));

        let mut shorter: Vec<String> = symbols.iter().map(|&symbol| symbol.into()).collect();
        let mut descriptions = Vec::new();
        for order in &orders[1..] {
            let mut spellings = Vec::new();
            let mut described = Vec::new();
            for ngram in order.iter() {
                let context = &shorter[ngram.context as usize];
                let suffix = &shorter[ngram.suffix as usize];
                let spelling = format!("{context} {}", symbols[ngram.word as usize]);
                assert_eq!(ngram.opens_sentence(), spelling.starts_with("<s>"));
                described.push(format!("{spelling} | {suffix} | {}", ngram.occurrences));
                spellings.push(spelling);
            }
            descriptions.push(described);
            shorter = spellings;
        }
        descriptions
    }

    const LINES: [&str; 4] = ["a b", "a b", "a b a", "b"];
    const BIGRAMS: [&str; 6] = [
        "<s> a | a | 3",
        "<s> b | b | 1",
        "a </s> | </s> | 1",
        "a b | b | 3",
        "b </s> | </s> | 3",
        "b a | a | 1",
    ];

    #[test]
    fn each_ngram_is_read_once_with_its_context_and_its_suffix() {
        let orders = describe(3, &LINES);
        assert_eq!(orders.len(), 3);
        assert_eq!(orders[0], BIGRAMS);
        let trigrams = [
            "<s> a b | a b | 3",
            "<s> b </s> | b </s> | 1",
            "a b </s> | b </s> | 2",
            "a b a | b a | 1",
            "b a </s> | a </s> | 1",
        ];
        assert_eq!(orders[1], trigrams);
        let longest = [
            "<s> a b </s> | a b </s> | 2",
            "<s> a b a | a b a | 1",
            "a b a </s> | b a </s> | 1",
        ];
        assert_eq!(orders[2], longest);
    }

    #[test]
    fn a_table_of_pairs_gives_the_same_bigrams() {
        assert_eq!(describe(1, &LINES), [BIGRAMS]);
    }
}
