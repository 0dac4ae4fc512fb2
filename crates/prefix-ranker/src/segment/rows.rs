//! Folded keys in order, each leading to an entry. A prefix is a range of them.
//!
//! An entry may have several rows in one range, and yet has to be counted and listed once. So each
//! row knows the previous row of its entry. A row *shows* its entry in a range only if that previous
//! row lies before the range, which holds for exactly one row of each entry there.

use std::ops::Range;

use super::column::{Column, stored_columns};
use super::kinds::Kinds;
use super::strings::Strings;
use crate::memory::{self, NoMemory};

/// What the arrays of rows are called if one does not fit into the memory.
pub(super) const ROWS: &str = "the keys, with each alias, word and tagged copy";

/// Among equal keys, the own rows come first, in the order of their entries' names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    keys: Strings,
    /// Each entry's own row, and each row's entry. Both are empty if row i is entry i.
    own_rows: Column<u32>,
    entries: Column<u32>,

    // The links between the rows of an entry. All three are empty if there are no extra rows.
    /// For each row, one more than the previous row of its entry, or 0 if there is none.
    after_previous: Column<u32>,
    /// All rows, grouped by entry, and ascending within each group.
    by_entry: Column<u32>,
    /// Where each entry's group begins in `by_entry`, and where the last ends.
    group_starts: Column<u32>,

    /// The kinds of each row. The plain ones at the end are left out.
    kinds: Column<Kinds>,
}

/// A row that is not its entry's own.
pub(super) struct ExtraRow<'a> {
    pub(super) key: &'a [u8],
    pub(super) entry: u32,
    pub(super) kinds: Kinds,
}

/// The keys and kinds of extra rows, in any order.
#[derive(Default)]
pub(crate) struct ExtraKeys {
    keys: Strings,
    kinds: Vec<Kinds>,
}

impl ExtraKeys {
    pub(crate) fn len(&self) -> u32 {
        self.keys.len()
    }

    pub(super) fn keys(&self) -> &Strings {
        &self.keys
    }

    /// Returns one of them as a row of an entry.
    pub(super) fn row(&self, index: u32, entry: u32) -> ExtraRow<'_> {
        ExtraRow {
            key: self.keys.get(index),
            entry,
            kinds: self.kinds[index as usize],
        }
    }

    /// Makes room for so many more, whose keys have so many bytes together.
    pub(super) fn reserve(&mut self, count: usize, bytes: usize) -> Result<(), NoMemory> {
        self.keys.reserve(count, bytes, ROWS)?;
        memory::reserve(&mut self.kinds, count, ROWS)
    }

    pub(super) fn push(&mut self, key: &[u8], kinds: Kinds) {
        self.keys.push(key);
        self.kinds.push(kinds);
    }
}

/// Making them.
impl Rows {
    stored_columns!(
        keys.bytes,
        keys.ends,
        own_rows,
        entries,
        after_previous,
        by_entry,
        group_starts,
        kinds
    );

    /// Merges each entry's own key with the extra rows. Both lists are sorted.
    pub(super) fn new<'a>(
        own_keys: Strings,
        extra_rows: impl ExactSizeIterator<Item = ExtraRow<'a>>,
    ) -> Result<Self, NoMemory> {
        let mut rows = Self::default();
        if extra_rows.len() == 0 {
            rows.keys = own_keys;
            return Ok(rows);
        }

        let entry_count = own_keys.len() as usize;
        let row_count = entry_count + extra_rows.len();
        rows.keys
            .reserve(row_count, own_keys.size() as usize, ROWS)?;
        memory::reserve(rows.entries.to_mut(), row_count, ROWS)?;
        memory::reserve(rows.own_rows.to_mut(), entry_count, ROWS)?;

        let mut extra_rows = extra_rows.peekable();
        for (entry, own_key) in (0..).zip(own_keys.iter()) {
            while let Some(extra) = extra_rows.next_if(|extra| extra.key < own_key) {
                rows.append(extra.key, extra.entry, extra.kinds)?;
            }
            let own_row = rows.len();
            rows.own_rows.to_mut().push(own_row);
            rows.append(own_key, entry, Kinds::PLAIN)?;
        }
        for extra in extra_rows {
            rows.append(extra.key, extra.entry, extra.kinds)?;
        }
        rows.link()?;
        Ok(rows)
    }

    #[inline]
    fn append(&mut self, key: &[u8], entry: u32, kinds: Kinds) -> Result<(), NoMemory> {
        if kinds != Kinds::PLAIN {
            let row = self.len() as usize;
            let all_kinds = self.kinds.to_mut();
            memory::reserve(all_kinds, row + 1 - all_kinds.len(), ROWS)?;
            all_kinds.resize(row, Kinds::PLAIN);
            all_kinds.push(kinds);
        }
        self.keys.reserve(1, key.len(), ROWS)?;
        self.keys.push(key);
        self.entries.to_mut().push(entry);
        Ok(())
    }

    /// Adds an entry, with its own key at `own_row`. All earlier entries must have come this way too,
    /// so that no column was left empty.
    pub(super) fn push(&mut self, own_row: u32, own_key: &[u8], extra_keys: &ExtraKeys) {
        let entry = self.own_rows.len() as u32;
        self.insert(own_row, own_key, entry, Kinds::PLAIN);
        self.own_rows.to_mut().push(own_row);

        for index in 0..extra_keys.len() {
            let ExtraRow { key, kinds, .. } = extra_keys.row(index, entry);
            let after_equal_keys = partition_point(0..self.len(), |row| self.key(row) <= key);
            self.insert(after_equal_keys, key, entry, kinds);
        }
        let has_extra_rows = self.entries.len() > self.own_rows.len();
        if has_extra_rows {
            self.link().unwrap_or_else(|failure| failure.abort());
        }
    }

    /// Inserts a row, and moves all later ones up. That leaves the links out of date.
    fn insert(&mut self, row: u32, key: &[u8], entry: u32, kinds: Kinds) {
        if kinds != Kinds::PLAIN || !self.are_plain() {
            let row_count = self.len() as usize;
            self.kinds.to_mut().resize(row_count, Kinds::PLAIN);
            self.kinds.to_mut().insert(row as usize, kinds);
        }
        self.keys.insert(row, key);
        self.entries.to_mut().insert(row as usize, entry);
        for own_row in self.own_rows.to_mut() {
            *own_row += u32::from(*own_row >= row);
        }
    }

    /// Makes the links between the rows of each entry. Grouping them is a counting sort by entry.
    fn link(&mut self) -> Result<(), NoMemory> {
        let entries: &[u32] = &self.entries;
        let entry_count = self.own_rows.len();

        let mut group_starts: Vec<u32> = memory::filled(0, entry_count + 1, ROWS)?;
        for &entry in entries {
            group_starts[entry as usize + 1] += 1;
        }
        for entry in 0..entry_count {
            group_starts[entry + 1] += group_starts[entry];
        }

        let mut next_in_group = memory::with_capacity(entry_count, ROWS)?;
        next_in_group.extend_from_slice(&group_starts[..entry_count]);
        let mut after_latest_row = memory::filled(0, entry_count, ROWS)?;
        let mut by_entry = memory::filled(0, entries.len(), ROWS)?;
        let mut after_previous = memory::with_capacity(entries.len(), ROWS)?;
        for (row, &entry) in (0..).zip(entries) {
            let entry = entry as usize;
            by_entry[next_in_group[entry] as usize] = row;
            next_in_group[entry] += 1;
            after_previous.push(after_latest_row[entry]);
            after_latest_row[entry] = row + 1;
        }

        self.after_previous = Column::Owned(after_previous);
        self.by_entry = Column::Owned(by_entry);
        self.group_starts = Column::Owned(group_starts);
        Ok(())
    }
}

/// Reading them.
impl Rows {
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.keys.len()
    }

    pub(super) fn entry_count(&self) -> u32 {
        if self.own_rows.is_empty() {
            self.len()
        } else {
            self.own_rows.len() as u32
        }
    }

    /// Returns the bytes of the keys, and one more for each extra row.
    pub(super) fn text_size(&self) -> u64 {
        let extra_rows = self.len().saturating_sub(self.entry_count());
        self.keys.size() + u64::from(extra_rows)
    }

    #[inline]
    pub(super) fn keys(&self) -> &Strings {
        &self.keys
    }

    #[inline(always)]
    pub(crate) fn key(&self, row: u32) -> &[u8] {
        self.keys.get(row)
    }

    #[inline(always)]
    pub(crate) fn entry(&self, row: u32) -> u32 {
        self.entries.get_or_index(row)
    }

    #[inline]
    pub(crate) fn kinds(&self, row: u32) -> Kinds {
        let kinds = self.kinds.get(row as usize);
        kinds.copied().unwrap_or(Kinds::PLAIN)
    }

    /// Returns whether each row is the start of its entry's own key.
    #[inline]
    pub(crate) fn are_plain(&self) -> bool {
        self.kinds.is_empty()
    }

    #[inline(always)]
    pub(crate) fn own_row(&self, entry: u32) -> u32 {
        self.own_rows.get_or_index(entry)
    }

    /// Returns whether any entry has more rows than its own.
    #[inline]
    pub(crate) fn has_extra(&self) -> bool {
        !self.after_previous.is_empty()
    }

    /// Returns whether a row is the first of its entry, in a range that begins at `start`.
    #[inline]
    pub(crate) fn shows(&self, row: u32, start: u32) -> bool {
        let after_previous = self.after_previous.get(row as usize);
        after_previous.is_none_or(|&after_previous| after_previous <= start)
    }

    /// Returns each entry that has a row in the range, once.
    #[inline]
    pub(crate) fn shown_entries(&self, rows: Range<u32>) -> impl Iterator<Item = u32> {
        let start = rows.start;
        rows.filter(move |&row| self.shows(row, start))
            .map(|row| self.entry(row))
    }

    /// Returns an entry's rows, ascending.
    #[inline]
    pub(crate) fn of_entry(&self, entry: u32) -> impl Iterator<Item = u32> {
        // With links, the entry's group has all its rows. Without, its own row is its only one.
        let mut group: &[u32] = &[];
        let mut only_row = None;
        match self.group_starts.get(entry as usize..) {
            Some(&[start, end, ..]) => group = &self.by_entry[start as usize..end as usize],
            _ => only_row = Some(self.own_row(entry)),
        }
        only_row.into_iter().chain(group.iter().copied())
    }

    /// Returns the kinds of all the rows that an entry has in some ascending ranges.
    pub(crate) fn kinds_in(&self, entry: u32, ranges: &[Range<u32>]) -> Kinds {
        let own_row = [self.own_row(entry)];
        let mut group = match self.group_starts.get(entry as usize..) {
            Some(&[start, end, ..]) => &self.by_entry[start as usize..end as usize],
            _ => &own_row[..],
        };
        // Either list may be long, so each is searched for where the other goes on.
        let mut ranges = ranges;
        let mut kinds = Kinds::default();
        while let Some(&row) = group.first() {
            ranges = &ranges[ranges.partition_point(|range| range.end <= row)..];
            let Some(range) = ranges.first() else {
                break;
            };
            group = &group[1..];
            if range.contains(&row) {
                kinds = kinds.union(self.kinds(row));
            } else {
                group = &group[group.partition_point(|&row| row < range.start)..];
            }
        }
        kinds
    }

    /// Returns whether an entry has a row in a range.
    pub(crate) fn has_row_in(&self, entry: u32, range: &Range<u32>) -> bool {
        let Some(&[start, end, ..]) = self.group_starts.get(entry as usize..) else {
            return range.contains(&self.own_row(entry));
        };
        let group = &self.by_entry[start as usize..end as usize];
        let first = group.partition_point(|&row| row < range.start);
        group.get(first).is_some_and(|&row| row < range.end)
    }

    /// Brings these rows' keys into the cache together.
    #[inline]
    pub(super) fn fetch(&self, rows: impl Iterator<Item = u32>) {
        self.keys.fetch(rows);
    }
}

/// Checking those that come from a file.
impl Rows {
    /// Returns whether the rows can be numbered, and each entry's own row is one of them.
    pub(super) fn has_sound_data(&self) -> bool {
        let is_countable = self.keys.ends.len() < u32::MAX as usize;
        is_countable && self.own_rows.iter().all(|&row| row < self.len())
    }

    /// Returns whether the ways from rows to entries and back agree.
    pub(super) fn has_sound_links(&self) -> bool {
        if !self.has_extra() {
            return self.group_starts.is_empty() && self.has_one_row_for_each_entry();
        }
        self.has_sound_groups() && (0..self.entry_count()).all(|entry| self.is_linked(entry))
    }

    fn has_one_row_for_each_entry(&self) -> bool {
        if self.own_rows.is_empty() {
            return self.entries.is_empty();
        }
        let mut own_rows = (0..).zip(self.own_rows.iter());
        self.own_rows.len() == self.len() as usize
            && own_rows.all(|(entry, &row)| self.entry(row) == entry)
    }

    /// Returns whether the columns have a value for each row, and the groups divide those up.
    fn has_sound_groups(&self) -> bool {
        let row_count = self.len() as usize;
        self.entries.len() == row_count
            && self.after_previous.len() == row_count
            && self.by_entry.len() == row_count
            && self.group_starts.len() == self.own_rows.len() + 1
            && self.group_starts.is_sorted()
            && self.group_starts.first() == Some(&0)
            && self.group_starts.last() == Some(&self.len())
    }

    /// Returns whether an entry's rows ascend, lead back to it, and each know the one before.
    fn is_linked(&self, entry: u32) -> bool {
        let mut after_latest_row = 0;
        for row in self.of_entry(entry) {
            let is_next = after_latest_row <= row
                && self.after_previous.get(row as usize) == Some(&after_latest_row)
                && self.entry(row) == entry;
            if !is_next {
                return false;
            }
            after_latest_row = row + 1;
        }
        self.entry(self.own_row(entry)) == entry
    }
}

/// Returns the first number of `range` for which `is_before` does not hold, or else its end. It has
/// to hold for all before that, and for none after.
#[inline]
pub(crate) fn partition_point(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let mut low = range.start;
    let mut high = range.end;
    while low < high {
        let middle = low.midpoint(high);
        if is_before(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}
