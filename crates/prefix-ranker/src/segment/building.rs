//! Makes a segment of records that come in any order: they are collected, sorted, and frozen.

use std::cmp::Reverse;
use std::hint::black_box;

use super::entries::Entries;
use super::frozen::Segment;
use super::key_rules::KeyRules;
use super::record::{Labels, Record};
use super::rows::{ExtraKeys, ExtraRow, ROWS, Rows};
use super::sorting::{SORTING, SortItem, sorted_order};
use super::strings::Strings;
use crate::Error;
use crate::memory::{self, NoMemory};

/// How many records are brought into the cache together, to be copied in sorted order.
const FETCH_BATCH: usize = 64;

/// Records, in the order in which they were pushed.
#[derive(Default)]
pub(crate) struct Draft {
    folded_keys: Strings,
    entries: Entries,
}

impl Draft {
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.folded_keys.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, record: Record) -> Result<(), NoMemory> {
        self.folded_keys
            .reserve(1, record.name.folded.len(), "the keys")?;
        self.entries.push(self.len(), record)?;
        self.folded_keys.push(record.name.folded);
        Ok(())
    }

    #[inline]
    pub(crate) fn record(&self, index: u32) -> Record<'_> {
        self.entries.record(index, self.folded_keys.get(index))
    }

    /// Returns the records sorted by name, with those of one name joined, and each with its new index
    /// as its slot. For each of them in turn, `note_origins` is given the indices of the records
    /// that went into it, in ascending order.
    pub(crate) fn sorted(self, mut note_origins: impl FnMut(&[u32])) -> Result<Self, NoMemory> {
        let order = sorted_order(&self.folded_keys, |items| self.sort_by_name(items))?;

        let mut sorted = Self::default();
        let mut origins = Vec::new();
        let mut copied = 0;
        let mut fetched = 0;
        for same_name in order.chunk_by(|_, next| next.is_repeat) {
            while fetched < copied + same_name.len() {
                let batch_end = order.len().min(fetched + FETCH_BATCH);
                self.fetch(&order[fetched..batch_end]);
                fetched = batch_end;
            }
            sorted.push_joined(&self, same_name)?;
            copied += same_name.len();

            origins.clear();
            origins.extend(same_name.iter().map(|item| item.index));
            note_origins(&origins);
        }
        Ok(sorted)
    }

    /// Returns the indices of its records in the order of their names, and leaves them where they
    /// are. For several records of one name it appends one that joins them, and gives its index.
    /// `note_joined` is told the indices of those records.
    pub(crate) fn order_by_name(
        &mut self,
        mut note_joined: impl FnMut(&[u32]),
    ) -> Result<Vec<u32>, NoMemory> {
        let order = sorted_order(&self.folded_keys, |items| self.sort_by_name(items))?;
        let mut indices = memory::with_capacity(order.len(), SORTING)?;
        let mut joined = Self::default();
        for same_name in order.chunk_by(|_, next| next.is_repeat) {
            if let [only] = same_name {
                indices.push(only.index);
                continue;
            }
            indices.push(self.len() + joined.len());
            joined.push_joined(self, same_name)?;
            let origins: Vec<u32> = same_name.iter().map(|item| item.index).collect();
            note_joined(&origins);
        }
        for index in 0..joined.len() {
            self.push(joined.record(index))?;
        }
        Ok(indices)
    }

    /// Sorts records of one folded key by the rest of their names, and marks those that repeat one.
    fn sort_by_name(&self, items: &mut [SortItem]) {
        let name = |item: &SortItem| self.record(item.index).name;
        items.sort_unstable_by_key(|item| (name(item), item.index));
        for position in 1..items.len() {
            items[position].is_repeat = name(&items[position - 1]) == name(&items[position]);
        }
    }

    /// Brings the keys and weights of some records into the cache. In sorted order they lie at
    /// random, and reading them ahead lets the processor overlap the misses.
    #[inline]
    fn fetch(&self, batch: &[SortItem]) {
        self.folded_keys.fetch(batch.iter().map(|item| item.index));
        let mut all_read = 0;
        for item in batch {
            all_read |= self.entries.weight(item.index);
        }
        black_box(all_read);
    }

    /// Adds one record for those of `source` that have one name, with the sum of their weights and
    /// all their labels.
    #[inline]
    fn push_joined(&mut self, source: &Self, same_name: &[SortItem]) -> Result<(), NoMemory> {
        let mut record = source.record(same_name[0].index);
        record.slot = self.len();

        let mut later_labels = Vec::new();
        for item in &same_name[1..] {
            let repeat = source.record(item.index);
            record.weight = record.weight.saturating_add(repeat.weight);
            memory::reserve(&mut later_labels, repeat.labels.packed().len(), ROWS)?;
            later_labels.extend(repeat.labels.packed());
        }
        let all_labels;
        if !later_labels.is_empty() {
            all_labels = record.labels.united(Labels::new(&later_labels));
            record.labels = Labels::new(&all_labels);
        }
        self.push(record)
    }

    /// Makes a segment of records that are sorted. Before an entry's extra rows are made,
    /// `check_size` is told the size of all extra rows up to and with those.
    pub(crate) fn freeze(
        self,
        key_rules: &KeyRules,
        check_size: impl Fn(u64) -> Result<(), Error>,
    ) -> Result<Segment, Error> {
        let mut extra_keys = ExtraKeys::default();
        let mut owners = Vec::new();
        let mut size: u64 = 0;
        if key_rules.by_words || self.entries.has_labels() {
            for entry in 0..self.len() {
                let check_more = |more| check_size(size.saturating_add(more));
                size +=
                    key_rules.push_extra_keys(&self.record(entry), &mut extra_keys, check_more)?;

                let new_rows = extra_keys.len() as usize - owners.len();
                memory::reserve(&mut owners, new_rows, ROWS)?;
                owners.resize(extra_keys.len() as usize, entry);
            }
        }
        Ok(self.freeze_with(&extra_keys, &owners)?)
    }

    /// Makes a segment of one record, whose extra keys are known.
    pub(crate) fn freeze_one(record: Record, extra_keys: &ExtraKeys) -> Result<Segment, NoMemory> {
        let mut draft = Self::default();
        draft.push(record)?;
        draft.freeze_with(
            extra_keys,
            &memory::filled(0, extra_keys.len() as usize, ROWS)?,
        )
    }

    /// The extra keys come in any order, and `owners` has the entry of each.
    fn freeze_with(self, extra_keys: &ExtraKeys, owners: &[u32]) -> Result<Segment, NoMemory> {
        let order = sorted_order(extra_keys.keys(), |items| {
            items.sort_unstable_by_key(|item| item.index);
        })?;
        let extra_rows = order
            .iter()
            .map(|item| extra_keys.row(item.index, owners[item.index as usize]));
        let entries = 0..self.len();
        self.into_segment(extra_rows, entries)
    }

    /// Makes a segment of records and extra rows that are both sorted.
    ///
    /// `entries` lists each entry once, in any order. They have to be sorted by seniority, which is
    /// quick if they come in a few runs that are sorted already.
    pub(super) fn into_segment<'a>(
        self,
        extra_rows: impl ExactSizeIterator<Item = ExtraRow<'a>>,
        entries: impl Iterator<Item = u32>,
    ) -> Result<Segment, NoMemory> {
        let seniority = self.seniority(entries)?;
        let rows = Rows::new(self.folded_keys, extra_rows)?;
        Segment::new(self.entries, rows, seniority)
    }

    /// Returns each entry's rank by weight and then name. With no weights that is the entry's own
    /// number, and the result is left empty.
    fn seniority(&self, entries: impl Iterator<Item = u32>) -> Result<Vec<u32>, NoMemory> {
        if !self.entries.has_weights() {
            return Ok(Vec::new());
        }
        // The entries are numbered in the order of their names, so the numbers break the ties.
        let mut order = memory::with_capacity(self.len() as usize, SORTING)?;
        order.extend(entries.map(|entry| (Reverse(self.entries.weight(entry)), entry)));
        // Unlike the unstable sort, the stable one finds the sorted runs and only merges them. But
        // it takes room for half of the values, and aborts if there is none.
        let spare = memory::with_capacity::<(u64, u32)>(order.len().div_ceil(2), SORTING);
        let has_spare_room = black_box(spare).is_ok();
        if has_spare_room {
            order.sort();
        } else {
            order.sort_unstable();
        }

        let mut seniority = memory::filled(0, order.len(), SORTING)?;
        for (rank, (_, entry)) in (0..).zip(order) {
            seniority[entry as usize] = rank;
        }
        Ok(seniority)
    }
}
