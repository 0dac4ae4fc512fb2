//! Makes tables: from text, from counted runs, and from two others.

use super::counting::{RollingKey, Runs, sort_buckets};
use super::packing::{Key, Layout, same_key};
use super::totals::Totals;
use super::{MAX_ROWS, Table};
use crate::Error;
use crate::machine::on_demand::OnDemand;

/// Takes distinct rows in ascending order.
pub(crate) struct TableBuilder {
    pub(crate) layout: Layout,
    keys: Vec<u64>,
    totals: Totals,
    /// For each symbol, how many rows begin with the one before it.
    first_rows: Vec<u32>,
}

impl TableBuilder {
    pub(crate) fn new(k: usize, highest: u32) -> Self {
        let (layout, first_rows) = (Layout::new(k + 1, highest), vec![0; highest as usize + 2]);
        Self { layout, keys: Vec::new(), totals: Totals::with_capacity(0), first_rows }
    }

    #[inline]
    pub(crate) fn push(&mut self, key: &[u64], count: u64) -> Result<(), Error> {
        check_rows(self.totals.rows() as u64 + 1)?;
        key.iter().for_each(|&word| self.keys.push(word));
        self.note(key, count)
    }

    /// `blank` is a key that is all padding.
    fn count_text<K: RollingKey>(
        mut self,
        blank: K,
        text: Vec<u32>,
        ends: &[usize],
    ) -> Result<Table, Error> {
        let runs = Runs { layout: &self.layout, blank: &blank, text: &text, ends };
        if let Some(counts) = runs.count_if_few() {
            counts.iter().try_for_each(|(key, count)| self.push(key.as_ref(), *count))?;
            return Ok(self.finish());
        }
        let (mut keys, bounds) = runs.by_first_symbol(self.first_rows.len() - 1);
        drop(text);
        let mut key = blank;
        let key = key.as_mut();
        let (words, runs) = (key.len(), keys.len() / key.len());
        sort_buckets(&mut keys, words, &bounds);

        self.totals = Totals::with_capacity(runs);
        let (mut row, mut kept) = (0, 0);
        while row < runs {
            key.copy_from_slice(&keys[row * words..][..words]);
            let rest = keys[(row + 1) * words..].chunks_exact(words);
            let count = 1 + rest.take_while(|next| same_key(next, key)).count();
            keys[kept * words..][..words].copy_from_slice(key);
            self.note(key, count as u64)?;
            (row, kept) = (row + count, kept + 1);
        }
        keys.truncate(kept * words);
        Ok(Self { keys, ..self }.finish())
    }

    #[inline]
    fn note(&mut self, key: &[u64], count: u64) -> Result<(), Error> {
        self.first_rows[self.layout.first_symbol(key) as usize + 1] += 1;
        self.totals.push(count)
    }

    pub(crate) fn finish(self) -> Table {
        let Self { layout, mut keys, mut totals, mut first_rows } = self;
        keys.shrink_to_fit();
        totals.shrink_to_fit();
        accumulate(&mut first_rows);
        Table { layout, keys, totals, first_rows, runs: OnDemand::new(None), is_from_text: false }
    }
}

#[inline]
fn check_rows(runs: u64) -> Result<(), Error> {
    if runs > MAX_ROWS { Err(Error::TooManyRuns { runs }) } else { Ok(()) }
}

pub(super) fn accumulate(counts: &mut [u32]) {
    (1..counts.len()).for_each(|at| counts[at] += counts[at - 1]);
}

impl Table {
    /// Counts the runs of the documents in `text`, which end at `ends` and are not empty.
    pub(crate) fn count_text(
        k: usize,
        highest: u32,
        text: Vec<u32>,
        ends: &[usize],
    ) -> Result<Self, Error> {
        check_rows(text.len() as u64 + k as u64 * ends.len() as u64)?;
        let builder = TableBuilder::new(k, highest);
        // A key whose size is known when compiling stays in registers.
        let table = match builder.layout.words() {
            1 => builder.count_text([0; 1], text, ends),
            2 => builder.count_text([0; 2], text, ends),
            3 => builder.count_text([0; 3], text, ends),
            4 => builder.count_text([0; 4], text, ends),
            words => builder.count_text(vec![0; words], text, ends),
        }?;
        Ok(Self { is_from_text: true, ..table })
    }

    /// Sums runs of k + 1 symbols each, which come in any order and may repeat.
    pub(crate) fn sum_runs(
        k: usize,
        highest: u32,
        symbols: &[u32],
        counts: &[u64],
    ) -> Result<Self, Error> {
        let mut builder = TableBuilder::new(k, highest);
        let mut runs: Vec<(&[u32], u64)> =
            symbols.chunks(k + 1).zip(counts.iter().copied()).collect();
        runs.sort_unstable_by_key(|&(run, _)| run);
        for repeats in runs.chunk_by(|a, b| a.0 == b.0) {
            let count = repeats.iter().try_fold(0, |sum, run| run.1.checked_add(sum));
            builder.push(
                &builder.layout.pack(repeats[0].0.iter().copied()),
                count.ok_or(Error::CountOverflow)?,
            )?;
        }
        Ok(builder.finish())
    }

    /// Sums two tables, given for each the symbols that its own become, in the same order.
    pub(crate) fn merge(
        tables: [&Self; 2],
        highest: u32,
        symbols: [&[u32]; 2],
    ) -> Result<Self, Error> {
        let mut builder = TableBuilder::new(tables[0].k(), highest);
        let layout = &builder.layout.clone();
        let [mut ours, mut theirs] = [0, 1].map(|side| {
            let (table, symbols) = (tables[side], symbols[side]);
            let key = move |row| layout.pack(table.symbols(row).map(|old| symbols[old as usize]));
            (0..table.len()).map(move |row| (key(row), table.count(row))).peekable()
        });
        while let Some(key) =
            [ours.peek(), theirs.peek()].into_iter().flatten().map(|row| &row.0).min()
        {
            let key: Key = key.clone();
            let [a, b] = [&mut ours, &mut theirs]
                .map(|rows| rows.next_if(|row| row.0 == key).map_or(0, |row| row.1));
            builder.push(&key, a.checked_add(b).ok_or(Error::CountOverflow)?)?;
        }
        Ok(builder.finish())
    }
}
