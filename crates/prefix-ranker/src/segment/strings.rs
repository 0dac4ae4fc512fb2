//! A list of byte strings in two columns: all their bytes, and where each ends.

use std::hint::black_box;
use std::ops::Range;

use super::column::Column;
use crate::memory::{self, NoMemory};

/// A string past the last one is empty, so a list may leave out the empty ones at its end. So is a
/// string whose bounds are wrong, so no file can cause a panic here.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    pub(super) bytes: Column<u8>,
    pub(super) ends: Column<u32>,
}

impl Strings {
    /// Stands before an optional string that is present, to tell an empty one from an absent one.
    const PRESENT: u8 = b'=';

    pub(crate) fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    /// Returns the bytes of all its strings together.
    pub(crate) fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> &[u8] {
        self.bytes.get(self.range(index)).unwrap_or_default()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline(always)]
    fn range(&self, index: u32) -> Range<usize> {
        let ends: &[u32] = &self.ends;
        let index = index as usize;
        let Some(&end) = ends.get(index) else {
            return 0..0;
        };
        // For the first string the index wraps out of range, and the start is 0.
        let start = ends.get(index.wrapping_sub(1)).copied().unwrap_or(0);
        start as usize..end as usize
    }

    #[inline]
    pub(crate) fn push(&mut self, string: &[u8]) {
        self.bytes.to_mut().extend_from_slice(string);
        self.ends.to_mut().push(self.bytes.len() as u32);
    }

    /// Makes room for so many more strings, of so many bytes together.
    #[inline]
    pub(super) fn reserve(
        &mut self,
        count: usize,
        bytes: usize,
        what: &'static str,
    ) -> Result<(), NoMemory> {
        memory::reserve(self.bytes.to_mut(), bytes, what)?;
        memory::reserve(self.ends.to_mut(), count, what)
    }

    /// Appends empty strings until there are `len`. There must be no more than that already.
    #[inline]
    pub(crate) fn pad_to(&mut self, len: u32) {
        let end = self.bytes.len() as u32;
        self.ends.to_mut().resize(len as usize, end);
    }

    /// Inserts a string, and moves all later ones up.
    pub(super) fn insert(&mut self, index: u32, string: &[u8]) {
        let index = index as usize;
        let start = if index == 0 { 0 } else { self.ends[index - 1] };

        let bytes = self.bytes.to_mut();
        bytes.extend_from_slice(string);
        bytes[start as usize..].rotate_right(string.len());

        let ends = self.ends.to_mut();
        ends.insert(index, start);
        for end in &mut ends[index..] {
            *end += string.len() as u32;
        }
    }

    /// Sets an optional string at an index past all that were set. An absent one takes no room
    /// unless a later one is present.
    #[inline]
    pub(super) fn push_optional(
        &mut self,
        index: u32,
        string: Option<&[u8]>,
        what: &'static str,
    ) -> Result<(), NoMemory> {
        if let Some(string) = string {
            self.reserve((index + 1 - self.len()) as usize, 1 + string.len(), what)?;
            self.pad_to(index);
            self.bytes.to_mut().push(Self::PRESENT);
            self.push(string);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn get_optional(&self, index: u32) -> Option<&[u8]> {
        self.get(index).get(1..)
    }

    /// Brings these strings into the cache, by reading the byte just after each. The reads are
    /// random but independent, so the processor overlaps them.
    #[inline]
    pub(super) fn fetch(&self, indexes: impl Iterator<Item = u32>) {
        let bytes: &[u8] = &self.bytes;
        let ends: &[u32] = &self.ends;
        let mut all_read = 0;
        for index in indexes {
            if let Some(&end) = ends.get(index as usize)
                && let Some(&byte) = bytes.get(end as usize)
            {
                all_read |= byte;
            }
        }
        // Nothing uses the bytes, so without this the compiler would leave the reads out.
        black_box(all_read);
    }
}

/// Returns bytes that were stored as text. Only a file that lies can make them anything else, and
/// then the text is empty.
#[inline]
pub(crate) fn as_text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}
