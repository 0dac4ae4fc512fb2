//! Words and their ids.

use std::hash::{Hash, Hasher};

use crate::HashMap;
use crate::on_demand::OnDemand;
use crate::table::partition_point;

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

/// A word of up to 11 bytes, held in the table itself so that finding it follows no pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Short([u32; 3]);

impl Short {
    /// The pieces overlap, but with the length they determine the word.
    #[inline]
    fn new(word: &str) -> Option<Self> {
        let (bytes, len) = (word.as_bytes(), word.len());
        let four = |at: usize| {
            u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
        };
        Some(Self(match len {
            0 => [0; 3],
            1..4 => {
                [u32::from_le_bytes([bytes[0], bytes[len / 2], bytes[len - 1], 0]), 0, len as u32]
            }
            4..12 => [four(0), four((len - 4).min(4)), four(len - 4) & !0xFF | len as u32],
            _ => return None,
        }))
    }
}

impl Hash for Short {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c] = self.0.map(u128::from);
        state.write_u128(a | b << 32 | c << 64);
    }
}

#[derive(Clone, Debug, Default)]
struct WordIndex {
    short: HashMap<Short, u32>,
    long: HashMap<Box<str>, u32>,
}

impl WordIndex {
    #[inline]
    fn get(&self, word: &str) -> Option<u32> {
        match Short::new(word) {
            Some(short) => self.short.get(&short).copied(),
            None => self.long.get(word).copied(),
        }
    }

    fn insert(&mut self, word: &str, id: u32) {
        match Short::new(word) {
            Some(short) => self.short.insert(short, id),
            None => self.long.insert(word.into(), id),
        };
    }
}

/// Numbers words in the order in which they first come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    words: Words,
    index: WordIndex,
}

impl Interner {
    #[inline]
    pub(crate) fn id(&mut self, word: &str) -> u32 {
        self.index.get(word).unwrap_or_else(|| {
            let id = self.words.push(word);
            self.index.insert(word, id);
            id
        })
    }

    /// Returns the words sorted, and the new id for each old one.
    pub(crate) fn finish(self) -> (Lexicon, Vec<u32>) {
        let Self { words, mut index } = self;
        let head = |word: &str| {
            let bytes = word.bytes().chain([0; 8]).take(8);
            bytes.fold(0, |head, byte| head << 8 | u64::from(byte))
        };
        let mut order: Vec<(u64, u32)> = words.iter().map(head).zip(0..).collect();
        order.sort_unstable_by_key(|&(head, _)| head);
        let (mut sorted, mut new_ids) = (Words::default(), vec![0; order.len()]);
        sorted.bytes.reserve_exact(words.bytes.len());
        sorted.bounds.reserve_exact(order.len());
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, id)| words.get(id));
            tied.iter().for_each(|&(_, id)| new_ids[id as usize] = sorted.push(words.get(id)));
        }
        index
            .short
            .values_mut()
            .chain(index.long.values_mut())
            .for_each(|id| *id = new_ids[*id as usize]);
        (Lexicon { words: sorted, index: OnDemand::new(Some(index)) }, new_ids)
    }
}

/// A model's words. A word's id is its rank.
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
    pub(crate) fn id(&self, word: &str) -> Option<u32> {
        let len = self.words.len();
        if let Some(index) = self.index.get(len as usize, || self.build_index()) {
            return index.get(word);
        }
        let id = partition_point(0..len, |id| self.words.get(id) < word);
        (id < len && self.words.get(id) == word).then_some(id)
    }

    fn build_index(&self) -> WordIndex {
        let mut index = WordIndex::default();
        index.short.reserve(self.words.len() as usize);
        self.words.iter().zip(0..).for_each(|(word, id)| index.insert(word, id));
        index
    }
}
