use std::ops::Range;

use super::word_index::{Slot, WordIndex};
use super::word_list::WordList;
use crate::machine::{Staged, partition_point};
use crate::store::Column;

/// A [`Lexicon`](super::Lexicon) in columns, so that it can be opened in place.
///
/// The columns may come from a file that lies, so nothing here trusts them.
#[derive(Clone, Debug)]
pub(crate) struct Words {
    text: Column<u8>,
    /// 0, and then where each word ends.
    bounds: Column<u64>,
    index: WordIndex<Column<Slot>>,
}

impl Words {
    /// The words ascend. Their seed depends on them, so that it is no fixed target for collisions.
    pub(crate) fn new(words: &WordList) -> Self {
        let (mut text, mut bounds) = (Vec::new(), vec![0]);
        for word in words.iter() {
            text.extend(word.as_bytes());
            bounds.push(text.len() as u64);
        }
        let index = WordIndex::of(words, crc32fast::hash(&text).into()).freeze();
        Self {
            text: text.into(),
            bounds: bounds.into(),
            index,
        }
    }

    /// Returns `None` unless the words are text and ascend.
    pub(crate) fn from_columns(
        text: Column<u8>,
        bounds: Column<u64>,
        index: WordIndex<Column<Slot>>,
    ) -> Option<Self> {
        let (all, mut before) = (str::from_utf8(&text).ok()?, None);
        (bounds.first() == Some(&0) && bounds.len() < u32::MAX as usize - 4).then_some(())?;
        for pair in bounds.windows(2) {
            let word = all.get(pair[0].try_into().ok()?..pair[1].try_into().ok()?)?;
            (before.replace(word) < Some(word)).then_some(())?;
        }
        Some(Self {
            text,
            bounds,
            index,
        })
    }

    pub(crate) fn columns(&self) -> [&[u8]; 3] {
        [
            self.text.bytes(),
            self.bounds.bytes(),
            bytemuck::cast_slice(self.index.slots()),
        ]
    }

    pub(crate) fn seed(&self) -> u64 {
        self.index.seed()
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// Empty for a symbol that is no word's.
    #[inline]
    pub(crate) fn get(&self, symbol: u32) -> &str {
        str::from_utf8(self.bytes(symbol)).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn symbol(&self, word: &str) -> u32 {
        self.index.find(self.index.probe(word), |symbol| {
            self.bytes(symbol) == word.as_bytes()
        })
    }

    /// As [`Self::symbol`] for each.
    #[inline]
    pub(crate) fn symbols(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> impl Iterator<Item = u32> {
        let probes = words
            .into_iter()
            .fuse()
            .map(|word| (self.index.probe(word.as_ref()), word));
        probes.ahead().map(|(probe, word)| {
            self.index.find(probe, |symbol| {
                self.bytes(symbol) == word.as_ref().as_bytes()
            })
        })
    }

    /// The symbols of the words that begin with `prefix`.
    pub(crate) fn beginning_with(&self, prefix: &str) -> Range<u32> {
        let (prefix, end) = (prefix.as_bytes(), self.len() + 1);
        let start = partition_point(1..end, |symbol| self.bytes(symbol) < prefix);
        start..partition_point(start..end, |symbol| self.bytes(symbol).starts_with(prefix))
    }

    #[inline]
    fn bytes(&self, symbol: u32) -> &[u8] {
        match self.bounds.get((symbol as usize).wrapping_sub(1)..) {
            Some(&[start, end, ..]) => &self.text[start as usize..end as usize],
            _ => &[],
        }
    }
}
