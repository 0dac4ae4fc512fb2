//! Cuts a stream of documents into shards, each of which is built within a budget of memory.

use std::fmt;

use super::shard::{Documents, MOST_SYMBOLS, Shard};
use super::suffixes::sort;
use crate::memory::{self, Purpose};
use crate::vocabulary::{InPlace, PADDING};
use crate::{AsToken, Error, Token};

/// The most that building takes for each symbol: four bytes for it, four for its suffix, and two for
/// the library that sorts, or for the guide afterwards.
const BYTES_PER_SYMBOL: usize = 10;
/// The same for each passage and for each id, beside its text. Their lists double as they grow.
const BYTES_PER_PASSAGE: usize = 8;
const BYTES_PER_ID: usize = 16;

/// Builds the shards of a [`PhraseIndex`](super::PhraseIndex), token by token, and hands each to a
/// function as soon as it is full. That function should store it and let it go.
///
/// ```
/// use kgram_model::phrases::{PhraseIndex, Shard, ShardBuilder};
///
/// let mut files = Vec::new();
/// let mut builder = ShardBuilder::<u32, _>::new(1 << 30, |shard| {
///     let mut file = Vec::new();
///     shard.write_to(&mut file)?;
///     files.push(file);
///     Ok(())
/// });
/// builder.add_document([464, 14505, 4962], Some("tide.txt"))?;
/// builder.finish()?;
///
/// let shards: Result<Vec<Shard<u32>>, _> = files.into_iter().map(Shard::open).collect();
/// let index = PhraseIndex::new(shards?);
/// assert_eq!(index.find(&[14505, 4962], 1)[0].document().id(), Some("tide.txt"));
/// # Ok::<(), kgram_model::Error>(())
/// ```
pub struct ShardBuilder<T: Token + ?Sized, F> {
    memory: usize,
    note: String,
    take_shard: F,
    draft: Draft<T>,
    has_built: bool,
}

/// The documents of the shard that is being filled. The last of them may be unfinished.
struct Draft<T: Token + ?Sized> {
    numbering: T::Numbering,
    /// The number of each token, without any padding.
    numbers: Vec<u32>,
    greatest_number: u32,
    /// How many tokens come before the end of each passage.
    passage_ends: Vec<u32>,
    /// How many passages come before the end of each document.
    document_ends: Vec<u32>,
    ids: String,
    id_ends: Vec<u64>,
}

impl<T: Token + ?Sized, F: FnMut(Shard<T>) -> Result<(), Error>> ShardBuilder<T, F> {
    /// Makes shards that each take at most about `memory` bytes to build, which is 10 for each token
    /// and some for each distinct one.
    pub fn new(memory: usize, take_shard: F) -> Self {
        Self {
            memory,
            note: String::new(),
            take_shard,
            draft: Draft::new(),
            has_built: false,
        }
    }

    /// Sets a note for each shard to carry, such as how the text was split.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.note = note.into();
        self
    }

    /// Adds a whole document.
    ///
    /// # Errors
    ///
    /// As [`Self::push`].
    pub fn add_document(
        &mut self,
        tokens: impl IntoIterator<Item = impl AsToken<T>>,
        id: Option<&str>,
    ) -> Result<(), Error> {
        for token in tokens {
            self.push(token)?;
        }
        self.end_document(id)
    }

    /// Adds a token to the current document.
    ///
    /// # Errors
    ///
    /// If that document alone is past the budget, if memory runs out, or if a shard is not taken.
    /// The builder is then of no more use.
    #[inline]
    pub fn push(&mut self, token: impl AsToken<T>) -> Result<(), Error> {
        self.draft.push(token.as_token())?;
        self.keep_to_budget()
    }

    /// Ends a passage, such as a line: no phrase crosses this place, but the document goes on.
    ///
    /// # Errors
    ///
    /// As [`Self::push`].
    pub fn end_passage(&mut self) -> Result<(), Error> {
        self.draft.end_passage()?;
        self.keep_to_budget()
    }

    /// Ends the current document, which may be empty. An empty id counts as none.
    ///
    /// # Errors
    ///
    /// As [`Self::push`].
    pub fn end_document(&mut self, id: Option<&str>) -> Result<(), Error> {
        self.end_passage()?;
        self.draft.end_document(id)
    }

    /// Ends the current document if it has begun, and builds the last shard. There is always at least
    /// one, so that the note is kept.
    ///
    /// # Errors
    ///
    /// As [`Self::push`].
    pub fn finish(mut self) -> Result<(), Error> {
        if self.draft.has_unfinished_document() {
            self.end_document(None)?;
        }
        if !self.draft.document_ends.is_empty() || !self.has_built {
            self.build()?;
        }
        Ok(())
    }

    #[inline]
    fn keep_to_budget(&mut self) -> Result<(), Error> {
        while !self.draft.fits(self.memory) {
            if self.draft.document_ends.is_empty() {
                return Err(Error::DocumentTooLarge {
                    tokens: self.draft.numbers.len(),
                    memory: self.memory,
                });
            }
            self.build()?;
        }
        Ok(())
    }

    /// Makes a shard of the finished documents, and begins the next with the unfinished one.
    #[cold]
    fn build(&mut self) -> Result<(), Error> {
        let draft = std::mem::replace(&mut self.draft, Draft::new());
        let (shard, rest) = draft.into_shard(self.note.clone())?;
        let vocabulary = shard.vocabulary.clone();
        (self.take_shard)(shard)?;
        self.has_built = true;

        for symbol in rest {
            if symbol == PADDING {
                self.draft.end_passage()?;
            } else {
                self.draft.push(T::token_in_place(&vocabulary, symbol))?;
            }
        }
        Ok(())
    }
}

impl<T: Token + ?Sized> Draft<T> {
    fn new() -> Self {
        Self {
            numbering: T::Numbering::default(),
            numbers: Vec::new(),
            greatest_number: 0,
            passage_ends: Vec::new(),
            document_ends: Vec::new(),
            ids: String::new(),
            id_ends: Vec::new(),
        }
    }

    #[inline]
    fn push(&mut self, token: T::Ref<'_>) -> Result<(), Error> {
        memory::reserve(&mut self.numbers, 1, Purpose::Text)?;
        T::push_number(&mut self.numbering, token, &mut self.numbers);
        let number = self.numbers[self.numbers.len() - 1];
        self.greatest_number = self.greatest_number.max(number);
        Ok(T::check_memory(&self.numbering)?)
    }

    fn end_passage(&mut self) -> Result<(), Error> {
        let end = self.numbers.len() as u32;
        Ok(memory::push(&mut self.passage_ends, end, Purpose::Text)?)
    }

    fn end_document(&mut self, id: Option<&str>) -> Result<(), Error> {
        if let Some(id) = id {
            // The documents before it that have no id get an empty one.
            while self.id_ends.len() < self.document_ends.len() {
                memory::push(&mut self.id_ends, self.ids.len() as u64, Purpose::Text)?;
            }
            memory::reserve_text(&mut self.ids, id.len(), Purpose::Text)?;
            self.ids.push_str(id);
            memory::push(&mut self.id_ends, self.ids.len() as u64, Purpose::Text)?;
        }
        let end = self.passage_ends.len() as u32;
        Ok(memory::push(&mut self.document_ends, end, Purpose::Text)?)
    }

    fn has_unfinished_document(&self) -> bool {
        self.finished_len() < self.numbers.len() + self.passage_ends.len()
    }

    /// Returns how many symbols the finished documents have, with their padding.
    fn finished_len(&self) -> usize {
        let last = self.document_ends.last();
        last.map_or(0, |&passages| self.offset_after(passages))
    }

    /// Returns the offset after the padding of so many passages, of which there is at least one.
    fn offset_after(&self, passages: u32) -> usize {
        self.passage_ends[passages as usize - 1] as usize + passages as usize
    }

    #[inline]
    fn fits(&self, memory: usize) -> bool {
        let symbols = self.numbers.len() + self.passage_ends.len();
        let vocabulary = T::most_memory(&self.numbering, self.numbers.len(), self.greatest_number);
        let documents = (self.passage_ends.len() + self.document_ends.len()) * BYTES_PER_PASSAGE;
        let ids = 2 * self.ids.len() + self.id_ends.len() * BYTES_PER_ID;
        let needed =
            symbols as u64 * BYTES_PER_SYMBOL as u64 + (vocabulary + documents + ids) as u64;
        symbols <= MOST_SYMBOLS && needed <= memory as u64
    }

    /// Returns a shard of the finished documents, and the symbols of the unfinished one.
    fn into_shard(mut self, note: String) -> Result<(Shard<T>, Vec<u32>), Error> {
        let finished_len = self.finished_len();
        let documents = self.take_documents()?;

        let mut symbols = self.numbers;
        let built = T::finish_numbering(self.numbering, &mut symbols, &mut [])?;
        let vocabulary = T::InPlace::new(&built)?;
        drop(built);

        insert_padding(&mut symbols, self.passage_ends)?;
        let rest = memory::collect(symbols.drain(finished_len..), Purpose::Text)?;
        symbols.shrink_to_fit();
        let shard = Shard {
            array: sort(symbols, vocabulary.len())?,
            note,
            vocabulary,
            documents,
            file: None,
        };
        Ok((shard, rest))
    }

    fn take_documents(&mut self) -> Result<Documents, Error> {
        let mut ends = memory::with_capacity(self.document_ends.len(), Purpose::Text)?;
        let mut breaks = Vec::new();
        let mut filled_passages = 0;
        let mut passages = 0;
        let mut start = 0;
        for last_passage in std::mem::take(&mut self.document_ends) {
            while passages < last_passage {
                passages += 1;
                let end = self.offset_after(passages) as u32;
                filled_passages += u32::from(end - start > 1);
                if passages < last_passage {
                    memory::push(&mut breaks, end - 1, Purpose::Text)?;
                }
                start = end;
            }
            ends.push(start);
        }
        Ok(Documents {
            ends: ends.into(),
            breaks: breaks.into(),
            ids: std::mem::take(&mut self.ids).into_bytes().into(),
            id_ends: std::mem::take(&mut self.id_ends).into(),
            filled_passages,
        })
    }
}

/// Puts padding after each passage, in place. It works from the last, which has to move the furthest.
fn insert_padding(symbols: &mut Vec<u32>, passage_ends: Vec<u32>) -> Result<(), Error> {
    let mut unmoved = symbols.len();
    // The room that doubling has left may be far more than is needed, or less.
    symbols.shrink_to(unmoved + passage_ends.len());
    if symbols.try_reserve_exact(passage_ends.len()).is_err() {
        return Err(memory::Shortage::of::<u32>(unmoved, Purpose::Text).into());
    }
    symbols.resize(unmoved + passage_ends.len(), PADDING);

    for (paddings_before, end) in passage_ends.into_iter().enumerate().rev() {
        let end = end as usize;
        symbols.copy_within(end..unmoved, end + paddings_before + 1);
        symbols[end + paddings_before] = PADDING;
        unmoved = end;
    }
    Ok(())
}

impl<T: Token + ?Sized, F> fmt::Debug for ShardBuilder<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShardBuilder")
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
