//! Makes a table of runs that were counted before.

use super::builder::TableBuilder;
use super::key::{Key, WideKey, with_key};
use super::table::Table;
use crate::Error;

/// Sums runs of k + 1 symbols each, which come in any order and may repeat.
pub(crate) fn sum_runs(
    k: usize,
    highest: u32,
    symbols: &[u32],
    counts: impl Iterator<Item = u64>,
) -> Result<Table, Error> {
    let mut builder = TableBuilder::new(k, highest);
    let mut runs: Vec<(&[u32], u64)> = symbols.chunks(k + 1).zip(counts).collect();
    runs.sort_unstable_by_key(|&(run, _)| run);
    for repeats in runs.chunk_by(|a, b| a.0 == b.0) {
        let count = repeats
            .iter()
            .try_fold(0, |sum, run| run.1.checked_add(sum));
        let key: WideKey = builder.packing().pack(repeats[0].0.iter().copied()).key;
        builder.push(&key, count.ok_or(Error::CountOverflow)?)?;
    }
    Ok(builder.finish())
}

/// Sums two tables, given for each the symbols that its own become, in the same order.
pub(crate) fn merge(tables: [(&Table, &[u32]); 2], highest: u32) -> Result<Table, Error> {
    let builder = TableBuilder::new(tables[0].0.k(), highest);
    with_key!(builder.packing(), K => merge_into::<K>(builder, tables))
}

fn merge_into<K: Key>(
    mut builder: TableBuilder,
    tables: [(&Table, &[u32]); 2],
) -> Result<Table, Error> {
    let packing = &builder.packing().clone();
    let [mut ours, mut theirs] = tables.map(|(table, symbols)| {
        let symbols = move |row| table.symbols(row).map(|old| symbols[old as usize]);
        let rows = 0..table.len();
        rows.map(move |row| (packing.pack::<K>(symbols(row)).key, table.count(row)))
            .peekable()
    });
    while let Some((key, _)) = [ours.peek(), theirs.peek()]
        .into_iter()
        .flatten()
        .min()
        .cloned()
    {
        let [a, b] = [&mut ours, &mut theirs]
            .map(|rows| rows.next_if(|row| row.0 == key).map_or(0, |row| row.1));
        builder.push(key.as_ref(), a.checked_add(b).ok_or(Error::CountOverflow)?)?;
    }
    Ok(builder.finish())
}
