//! A text, with the offset of each of its suffixes in their order.

use std::collections::BinaryHeap;
use std::io::Write;
use std::ops::Range;

use super::guide::{BLOCK_LEN, Guide};
use super::search::{self, Search};
use super::text::{Text, with_symbols};
use crate::Error;
use crate::machine::gallop;
use crate::memory::Shortage;
use crate::store::{Column, ColumnReader, ColumnWriter};
use crate::vocabulary::PADDING;

/// So many phrases are searched for together. A core has room for about as many cache misses.
const BATCH: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct SuffixArray {
    pub(crate) text: Text,
    /// No suffix that begins with padding is among them.
    pub(crate) suffixes: Column<u32>,
    guide: Guide,
}

/// Making and storing one.
impl SuffixArray {
    pub(crate) fn new(
        text: Text,
        suffixes: Column<u32>,
        vocabulary_len: u32,
    ) -> Result<Self, Shortage> {
        Ok(Self {
            guide: Guide::new(&text, &suffixes, vocabulary_len)?,
            text,
            suffixes,
        })
    }

    /// As [`Self::new`], but takes what [`Self::write_index`] wrote.
    pub(crate) fn with_index(
        text: Text,
        suffixes: Column<u32>,
        vocabulary_len: u32,
        file: &mut ColumnReader,
    ) -> Result<Self, Error> {
        Ok(Self {
            guide: Guide::read(file, suffixes.len(), vocabulary_len)?,
            text,
            suffixes,
        })
    }

    pub(crate) fn write_index(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        self.guide.write(file)
    }
}

/// Asking it.
impl SuffixArray {
    /// Returns the ranks of the suffixes that begin with a phrase. The empty phrase has none.
    #[inline]
    pub(crate) fn ranks(&self, phrase: &[u32]) -> Range<usize> {
        let mut searches = [Search::new(&self.guide, self.suffixes.len(), phrase)];
        self.run(&mut searches);
        searches[0].ranks()
    }

    #[inline]
    pub(crate) fn has(&self, phrase: &[u32]) -> bool {
        !self.ranks(phrase).is_empty()
    }

    /// Adds the count of each phrase to its total.
    pub(crate) fn add_counts(&self, phrases: &[&[u32]], totals: &mut [u64]) {
        let mut searches = Vec::with_capacity(BATCH);
        for (phrases, totals) in phrases.chunks(BATCH).zip(totals.chunks_mut(BATCH)) {
            for &first in phrases.iter().filter_map(|phrase| phrase.first()) {
                self.guide.prefetch_ranks_of(first);
            }
            searches.clear();
            for phrase in phrases {
                searches.push(Search::new(&self.guide, self.suffixes.len(), phrase));
            }
            self.run(&mut searches);
            for (search, total) in searches.iter().zip(totals) {
                *total += search.ranks().len() as u64;
            }
        }
    }

    #[inline]
    fn run(&self, searches: &mut [Search]) {
        with_symbols!(&self.text, |symbols| {
            search::run(searches, &self.guide, &self.suffixes, symbols);
        });
    }

    /// Returns whether a token follows a phrase anywhere, and not just the end of a document.
    pub(crate) fn has_follower(&self, phrase: &[u32]) -> bool {
        // Padding sorts first, so the last suffix is the one to ask.
        let last = self.ranks(phrase).next_back();
        last.is_some_and(|rank| self.symbol_at(rank, phrase.len()) != PADDING)
    }

    /// Gives each symbol that follows a phrase, padding too, and how often it does.
    pub(crate) fn visit_followers(&self, phrase: &[u32], mut visit: impl FnMut(u32, u64)) {
        let ranks = if phrase.is_empty() {
            0..self.suffixes.len()
        } else {
            self.ranks(phrase)
        };
        let follower_at = |rank: u32| self.symbol_at(rank as usize, phrase.len());
        let mut start = ranks.start as u32;
        let end = ranks.end as u32;
        while start < end {
            let follower = follower_at(start);
            let run_end = gallop(start + 1..end, |rank| follower_at(rank) == follower);
            visit(follower, u64::from(run_end - start));
            start = run_end;
        }
    }

    /// Returns the least few offsets at which a phrase begins, ascending.
    pub(crate) fn first_offsets(&self, phrase: &[u32], most: usize) -> Vec<u32> {
        let ranks = self.ranks(phrase);
        let mut least = BinaryHeap::new();
        let is_wanted = |least: &BinaryHeap<u32>, offset: u32| {
            least.len() < most || least.peek().is_some_and(|&greatest| offset < greatest)
        };
        for block in ranks.start / BLOCK_LEN..ranks.end.div_ceil(BLOCK_LEN) {
            if !is_wanted(&least, self.guide.least_offsets[block]) {
                continue;
            }
            let start = ranks.start.max(block * BLOCK_LEN);
            let end = ranks.end.min((block + 1) * BLOCK_LEN);
            for &offset in &self.suffixes[start..end] {
                if is_wanted(&least, offset) {
                    least.push(offset);
                }
                if least.len() > most {
                    least.pop();
                }
            }
        }
        least.into_sorted_vec()
    }

    #[inline]
    fn symbol_at(&self, rank: usize, depth: usize) -> u32 {
        let offset = self.suffixes[rank] as usize;
        self.text.get(offset.saturating_add(depth))
    }
}
