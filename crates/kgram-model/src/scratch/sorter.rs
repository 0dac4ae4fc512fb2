//! Sorts any number of records within a budget of memory: in chunks, which are spooled and merged.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

use super::record::{Field, Record};
use super::spool::{Scratch, Spool, SpoolReader};
use crate::Error;
use crate::machine::Threads;
use crate::memory::{self, Purpose};

/// No budget makes a chunk, or what is read of one at a time, shorter than this.
const LEAST_BLOCK: usize = 16;
/// The merged records are handed over in blocks of at most so many.
const GREATEST_BLOCK: usize = 1 << 16;

pub(crate) struct Sorter<const LIMBS: usize> {
    /// How many records fit the budget.
    room: usize,
    threads: Threads,
    /// Records that differ only in this field may be joined, by adding it up.
    count: Option<Field>,
    chunk: Vec<Record<LIMBS>>,
    spool: Spool<Record<LIMBS>>,
    spooled_chunks: Vec<Range<u64>>,
}

impl<const LIMBS: usize> Sorter<LIMBS> {
    /// Makes one for about `expected` records, which takes at most `memory` bytes.
    pub(crate) fn new(
        scratch: &Scratch,
        memory: usize,
        expected: u64,
        count: Option<Field>,
    ) -> Result<Self, Error> {
        let record_len = size_of::<Record<LIMBS>>();
        let threads = Threads::all(expected.min((memory / record_len) as u64) as usize);
        let for_records = memory.saturating_sub(threads.memory()).max(memory / 4);
        let room = (for_records / record_len).max(LEAST_BLOCK);
        let chunk_len = expected.clamp(1, room as u64) as usize;
        Ok(Self {
            room,
            threads,
            count,
            chunk: memory::with_capacity(chunk_len, Purpose::Sorting)?,
            spool: Spool::new(scratch)?,
            spooled_chunks: Vec::new(),
        })
    }

    #[inline]
    pub(crate) fn push(&mut self, record: Record<LIMBS>) -> Result<(), Error> {
        if self.chunk.len() == self.chunk.capacity() {
            self.spool_chunk()?;
        }
        self.chunk.push(record);
        Ok(())
    }

    #[inline(never)]
    fn spool_chunk(&mut self) -> Result<(), Error> {
        self.threads.sort(&mut self.chunk);
        if let Some(count) = self.count {
            self.chunk.dedup_by(|later, kept| join(kept, *later, count));
        }
        let start = self.spool.len();
        self.spool.extend(&self.chunk)?;
        self.spooled_chunks.push(start..self.spool.len());
        self.chunk.clear();
        Ok(())
    }

    /// Gives all records in ascending order, a block at a time. Another thread merges the next block
    /// meanwhile. The outer error is its own, and the inner one the first that `take` returned.
    pub(crate) fn finish<E>(
        mut self,
        mut take: impl FnMut(&[Record<LIMBS>]) -> Result<(), E>,
    ) -> Result<Result<(), E>, Error> {
        self.spool_chunk()?;
        self.chunk = Vec::new();

        // The caller has the rest of the budget for what it makes of the records.
        let share = self.room / 8;
        let block_len = (share / 2).clamp(LEAST_BLOCK, GREATEST_BLOCK);
        let read_len = (share / self.spooled_chunks.len()).max(LEAST_BLOCK);
        let chunks = self.spooled_chunks.iter();
        let readers = chunks.map(|chunk| self.spool.read_stored(chunk.clone(), read_len));
        let mut merge = Merge::new(readers.collect())?;

        let mut block = Vec::new();
        let mut next_block = Vec::new();
        merge.fill(&mut block, block_len)?;
        while !block.is_empty() {
            let fill = || merge.fill(&mut next_block, block_len);
            let (filled, taken) = self.threads.beside(fill, || take(&block));
            filled?;
            if taken.is_err() {
                return Ok(taken);
            }
            std::mem::swap(&mut block, &mut next_block);
        }
        Ok(Ok(()))
    }
}

/// Adds a record's count to another's, if they are otherwise equal and the sum fits.
#[inline]
fn join<const LIMBS: usize>(kept: &mut Record<LIMBS>, later: Record<LIMBS>, count: Field) -> bool {
    let key = kept.without(count);
    if key != later.without(count) || later.get(count) > count.greatest() - kept.get(count) {
        return false;
    }
    *kept = key.with(count, kept.get(count) + later.get(count));
    true
}

struct Merge<'s, const LIMBS: usize> {
    readers: Vec<SpoolReader<'s, Record<LIMBS>>>,
    /// The next record of each reader that has one, with the reader's index.
    heads: BinaryHeap<Reverse<(Record<LIMBS>, usize)>>,
}

impl<'s, const LIMBS: usize> Merge<'s, LIMBS> {
    fn new(mut readers: Vec<SpoolReader<'s, Record<LIMBS>>>) -> Result<Self, Error> {
        let mut heads = BinaryHeap::new();
        for (index, reader) in readers.iter_mut().enumerate() {
            if let Some(record) = reader.next()? {
                heads.push(Reverse((record, index)));
            }
        }
        Ok(Self { readers, heads })
    }

    /// Replaces a block by the next records, up to so many.
    fn fill(&mut self, block: &mut Vec<Record<LIMBS>>, len: usize) -> Result<(), Error> {
        block.clear();
        while block.len() < len
            && let Some(mut head) = self.heads.peek_mut()
        {
            let Reverse((record, index)) = *head;
            block.push(record);
            match self.readers[index].next()? {
                Some(next) => *head = Reverse((next, index)),
                None => drop(PeekMut::pop(head)),
            }
        }
        Ok(())
    }
}
