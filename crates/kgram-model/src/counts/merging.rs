//! Makes a table of runs that were counted before: of a list of them, or of two other tables.

use std::iter::Peekable;

use super::builder::TableBuilder;
use super::key::{Key, WideKey, with_key};
use super::packing::Packing;
use super::table::Table;
use crate::Error;
use crate::memory::{self, Purpose};

/// A run that is not packed, and how often it occurs.
struct CountedRun<'a> {
    symbols: &'a [u32],
    count: u64,
}

/// Makes a table of runs that come in any order and may repeat.
///
/// `symbols` has `k` + 1 symbols for each run, none of them above `highest`. `counts` has a count
/// of at least 1 for each.
pub(crate) fn sum_runs(
    k: usize,
    highest: u32,
    symbols: &[u32],
    counts: impl Iterator<Item = u64>,
) -> Result<Table, Error> {
    let runs = symbols
        .chunks(k + 1)
        .zip(counts)
        .map(|(symbols, count)| CountedRun { symbols, count });
    let mut runs = memory::collect(runs, Purpose::Sorting)?;
    runs.sort_unstable_by_key(|run| run.symbols);

    let mut builder = TableBuilder::new(k, highest);
    for repeats in runs.chunk_by(|a, b| a.symbols == b.symbols) {
        let mut count = 0;
        for repeat in repeats {
            count = add_counts(count, repeat.count)?;
        }
        let run = repeats[0].symbols.iter().copied();
        let key: WideKey = builder.packing().pack(run).key;
        builder.push(&key, count)?;
    }
    Ok(builder.finish()?)
}

/// One of the two tables of a merge.
#[derive(Clone, Copy)]
pub(crate) struct Renumbered<'a> {
    pub(crate) table: &'a Table,
    /// For each of its symbols, the one that the merged table has for it. They ascend, so the rows
    /// keep their order.
    pub(crate) new_symbols: &'a [u32],
}

/// Adds up two tables. `highest` is the highest symbol of the merged one.
pub(crate) fn merge(ours: Renumbered, theirs: Renumbered, highest: u32) -> Result<Table, Error> {
    let builder = TableBuilder::new(ours.table.k(), highest);
    let packing = builder.packing().clone();
    with_key!(packing, K => {
        let our_rows = repack::<K>(ours.table, ours.new_symbols, &packing);
        let their_rows = repack::<K>(theirs.table, theirs.new_symbols, &packing);
        merge_rows(builder, our_rows, their_rows)
    })
}

/// A row of a table that is being merged, with its run packed as the new table will have it.
struct Row<K> {
    key: K,
    count: u64,
}

/// The rows of a table, with each symbol s replaced by `new_symbols[s]`.
fn repack<K: Key>(
    table: &Table,
    new_symbols: &[u32],
    new_packing: &Packing,
) -> impl Iterator<Item = Row<K>> {
    (0..table.len()).map(move |row| {
        let run = table.symbols(row).map(|old| new_symbols[old as usize]);
        Row {
            key: new_packing.pack(run).key,
            count: table.count(row),
        }
    })
}

/// Makes a table of two ascending lists of rows.
fn merge_rows<K: Key>(
    mut builder: TableBuilder,
    ours: impl Iterator<Item = Row<K>>,
    theirs: impl Iterator<Item = Row<K>>,
) -> Result<Table, Error> {
    let mut ours = ours.peekable();
    let mut theirs = theirs.peekable();
    loop {
        let least = match (ours.peek(), theirs.peek()) {
            (Some(our), Some(their)) => std::cmp::min(&our.key, &their.key).clone(),
            (Some(only), None) | (None, Some(only)) => only.key.clone(),
            (None, None) => return Ok(builder.finish()?),
        };
        let our_count = take_count(&mut ours, &least);
        let their_count = take_count(&mut theirs, &least);
        builder.push(least.as_ref(), add_counts(our_count, their_count)?)?;
    }
}

/// If the next row has this key, takes it and returns its count. Otherwise returns 0.
#[inline]
fn take_count<K: Key>(rows: &mut Peekable<impl Iterator<Item = Row<K>>>, key: &K) -> u64 {
    match rows.next_if(|row| row.key == *key) {
        Some(row) => row.count,
        None => 0,
    }
}

#[inline]
fn add_counts(a: u64, b: u64) -> Result<u64, Error> {
    a.checked_add(b).ok_or(Error::CountOverflow)
}
