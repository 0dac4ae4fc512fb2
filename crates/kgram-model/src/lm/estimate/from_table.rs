//! Reads the n-grams of all lengths off the table of counts.
//!
//! An n-gram is the start of a row: of one without padding before it, or with one place of it, which
//! is the start of a sentence. The first padding after a word is the end of a sentence.

use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::counts::{RowIndex, Table};
use crate::lm::probing::tables::Markers;
use crate::machine::{Bits, Threads, partition_point};
use crate::store::Aligned;
use crate::vocabulary::PADDING;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Gram {
    pub(super) word: u32,
    /// The numbers, among the grams one shorter, of all its words but the last, and but the first.
    pub(super) context: u32,
    pub(super) suffix: u32,
    /// 1 or 0.
    pub(super) opens_sentence: u32,
    pub(super) occurrences: u64,
}

/// The grams of each length from 1, in the order of their rows. Unigrams are numbered by symbol.
pub(super) fn grams(
    threads: Threads,
    table: &Table,
    markers: Markers,
) -> Result<Vec<Aligned<Gram>>, Error> {
    let unpadded = table.unpadded_rows().start;
    let first = partition_point(0..unpadded, |row| table.symbol(row, 1) == PADDING);
    if first == unpadded {
        return Err(Error::NoDocuments);
    }
    let next_rows = if table.k() > 1 {
        next_rows(threads, table)
    } else {
        Vec::new()
    };
    // The lengths of the grams that each row is the first to begin with.
    let new_lens = threads.collect(table.len() as usize, |row| {
        let (row, symbols) = (row as u32, table.symbols(row as u32));
        let shared = row
            .checked_sub(1)
            .map_or(0, |before| table.shared_len(before, row));
        let len = symbols
            .skip(1)
            .position(|symbol| symbol == PADDING)
            .map_or(table.k(), |at| at + 1)
            + 1;
        if row < first {
            0..0
        } else {
            shared as u8 + 1..len as u8 + 1
        }
    });

    let unigram = |word| Gram {
        word: word as u32,
        ..Gram::default()
    };
    let mut grams = vec![Aligned::from_fn(threads, markers.symbols(), unigram)];
    // For each row, the number of the gram of the latest length that it begins with.
    let mut numbers = Aligned::from_fn(threads, table.len() as usize, |row| {
        match table.symbol(row as u32, 0) {
            PADDING => markers.start(),
            word => word,
        }
    });
    for len in 2..=table.k() + 1 {
        let is_new = |row: u32| new_lens[row as usize].contains(&(len as u8));
        let rows = Vec::from_iter((first..table.len()).filter(|&row| is_new(row)));
        let mut longer = Aligned::from_fn(threads, rows.len(), |at| {
            let row = rows[at];
            let ends_gram = |&later: &u32| usize::from(new_lens[later as usize].start) <= len;
            let end = (row + 1..table.len())
                .find(ends_gram)
                .unwrap_or(table.len());
            let word = Some(table.symbol(row, len - 1)).filter(|&word| word != PADDING);
            let word = word.unwrap_or(markers.end());
            Gram {
                word,
                context: numbers[row as usize],
                suffix: if len == 2 {
                    word
                } else {
                    next_rows[row as usize]
                },
                opens_sentence: (row < unpadded).into(),
                occurrences: table.total(row..end),
            }
        });
        if len > 2 {
            // In a loop of their own, these cache misses overlap.
            let numbers = &*numbers;
            threads.for_each_part(&mut longer, |_, grams| {
                for Gram { suffix, .. } in grams {
                    *suffix = numbers.get(*suffix as usize).copied().unwrap_or(u32::MAX);
                }
            });
        }
        if longer.iter().any(|gram| gram.suffix == u32::MAX) {
            return Err(Error::PartialCounts);
        }
        let mut seen = 0u32;
        for (row, number) in (0..).zip(numbers.iter_mut()) {
            seen += u32::from(is_new(row));
            *number = seen.wrapping_sub(1);
        }
        grams.push(longer);
    }
    Ok(grams)
}

/// For each row, one that begins with its last k symbols, or else `u32::MAX`.
fn next_rows(threads: Threads, table: &Table) -> Vec<u32> {
    let firsts = Bits::from_fn(threads, table.len(), |row| table.begins_context(row));
    RowIndex::of_contexts(threads, table, &firsts)
        .link(threads, table, |_, next| next.unwrap_or(u32::MAX))
}
