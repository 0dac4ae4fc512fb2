//! Joins the repeated windows into stretches, a batch of shards at a time.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;

use super::merging::{memory_for, repeated_windows};
use crate::machine::Bits;
use crate::memory::Shortage;
use crate::phrases::answers::{Document, Occurrence};
use crate::phrases::shard::Shard;
use crate::{Error, Token};

/// A whole stretch of repeated tokens. See [`PhraseIndex::repeats`](crate::PhraseIndex::repeats).
#[non_exhaustive]
pub struct Repeat<'a, T: Token + ?Sized = str> {
    /// The document that it is in.
    pub document: Document<'a, T>,
    /// Its positions among the tokens of that.
    pub positions: Range<usize>,
}

/// The iterator of [`PhraseIndex::repeats`](crate::PhraseIndex::repeats). It ends after an error.
#[must_use = "iterators are lazy"]
pub struct Repeats<'a, T: Token + ?Sized = str> {
    shards: &'a [Shard<T>],
    window_len: usize,
    /// The shards of each batch. Any two batches fit the budget together.
    batches: Vec<Range<usize>>,
    next_batch: usize,

    /// The shard that is being read, the number of its first document, and how far it has been read.
    shard: usize,
    first_number: u64,
    offset: u32,
    /// The repeated windows of that shard, and of the later ones in its batch.
    marks: VecDeque<Bits>,
}

impl<'a, T: Token + ?Sized> Repeats<'a, T> {
    pub(crate) fn new(
        shards: &'a [Shard<T>],
        window_len: usize,
        memory: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            shards,
            window_len,
            batches: batches(shards, memory)?,
            next_batch: 0,
            shard: 0,
            first_number: 0,
            offset: 0,
            marks: VecDeque::new(),
        })
    }

    /// Returns the repeated windows of each shard of a batch.
    fn mark(&self, batch: usize) -> Result<Vec<Bits>, Shortage> {
        let shards_of = |batch: usize| &self.shards[self.batches[batch].clone()];
        let mark_after = |earlier: &[Shard<T>]| {
            let shards: Vec<_> = earlier.iter().chain(shards_of(batch)).collect();
            let mut marks = repeated_windows(&shards, self.window_len)?;
            Ok(marks.split_off(earlier.len()))
        };
        if batch == 0 {
            return mark_after(&[]);
        }
        let mut marks = mark_after(shards_of(0))?;
        for earlier in 1..batch {
            for (all, more) in marks.iter_mut().zip(mark_after(shards_of(earlier))?) {
                all.insert_all(&more);
            }
        }
        Ok(marks)
    }

    /// Returns the next stretch of the current shard.
    fn next_in_shard(&mut self) -> Option<Repeat<'a, T>> {
        let marks = self.marks.front()?;
        let start = marks.first_from(self.offset)?;
        let mut last = start;
        while let Some(next) = marks.first_from(last + 1)
            && (next - last) as usize <= self.window_len
        {
            last = next;
        }
        self.offset = last + 1;

        let offsets = start as usize..last as usize + self.window_len;
        let len = offsets.len();
        let found = Occurrence::new(&self.shards[self.shard], self.first_number, offsets);
        let position = found.position();
        Some(Repeat {
            document: found.document(),
            positions: position..position + len,
        })
    }
}

fn batches<T: Token + ?Sized>(
    shards: &[Shard<T>],
    memory: usize,
) -> Result<Vec<Range<usize>>, Error> {
    let mut batches = Vec::new();
    let fits_at_once = shards.iter().map(memory_for).sum::<usize>() <= memory;
    let room = if fits_at_once { memory } else { memory / 2 };
    let mut start = 0;
    let mut used = 0;
    for (index, shard) in shards.iter().enumerate() {
        let needed = memory_for(shard);
        if needed > room {
            let greatest = shards.iter().map(memory_for).max().unwrap_or(0);
            let needed = greatest * shards.len().min(2);
            return Err(Error::TooLittleMemory { needed, memory });
        }
        if used + needed > room {
            batches.push(start..index);
            start = index;
            used = 0;
        }
        used += needed;
    }
    batches.push(start..shards.len());
    Ok(batches)
}

impl<'a, T: Token + ?Sized> Iterator for Repeats<'a, T> {
    type Item = Result<Repeat<'a, T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(repeat) = self.next_in_shard() {
                return Some(Ok(repeat));
            }
            if self.marks.pop_front().is_some() {
                self.first_number += self.shards[self.shard].document_count();
                self.shard += 1;
                self.offset = 0;
                continue;
            }
            if self.next_batch == self.batches.len() {
                return None;
            }
            match self.mark(self.next_batch) {
                Ok(marks) => self.marks = marks.into(),
                Err(shortage) => {
                    self.next_batch = self.batches.len();
                    return Some(Err(shortage.into()));
                }
            }
            self.next_batch += 1;
        }
    }
}

impl<T: Token + ?Sized> Clone for Repeat<'_, T> {
    fn clone(&self) -> Self {
        Self {
            document: self.document,
            positions: self.positions.clone(),
        }
    }
}

impl<T: Token + ?Sized> fmt::Debug for Repeat<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repeat")
            .field("document", &self.document)
            .field("positions", &self.positions)
            .finish()
    }
}

impl<T: Token + ?Sized> fmt::Debug for Repeats<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repeats")
            .field("window_len", &self.window_len)
            .finish_non_exhaustive()
    }
}
