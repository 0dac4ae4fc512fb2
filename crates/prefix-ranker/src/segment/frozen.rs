use std::cmp::Reverse;
use std::sync::OnceLock;

use super::column::{AnyColumn, Column, Strings};
use super::entries::{Entries, Name, Record};
use super::key_rules::MARK;
use super::letter_trie::LetterTrie;
use super::rows::{Rows, partition_point};
use super::trie::{SMALL_SPAN, Span, Trie};

/// Entries sorted by key. It never changes, except that one made by `default` can grow until it
/// would need a trie.
#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    entries: Entries,
    rows: Rows,
    /// Each entry's rank by weight and name: the one that it has if none is used.
    seniority: Column<u32>,
    trie: Trie,
    is_frozen: bool,
    letters: OnceLock<LetterTrie>,
    /// The entries whose text is not their key, by their texts.
    by_text: OnceLock<Vec<u32>>,
}

impl Segment {
    /// `by_seniority` lists the entries, or none if they are in that order.
    pub(super) fn new(
        entries: Entries,
        rows: Rows,
        by_seniority: impl ExactSizeIterator<Item = u32>,
    ) -> Self {
        let mut seniority = vec![0; by_seniority.len()];
        by_seniority
            .zip(0..)
            .for_each(|(entry, rank)| seniority[entry as usize] = rank);
        let seniority = Column::Owned(seniority);
        let trie = Trie::new(&rows, &seniority);
        let mut this = Self {
            entries,
            rows,
            seniority,
            trie,
            ..Self::blank()
        };
        this.columns_mut().into_iter().for_each(AnyColumn::shrink);
        this
    }

    /// One to load columns into.
    pub(super) fn blank() -> Self {
        Self {
            is_frozen: true,
            ..Self::default()
        }
    }

    /// The first [`DATA_COLUMNS`](super::stored::DATA_COLUMNS) are all that the records need.
    pub(super) fn columns(&self) -> Vec<&dyn AnyColumn> {
        [
            self.entries.columns(),
            self.rows.columns(),
            vec![&self.seniority],
            self.trie.columns(),
        ]
        .concat()
    }

    pub(super) fn columns_mut(&mut self) -> Vec<&mut dyn AnyColumn> {
        let Self {
            entries,
            rows,
            seniority,
            trie,
            ..
        } = self;
        [
            entries.columns_mut(),
            rows.columns_mut(),
            vec![seniority],
            trie.columns_mut(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub(crate) fn has_room(&self, rows: u32) -> bool {
        !self.is_frozen && (self.rows.len() + rows) as usize <= SMALL_SPAN
    }

    /// Adds an entry that there is room for, and returns its number.
    pub(crate) fn push(&mut self, record: Record, extra_keys: &Strings) -> u32 {
        let (entry, row) = (
            self.len(),
            self.first_row_from(0..self.rows.len(), record.name),
        );
        let mut rank = 0;
        for (other, seniority) in (0..).zip(self.seniority.to_mut()) {
            let is_ahead = (Reverse(self.entries.weight(other)), self.rows.own(other))
                < (Reverse(record.weight), row);
            (rank, *seniority) = (
                rank + u32::from(is_ahead),
                *seniority + u32::from(!is_ahead),
            );
        }
        self.seniority.to_mut().push(rank);
        self.entries.push(entry, record);
        self.rows.push(row, record.name.folded, extra_keys);
        (self.letters, self.by_text) = Default::default();
        entry
    }

    /// The number of entries.
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.rows.entries()
    }

    #[inline]
    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    #[inline]
    pub(crate) fn trie(&self) -> &Trie {
        &self.trie
    }

    pub(crate) fn letters(&self) -> &LetterTrie {
        self.letters.get_or_init(|| LetterTrie::new(&self.rows))
    }

    #[inline]
    pub(crate) fn record(&self, entry: u32) -> Record<'_> {
        self.entries.record(entry, self.folded(entry))
    }

    #[inline]
    pub(crate) fn name(&self, entry: u32) -> Name<'_> {
        self.entries.name(entry, self.folded(entry))
    }

    #[inline(always)]
    fn folded(&self, entry: u32) -> &[u8] {
        self.rows.key(self.rows.own(entry))
    }

    #[inline(always)]
    pub(crate) fn text(&self, entry: u32) -> &[u8] {
        let as_given = self
            .entries
            .own_text(entry)
            .or_else(|| self.entries.own_key(entry));
        as_given.unwrap_or_else(|| self.folded(entry))
    }

    #[inline]
    pub(crate) fn weight(&self, entry: u32) -> u64 {
        self.entries.weight(entry)
    }

    #[inline]
    pub(crate) fn slot(&self, entry: u32) -> u32 {
        self.entries.slot(entry)
    }

    #[inline]
    pub(crate) fn seniority(&self, entry: u32) -> u32 {
        self.seniority.or_index(entry)
    }

    /// Whether the rows are the entries, and in the order of their seniority.
    pub(crate) fn is_in_rank_order(&self) -> bool {
        self.seniority.is_empty() && !self.rows.has_extra()
    }

    /// An entry's folded keys, its own and its aliases.
    pub(crate) fn whole_keys(&self, entry: u32) -> impl Iterator<Item = &[u8]> {
        let keys = self.rows.of_entry(entry).map(|row| self.rows.key(row));
        keys.take_while(|key| key.first() != Some(&MARK))
            .filter(|key| key.last() != Some(&MARK))
    }

    /// Whether it has extra rows besides those of tags, which sort last.
    pub(crate) fn has_aliases(&self) -> bool {
        self.rows.has_extra() && self.rows.key(self.len()).first() != Some(&MARK)
    }

    /// Brings these entries' keys into the cache together.
    #[inline]
    pub(crate) fn fetch(&self, entries: impl Iterator<Item = u32>) {
        self.rows.fetch(entries.map(|entry| self.rows.own(entry)));
    }

    /// The rows that begin with `prefix`.
    #[inline]
    pub(crate) fn span(&self, prefix: &[u8]) -> Option<Span> {
        self.trie.span(&self.rows, prefix)
    }

    /// The rows whose key is `key`.
    pub(crate) fn span_of_key(&self, key: &[u8]) -> Option<Span> {
        self.trie.ending_at(&self.rows, self.span(key)?, key.len())
    }

    /// The entries with this name, or with a later id.
    #[inline]
    pub(crate) fn namesakes(&self, name: Name) -> impl Iterator<Item = u32> {
        let rows = self
            .trie
            .descend(&self.rows, name.folded)
            .map_or(0..0, |(span, _)| span.rows());
        let entries =
            (self.first_row_from(rows.clone(), name)..rows.end).map_while(|row| self.owner(row));
        entries.take_while(move |&entry| {
            Name {
                id: name.id,
                ..self.name(entry)
            } == name
        })
    }

    /// The entries that have this text, and some other key.
    pub(crate) fn shown_as(&self, text: &[u8]) -> impl Iterator<Item = u32> {
        let by_text = self.by_text.get_or_init(|| {
            let mut entries = Vec::from_iter(
                (0..self.len()).filter(|&entry| self.entries.own_text(entry).is_some()),
            );
            entries.sort_by_key(|&entry| self.text(entry));
            entries
        });
        let first = by_text.partition_point(|&entry| self.text(entry) < text);
        by_text[first..]
            .iter()
            .copied()
            .take_while(move |&entry| self.text(entry) == text)
    }

    /// The entry whose own row this is.
    #[inline]
    pub(super) fn owner(&self, row: u32) -> Option<u32> {
        Some(self.rows.entry(row)).filter(|&entry| self.rows.own(entry) == row)
    }

    #[inline]
    fn first_row_from(&self, rows: std::ops::Range<u32>, name: Name) -> u32 {
        partition_point(rows, |row| {
            let by_name = || self.owner(row).is_some_and(|entry| self.name(entry) < name);
            let by_key = self.rows.key(row).iter().cmp(name.folded);
            by_key.is_lt() || by_key.is_eq() && by_name()
        })
    }

    /// The bytes of all its columns, mapped or not.
    pub(crate) fn memory_usage(&self) -> usize {
        self.columns()
            .iter()
            .map(|column| column.bytes().len())
            .sum::<usize>()
            + self.entries.slots_size()
            + self.letters.get().map_or(0, LetterTrie::memory_usage)
            + self
                .by_text
                .get()
                .map_or(0, |entries| 4 * entries.capacity())
    }

    /// The bytes of its keys and texts.
    pub(crate) fn text_size(&self) -> u64 {
        self.entries.size() + self.rows.size()
    }

    /// Whether no query or change can panic on it. Only its answers could still be wrong.
    pub(crate) fn is_sound(&self) -> bool {
        self.rows.is_readable() && self.rows.is_linked() && self.trie.is_sound(&self.rows)
    }

    /// Panics unless its rows and its seniority are in order.
    #[cfg(test)]
    pub(crate) fn check(&self) {
        let order = |row| {
            (
                self.rows.key(row),
                self.owner(row).is_none(),
                self.owner(row).map(|entry| self.name(entry)),
            )
        };
        assert!(self.is_sound() && (0..self.rows.len()).is_sorted_by_key(order));
        let mut entries = Vec::from_iter(0..self.len());
        entries.sort_by_key(|&entry| (Reverse(self.weight(entry)), self.rows.own(entry)));
        assert!(
            entries
                .iter()
                .map(|&entry| self.seniority(entry))
                .eq(0..self.len())
        );
    }
}
