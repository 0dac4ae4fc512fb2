//! What a phrase index answers with. All of it borrows from the index.

use std::fmt;
use std::ops::Range;

use super::shard::Shard;
use crate::Token;

/// A document of an index.
pub struct Document<'a, T: Token + ?Sized = str> {
    shard: &'a Shard<T>,
    /// Among the documents of its shard.
    index: usize,
    /// The number of its shard's first document.
    first_number: u64,
}

impl<'a, T: Token + ?Sized> Document<'a, T> {
    pub(super) fn new(shard: &'a Shard<T>, first_number: u64, index: usize) -> Self {
        Self {
            shard,
            index,
            first_number,
        }
    }

    /// Returns how many documents come before it, in all shards.
    pub fn number(&self) -> u64 {
        self.first_number + self.index as u64
    }

    /// Returns the id that it was given, if any.
    pub fn id(&self) -> Option<&'a str> {
        self.shard.documents.id(self.index)
    }

    /// Returns the shard that has it.
    pub fn shard(&self) -> &'a Shard<T> {
        self.shard
    }

    /// Returns the number of its tokens.
    pub fn token_count(&self) -> usize {
        self.shard.documents.token_count(self.offsets())
    }

    /// Returns its tokens.
    pub fn tokens(&self) -> impl Iterator<Item = T::Ref<'a>> + use<'a, T> {
        let shard = self.shard;
        self.offsets().filter_map(|offset| shard.token_at(offset))
    }

    fn offsets(&self) -> Range<usize> {
        let text_len = self.shard.array.text.len();
        self.shard.documents.offsets(self.index, text_len)
    }
}

/// A place where a phrase stands.
pub struct Occurrence<'a, T: Token + ?Sized = str> {
    document: Document<'a, T>,
    /// Where the phrase begins in its shard's text.
    offset: usize,
    len: usize,
}

impl<'a, T: Token + ?Sized> Occurrence<'a, T> {
    pub(super) fn new(shard: &'a Shard<T>, first_number: u64, offsets: Range<usize>) -> Self {
        let index = shard.documents.index_at(offsets.start);
        Self {
            document: Document::new(shard, first_number, index),
            offset: offsets.start,
            len: offsets.len(),
        }
    }

    /// Returns the document that it is in.
    pub fn document(&self) -> Document<'a, T> {
        self.document
    }

    /// Returns how many tokens of its document come before it.
    pub fn position(&self) -> usize {
        let before = self.document.offsets().start..self.offset;
        self.document.shard.documents.token_count(before)
    }

    /// Returns the phrase, with up to `most` tokens of its passage on either side.
    pub fn around(&self, most: usize) -> impl Iterator<Item = T::Ref<'a>> + use<'a, T> {
        let shard = self.document.shard;
        let earlier = (0..self.offset).rev().take(most);
        let before = earlier.map_while(|offset| shard.token_at(offset)).count();
        let len = (before + self.len).saturating_add(most);
        let offsets = (self.offset - before..).take(len);
        offsets.map_while(|offset| shard.token_at(offset))
    }
}

/// What follows a prompt. See [`PhraseIndex::next`](super::PhraseIndex::next).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Next<R> {
    /// How many of the prompt's last tokens were used.
    pub ending_len: usize,
    /// Each token that follows those, and how often: the most frequent first, and then by token.
    pub followers: Vec<(R, u64)>,
    /// How often a document, or a passage of one, ends with those tokens.
    pub ends: u64,
}

/// How much of a text an index has. See [`PhraseIndex::match_text`](super::PhraseIndex::match_text).
#[non_exhaustive]
pub struct Match<'a, T: Token + ?Sized = str> {
    /// The positions in the text that lie in a long enough phrase that the index has. They ascend,
    /// and no two of the ranges touch.
    pub covered: Vec<Range<usize>>,
    /// The first of the longest phrases that the index has, however short.
    pub longest: Option<Phrase<'a, T>>,
}

impl<T: Token + ?Sized> Match<'_, T> {
    /// Returns how many tokens are covered.
    pub fn covered_count(&self) -> usize {
        self.covered.iter().map(Range::len).sum()
    }
}

/// A phrase of a text that an index has.
#[non_exhaustive]
pub struct Phrase<'a, T: Token + ?Sized = str> {
    /// Its positions in the text.
    pub positions: Range<usize>,
    /// The first place where it stands in the index.
    pub source: Occurrence<'a, T>,
}

// Deriving these would ask the same of `T`, which `str` cannot give.

impl<T: Token + ?Sized> Clone for Document<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Token + ?Sized> Copy for Document<'_, T> {}

impl<T: Token + ?Sized> Clone for Occurrence<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Token + ?Sized> Copy for Occurrence<'_, T> {}

impl<T: Token + ?Sized> Clone for Phrase<'_, T> {
    fn clone(&self) -> Self {
        Self {
            positions: self.positions.clone(),
            source: self.source,
        }
    }
}

impl<T: Token + ?Sized> Clone for Match<'_, T> {
    fn clone(&self) -> Self {
        Self {
            covered: self.covered.clone(),
            longest: self.longest.clone(),
        }
    }
}

impl<T: Token + ?Sized> fmt::Debug for Document<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("number", &self.number())
            .field("id", &self.id())
            .finish()
    }
}

impl<T: Token + ?Sized> fmt::Debug for Occurrence<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Occurrence")
            .field("document", &self.document)
            .field("position", &self.position())
            .finish()
    }
}

impl<T: Token + ?Sized> fmt::Debug for Phrase<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Phrase")
            .field("positions", &self.positions)
            .field("source", &self.source)
            .finish()
    }
}

impl<T: Token + ?Sized> fmt::Debug for Match<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match")
            .field("covered", &self.covered)
            .field("longest", &self.longest)
            .finish()
    }
}
