//! Vocabularies that are used where they lie in a file, and are never read as a whole.
//!
//! Opening one looks only at the sizes of its columns. So nothing in them is trusted: damage gives
//! wrong tokens or symbols, and never a panic.

use std::fmt::Debug;
use std::io::Write;

use super::alphabet::Alphabet;
use super::symbol::UNKNOWN;
use super::word_index::FrozenIndex;
use super::words::Words;
use crate::Error;
use crate::machine::{Staged, partition_point};
use crate::memory::{self, Purpose, Shortage};
use crate::store::{Column, ColumnReader, ColumnWriter};

/// The table of an id's symbol has at most so many places for each id. Greater ids are searched for.
const PLACES_PER_ID: usize = 8;

/// How such a vocabulary is made and stored. Its index is only a cache of its data.
pub(crate) trait InPlace: Clone + Debug + Send + Sync + Sized {
    /// The same tokens, as a model holds them.
    type Built;
    /// What messages call its tokens.
    const NAME: &str;
    /// What a file's header calls them.
    const KIND: u32;

    #[cfg_attr(not(feature = "libsais"), allow(dead_code))]
    fn new(built: &Self::Built) -> Result<Self, Shortage>;

    /// The number of tokens, which is also the highest symbol.
    fn len(&self) -> u32;

    fn write_data(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error>;
    fn write_index(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error>;

    /// Takes what [`Self::write_data`] wrote. No token is found until it has an index.
    fn read_data(file: &mut ColumnReader) -> Result<Self, Error>;
    fn read_index(self, file: &mut ColumnReader) -> Result<Self, Error>;
    fn with_new_index(self) -> Result<Self, Shortage>;
}

/// Has the columns of [`Words`].
#[derive(Clone, Debug)]
pub(crate) struct WordsInPlace {
    text: Column<u8>,
    bounds: Column<u64>,
    index: FrozenIndex,
}

impl WordsInPlace {
    /// The word of a symbol. It is empty for a symbol that is no word's.
    #[inline]
    pub(crate) fn get(&self, symbol: u32) -> &str {
        str::from_utf8(self.bytes_of(symbol)).unwrap_or("")
    }

    /// The symbol of each word, or [`UNKNOWN`].
    #[inline]
    pub(crate) fn symbols<'w>(
        &self,
        words: impl Iterator<Item = &'w str>,
    ) -> impl Iterator<Item = u32> {
        let probed = words.fuse().map(|word| (self.index.probe(word), word));
        probed.ahead().map(|(probe, word)| {
            let is_the_word = |symbol| self.bytes_of(symbol) == word.as_bytes();
            self.index.find(probe, is_the_word)
        })
    }

    #[inline]
    fn bytes_of(&self, symbol: u32) -> &[u8] {
        let before = (symbol as usize).wrapping_sub(1);
        match self.bounds.get(before..) {
            Some(&[start, end, ..]) => self.text.get(start as usize..end as usize).unwrap_or(&[]),
            _ => &[],
        }
    }
}

impl InPlace for WordsInPlace {
    type Built = Words;
    const NAME: &str = "words";
    const KIND: u32 = 1;

    fn new(words: &Words) -> Result<Self, Shortage> {
        let (text, bounds) = words.columns();
        let text = memory::collect(text.bytes(), Purpose::Vocabulary)?;
        let unindexed = Self {
            text: text.into(),
            bounds: bounds.clone(),
            index: FrozenIndex::blank(),
        };
        unindexed.with_new_index()
    }

    fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    fn write_data(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put(&self.text)?;
        file.put(&self.bounds)
    }

    fn write_index(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put(&[self.index.seed()])?;
        file.put(self.index.slots())
    }

    fn read_data(file: &mut ColumnReader) -> Result<Self, Error> {
        let words = Self {
            text: file.column()?,
            bounds: file.column()?,
            index: FrozenIndex::blank(),
        };
        if !(1..UNKNOWN as usize).contains(&words.bounds.len()) {
            return Err(file.impossible());
        }
        Ok(words)
    }

    fn read_index(self, file: &mut ColumnReader) -> Result<Self, Error> {
        let [seed] = file.column::<u64>()?[..] else {
            return Err(file.impossible());
        };
        match FrozenIndex::from_slots(file.column()?, seed) {
            Some(index) => Ok(Self { index, ..self }),
            None => Err(file.impossible()),
        }
    }

    fn with_new_index(self) -> Result<Self, Shortage> {
        let words = (0..self.len()).map(|before| self.get(before + 1));
        let index = FrozenIndex::for_storing(&self.text, words)?;
        Ok(Self { index, ..self })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct IdsInPlace {
    /// Ascending, which is the order of their symbols.
    ids: Column<u32>,
    /// The symbol of each id below some bound, or [`UNKNOWN`].
    symbols: Column<u32>,
}

impl IdsInPlace {
    /// The id of a symbol. It is 0 for a symbol that is no id's.
    #[inline]
    pub(crate) fn get(&self, symbol: u32) -> u32 {
        let before = (symbol as usize).wrapping_sub(1);
        self.ids.get(before).copied().unwrap_or(0)
    }

    /// The symbol of an id, or [`UNKNOWN`].
    #[inline]
    pub(crate) fn symbol(&self, id: u32) -> u32 {
        if let Some(&symbol) = self.symbols.get(id as usize) {
            return symbol;
        }
        let before = partition_point(0..self.len(), |index| self.ids[index as usize] < id);
        if self.ids.get(before as usize) == Some(&id) {
            before + 1
        } else {
            UNKNOWN
        }
    }
}

impl InPlace for IdsInPlace {
    type Built = Alphabet;
    const NAME: &str = "ids";
    const KIND: u32 = 0;

    fn new(alphabet: &Alphabet) -> Result<Self, Shortage> {
        let ids = (0..alphabet.len()).map(|before| alphabet.id(before + 1));
        let unindexed = Self {
            ids: memory::collect(ids, Purpose::Vocabulary)?.into(),
            symbols: Vec::new().into(),
        };
        unindexed.with_new_index()
    }

    fn len(&self) -> u32 {
        self.ids.len() as u32
    }

    fn write_data(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put(&self.ids)
    }

    fn write_index(&self, file: &mut ColumnWriter<impl Write>) -> Result<(), Error> {
        file.put(&self.symbols)
    }

    fn read_data(file: &mut ColumnReader) -> Result<Self, Error> {
        let ids: Column<u32> = file.column()?;
        if ids.len() >= UNKNOWN as usize - 1 {
            return Err(file.impossible());
        }
        let symbols = Vec::new().into();
        Ok(Self { ids, symbols })
    }

    fn read_index(self, file: &mut ColumnReader) -> Result<Self, Error> {
        let symbols = file.column()?;
        Ok(Self { symbols, ..self })
    }

    fn with_new_index(self) -> Result<Self, Shortage> {
        let past_greatest = self
            .ids
            .last()
            .map_or(0, |&id| (id as usize).saturating_add(1));
        let len = past_greatest.min(self.ids.len().saturating_mul(PLACES_PER_ID));
        let mut symbols = memory::filled(UNKNOWN, len, Purpose::Vocabulary)?;
        for (&id, symbol) in self.ids.iter().zip(1..) {
            if let Some(place) = symbols.get_mut(id as usize) {
                *place = symbol;
            }
        }
        let symbols = symbols.into();
        Ok(Self { symbols, ..self })
    }
}
