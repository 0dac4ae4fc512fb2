//! A shard, and its stored form: a header, and columns that are used where they lie.
//!
//! The *data* comes first: the note, the vocabulary, the text, the documents and the suffixes. The
//! *index* after it is only a cache, whose layout has a number. A file of an unknown layout gets a
//! new index in memory.

use std::fmt;
use std::io::Write;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::suffixes::{SuffixArray, Text};
use crate::store::{Column, ColumnReader, ColumnWriter, Format};
use crate::vocabulary::{IdsInPlace, InPlace, PADDING, WordsInPlace};
use crate::{Error, Token};

const FORMAT: Format = Format {
    magic: *b"\x89KGPHRS\n",
    version: 1,
    other_file: || Error::NotAShard,
};

/// The layout that this release writes, and the only one whose index it can use.
const LAYOUT: u32 = 1;

/// The most symbols in a shard's text. Sorting numbers them by `i32`.
pub(super) const MOST_SYMBOLS: usize = 2_000_000_000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    kind: u32,
    layout: u32,
    filled_passages: u32,
}

/// A self-contained part of a [`PhraseIndex`](super::PhraseIndex): some documents of words (`str`) or
/// of ids (`u32`), and their suffix array. A clone shares all that is large.
pub struct Shard<T: Token + ?Sized = str> {
    pub(super) note: String,
    pub(super) vocabulary: T::InPlace,
    pub(super) documents: Documents,
    pub(super) array: SuffixArray,
    /// The bytes that it was opened from, if it was.
    pub(super) file: Option<Bytes>,
}

/// Where the documents lie in the text. A document is one or more *passages*, each with padding after it.
#[derive(Clone, Debug)]
pub(super) struct Documents {
    /// The offset after each document's last padding.
    pub(super) ends: Column<u32>,
    /// The offset of each padding that is not its document's last, ascending.
    pub(super) breaks: Column<u32>,
    /// The ids, with nothing between them, and where each ends. Documents past the last end have none.
    pub(super) ids: Column<u8>,
    pub(super) id_ends: Column<u64>,
    /// How many passages have a token.
    pub(super) filled_passages: u32,
}

impl Documents {
    /// Returns the index of the document that an offset lies in.
    pub(super) fn index_at(&self, offset: usize) -> usize {
        let index = self.ends.partition_point(|&end| end as usize <= offset);
        index.min(self.ends.len().saturating_sub(1))
    }

    /// Returns the offsets of a document, without its last padding.
    pub(super) fn offsets(&self, index: usize, text_len: usize) -> Range<usize> {
        let end_of = |index: usize| self.ends.get(index).map_or(0, |&end| end as usize);
        let end = end_of(index).min(text_len).saturating_sub(1);
        end_of(index.wrapping_sub(1)).min(end)..end
    }

    /// Returns how many tokens lie at some offsets within one document.
    pub(super) fn token_count(&self, offsets: Range<usize>) -> usize {
        let breaks_before = |offset| self.breaks.partition_point(|&at| (at as usize) < offset);
        let breaks = breaks_before(offsets.end).saturating_sub(breaks_before(offsets.start));
        offsets.len().saturating_sub(breaks)
    }

    pub(super) fn id(&self, index: usize) -> Option<&str> {
        let end = *self.id_ends.get(index)?;
        let start = self
            .id_ends
            .get(index.wrapping_sub(1))
            .copied()
            .unwrap_or(0);
        let id = self.ids.get(start as usize..end as usize)?;
        str::from_utf8(id).ok().filter(|id| !id.is_empty())
    }
}

impl<T: Token + ?Sized> Shard<T> {
    /// Uses the bytes that [`Self::write_to`] wrote where they lie, as in a memory map.
    ///
    /// It checks only the header and the sizes, in O(1) time; [`Self::check`] reads the rest. Damage
    /// that it misses may give wrong answers, but no panic and no hang.
    ///
    /// # Errors
    ///
    /// If the bytes are some other file, are from a newer release, have the other kind of token, or
    /// are cut short.
    pub fn open(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, Error> {
        let bytes = Bytes::from_owner(bytes);
        let (header, mut file) = ColumnReader::open_unchecked::<Header>(&FORMAT, bytes.clone())?;
        Self::check_kind(header.kind, &file)?;

        let note = file.text()?;
        let mut vocabulary = T::InPlace::read_data(&mut file)?;
        let text = Text::read(&mut file, vocabulary.len())?;
        let documents = Documents {
            ends: file.column()?,
            breaks: file.column()?,
            ids: file.column()?,
            id_ends: file.column()?,
            filled_passages: header.filled_passages,
        };
        let suffixes: Column<u32> = file.column()?;
        let padding_count = documents.ends.len() + documents.breaks.len();
        if text.len() > MOST_SYMBOLS || text.len() != suffixes.len() + padding_count {
            return Err(file.impossible());
        }

        let array;
        if header.layout == LAYOUT {
            vocabulary = vocabulary.read_index(&mut file)?;
            array = SuffixArray::with_index(text, suffixes, vocabulary.len(), &mut file)?;
            file.finish()?;
        } else {
            FORMAT.check_file(&bytes)?;
            vocabulary = vocabulary.with_new_index()?;
            array = SuffixArray::new(text, suffixes, vocabulary.len())?;
        }
        Ok(Self {
            note,
            vocabulary,
            documents,
            array,
            file: Some(bytes),
        })
    }

    fn check_kind(kind: u32, file: &ColumnReader) -> Result<(), Error> {
        let found = match kind {
            _ if kind == T::InPlace::KIND => return Ok(()),
            IdsInPlace::KIND => IdsInPlace::NAME,
            WordsInPlace::KIND => WordsInPlace::NAME,
            _ => return Err(file.impossible()),
        };
        let expected = T::InPlace::NAME;
        Err(Error::WrongKind { expected, found })
    }

    /// Checks all the bytes that it was opened from against their checksum, in one pass.
    ///
    /// # Errors
    ///
    /// If any has changed since it was written.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(file) = &self.file {
            FORMAT.check_file(file)?;
        }
        Ok(())
    }

    /// Writes it. The same documents and note always give the same bytes, and a shard that was opened
    /// gives just those that it was opened from.
    ///
    /// # Errors
    ///
    /// If the writer fails, or the machine is big-endian.
    pub fn write_to(&self, mut writer: impl Write) -> Result<(), Error> {
        // Writing its columns anew would give damage a checksum that fits.
        if let Some(file) = &self.file {
            writer.write_all(file)?;
            return Ok(writer.flush()?);
        }
        let header = Header {
            kind: T::InPlace::KIND,
            layout: LAYOUT,
            filled_passages: self.documents.filled_passages,
        };
        let mut file = ColumnWriter::new(&FORMAT, &header, writer)?;
        file.put(self.note.as_bytes())?;
        self.vocabulary.write_data(&mut file)?;
        self.array.text.write(&mut file)?;
        file.put(&self.documents.ends)?;
        file.put(&self.documents.breaks)?;
        file.put(&self.documents.ids)?;
        file.put(&self.documents.id_ends)?;
        file.put(&self.array.suffixes)?;

        self.vocabulary.write_index(&mut file)?;
        self.array.write_index(&mut file)?;
        file.finish()
    }

    /// Returns the note that it was built with, such as how its text was split.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Returns the number of its documents, empty ones too.
    pub fn document_count(&self) -> u64 {
        self.documents.ends.len() as u64
    }

    /// Returns the number of its tokens.
    pub fn token_count(&self) -> u64 {
        self.array.suffixes.len() as u64
    }

    /// Returns the token at an offset, unless that is padding.
    #[inline]
    pub(super) fn token_at(&self, offset: usize) -> Option<T::Ref<'_>> {
        let symbol = self.array.text.get(offset);
        (symbol != PADDING).then(|| self.token(symbol))
    }

    #[inline]
    pub(super) fn token(&self, symbol: u32) -> T::Ref<'_> {
        T::token_in_place(&self.vocabulary, symbol)
    }
}

impl<T: Token + ?Sized> Clone for Shard<T> {
    fn clone(&self) -> Self {
        Self {
            note: self.note.clone(),
            vocabulary: self.vocabulary.clone(),
            documents: self.documents.clone(),
            array: self.array.clone(),
            file: self.file.clone(),
        }
    }
}

impl<T: Token + ?Sized> fmt::Debug for Shard<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shard")
            .field("documents", &self.document_count())
            .field("tokens", &self.token_count())
            .finish_non_exhaustive()
    }
}
