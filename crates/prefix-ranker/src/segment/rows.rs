//! Folded keys in order, each leading to an entry. A prefix is a range of them.
//!
//! An entry may have many rows in a range. Only the first *shows* it: the one whose entry's row
//! before lies outside. So every range has each of its entries exactly once.

use std::ops::Range;

use super::column::{Column, Strings, columns};

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    keys: Strings,
    /// Each entry's own row, and each row's entry. Empty where the two are the same.
    own: Column<u32>,
    entries: Column<u32>,
    /// One more than the entry's row before, or 0. Empty, as the next two, with no extra rows.
    previous: Column<u32>,
    /// The rows by entry, and where each entry's begin among those.
    by_entry: Column<u32>,
    bounds: Column<u32>,
}

impl Rows {
    columns!(
        keys.bytes, keys.ends, own, entries, previous, by_entry, bounds
    );

    /// Both lists ascend. Among equal keys the own rows come first.
    pub(super) fn new<'a>(
        own: Strings,
        extra: impl ExactSizeIterator<Item = (&'a [u8], u32)>,
    ) -> Self {
        if extra.len() == 0 {
            return Self {
                keys: own,
                ..Self::default()
            };
        }
        let (mut this, mut extra) = (Self::default(), extra.peekable());
        for entry in 0..=own.len() {
            while let Some((key, owner)) =
                extra.next_if(|&(key, _)| entry == own.len() || key < own.get(entry))
            {
                this.keys.push(key);
                this.entries.to_mut().push(owner);
            }
            if entry < own.len() {
                this.own.to_mut().push(this.keys.len());
                this.keys.push(own.get(entry));
                this.entries.to_mut().push(entry);
            }
        }
        this.link();
        this
    }

    /// Adds an entry, whose own row is to be `row`, to rows that only ever grew by this.
    pub(super) fn push(&mut self, row: u32, key: &[u8], extra: &Strings) {
        let entry = self.own.len() as u32;
        self.insert(row, key, entry);
        self.own.to_mut().push(row);
        for key in (0..extra.len()).map(|at| extra.get(at)) {
            self.insert(
                partition_point(0..self.len(), |row| self.key(row) <= key),
                key,
                entry,
            );
        }
        if self.entries.len() > self.own.len() {
            self.link();
        }
    }

    fn insert(&mut self, row: u32, key: &[u8], entry: u32) {
        self.keys.insert(row, key);
        self.entries.to_mut().insert(row as usize, entry);
        self.own
            .to_mut()
            .iter_mut()
            .for_each(|own| *own += u32::from(*own >= row));
    }

    fn link(&mut self) {
        let (mut bounds, mut by_entry) = (vec![0; self.own.len() + 2], vec![0; self.entries.len()]);
        self.entries
            .iter()
            .for_each(|&entry| bounds[entry as usize + 2] += 1);
        (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
        let mut latest = vec![0; self.own.len()];
        let note = |(&entry, row): (&u32, u32)| {
            by_entry[bounds[entry as usize + 1] as usize] = row;
            bounds[entry as usize + 1] += 1;
            std::mem::replace(&mut latest[entry as usize], row + 1)
        };
        self.previous = self.entries.iter().zip(0..).map(note).collect();
        bounds.pop();
        (self.by_entry, self.bounds) = (Column::Owned(by_entry), Column::Owned(bounds));
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.keys.len()
    }

    /// The bytes of its keys, and one for each extra row.
    pub(super) fn size(&self) -> u64 {
        self.keys.size() + u64::from(self.len().saturating_sub(self.entries()))
    }

    pub(crate) fn entries(&self) -> u32 {
        if self.own.is_empty() {
            self.len()
        } else {
            self.own.len() as u32
        }
    }

    #[inline(always)]
    pub(crate) fn key(&self, row: u32) -> &[u8] {
        self.keys.get(row)
    }

    #[inline(always)]
    pub(crate) fn entry(&self, row: u32) -> u32 {
        self.entries.or_index(row)
    }

    #[inline(always)]
    pub(crate) fn own(&self, entry: u32) -> u32 {
        self.own.or_index(entry)
    }

    #[inline]
    pub(crate) fn has_extra(&self) -> bool {
        !self.previous.is_empty()
    }

    /// Whether a row shows its entry, in a range that begins at `start`.
    #[inline]
    pub(crate) fn shows(&self, row: u32, start: u32) -> bool {
        self.previous
            .get(row as usize)
            .is_none_or(|&previous| previous <= start)
    }

    /// Each entry in a range, once.
    #[inline]
    pub(crate) fn shown(&self, rows: Range<u32>) -> impl Iterator<Item = u32> {
        let start = rows.start;
        rows.filter(move |&row| self.shows(row, start))
            .map(|row| self.entry(row))
    }

    /// An entry's rows, ascending.
    #[inline]
    pub(crate) fn of_entry(&self, entry: u32) -> impl Iterator<Item = u32> {
        let (only, all) = match self.bounds.get(entry as usize..) {
            Some(&[start, end, ..]) => (None, &self.by_entry[start as usize..end as usize]),
            _ => (Some(self.own(entry)), &[][..]),
        };
        only.into_iter().chain(all.iter().copied())
    }

    /// Brings these rows' keys into the cache together.
    #[inline]
    pub(crate) fn fetch(&self, rows: impl Iterator<Item = u32>) {
        self.keys.fetch(rows);
    }

    /// Whether the data can be read without a panic.
    pub(super) fn is_readable(&self) -> bool {
        self.keys.ends.len() < u32::MAX as usize && self.own.iter().all(|&row| row < self.len())
    }

    /// Whether the ways from rows to entries and back agree.
    pub(super) fn is_linked(&self) -> bool {
        if !self.has_extra() {
            let is_permutation = self.own.len() == self.len() as usize
                && self
                    .own
                    .iter()
                    .zip(0..)
                    .all(|(&row, entry)| self.entry(row) == entry);
            return self.bounds.is_empty()
                && (is_permutation || self.own.is_empty() && self.entries.is_empty());
        }
        let is_chain = |entry| {
            let mut latest = 0;
            let follows = |row: u32| {
                let before = std::mem::replace(&mut latest, row.saturating_add(1));
                before <= row
                    && self.previous.get(row as usize) == Some(&before)
                    && self.entry(row) == entry
            };
            self.of_entry(entry).all(follows) && self.entry(self.own(entry)) == entry
        };
        [&self.entries, &self.previous, &self.by_entry]
            .iter()
            .all(|column| column.len() == self.len() as usize)
            && self.bounds.len() == self.own.len() + 1
            && self.bounds.is_sorted()
            && [self.bounds[0], self.bounds[self.own.len()]] == [0, self.len()]
            && (0..self.entries()).all(is_chain)
    }
}

/// The first of `range` for which `is_before` does not hold.
#[inline]
pub(crate) fn partition_point(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = (range.start, range.end);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_before(middle) {
            (middle + 1, high)
        } else {
            (low, middle)
        };
    }
    low
}
