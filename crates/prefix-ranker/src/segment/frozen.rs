//! A segment: entries, their sorted rows, their seniority, and the tries that search the rows.
//!
//! A segment that was built or opened is *frozen*, and never changes. One made by `default` takes
//! further entries one at a time, for as long as its rows are few enough to need no trie.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;
use std::sync::OnceLock;

use super::column::{AnyColumn, Column};
use super::entries::Entries;
use super::key_filter::{KeyFilter, KeyHash};
use super::key_rules::MARK;
use super::kind_leaders::KindLeaders;
use super::kinds::{Form, Kind, Kinds};
use super::leaders::LEADERS;
use super::letter_trie::{LetterTrie, Letters};
use super::record::{Name, Record};
use super::reversed_keys::ReversedKeys;
use super::rows::{ExtraKeys, Rows, partition_point};
use super::strings::as_text;
use super::trie::{SMALL_SPAN, Span, Trie};
use crate::memory::NoMemory;

/// The most rows of an entry that are fetched before its spellings are read. Without a limit, all the
/// rows of its tags would be fetched in vain. Those come last, and may be very many.
const FETCHED_ROWS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    entries: Entries,
    rows: Rows,
    /// Each entry's rank by weight and name, which is its rank if no entry is used. Empty if that is
    /// each entry's own number.
    seniority: Column<u32>,
    trie: Trie,
    kind_leaders: KindLeaders,
    is_frozen: bool,
    /// It rules out most keys that are no entry's own.
    key_filter: KeyFilter,
    /// Built by the first query that looks for typos.
    letter_trie: OnceLock<LetterTrie>,
    /// Built by the first query that looks for whole keys alone, with typos.
    reversed_keys: OnceLock<ReversedKeys>,
    /// The entries whose text is not their key, sorted by text. Built by the first lookup of a text.
    by_text: OnceLock<Vec<u32>>,
    /// The entries that have an external id, sorted by that. Built by the first lookup of one.
    by_external_id: OnceLock<Vec<u32>>,
}

/// Making, storing and growing one.
impl Segment {
    /// So many of the first [`Self::columns`] are all that it takes to read the records: those of
    /// the entries, the keys of the rows, and each entry's own row.
    pub(super) const DATA_COLUMNS: usize = 12;

    pub(super) fn new(entries: Entries, rows: Rows, seniority: Vec<u32>) -> Result<Self, NoMemory> {
        let seniority = Column::Owned(seniority);
        let trie = Trie::new(&rows, &seniority)?;
        let kind_leaders = KindLeaders::new(&rows, &trie, &seniority)?;
        let mut segment = Self {
            entries,
            rows,
            seniority,
            trie,
            kind_leaders,
            ..Self::frozen_and_empty()
        };
        for column in segment.columns_mut() {
            column.shrink_to_fit();
        }
        Ok(segment)
    }

    /// Returns one to load the columns of a file into.
    pub(super) fn frozen_and_empty() -> Self {
        Self {
            is_frozen: true,
            ..Self::default()
        }
    }

    /// Returns its columns, in the order in which they are stored.
    pub(super) fn columns(&self) -> Vec<&dyn AnyColumn> {
        let mut columns = self.entries.columns();
        columns.extend(self.rows.columns());
        columns.push(&self.seniority);
        columns.extend(self.trie.columns());
        columns.extend(self.kind_leaders.columns());
        columns
    }

    /// As [`Self::columns`], in the same order.
    pub(super) fn columns_mut(&mut self) -> Vec<&mut dyn AnyColumn> {
        let mut columns = self.entries.columns_mut();
        columns.extend(self.rows.columns_mut());
        columns.push(&mut self.seniority);
        columns.extend(self.trie.columns_mut());
        columns.extend(self.kind_leaders.columns_mut());
        columns
    }

    /// Returns whether no query or change can panic on it. If it comes from a file that lies, its
    /// answers could still be wrong.
    pub(super) fn is_sound(&self) -> bool {
        self.rows.has_sound_data()
            && self.rows.has_sound_links()
            && self.trie.is_sound(&self.rows)
            && self.kind_leaders.is_sound(&self.rows, &self.trie)
    }

    /// Lets [`Self::may_have_key`] rule keys out.
    pub(crate) fn build_key_filter(&mut self) {
        let mut filter = KeyFilter::with_room_for(self.len() as usize);
        for entry in 0..self.len() {
            filter.add(KeyHash::of(self.folded_key(entry)));
        }
        self.key_filter = filter;
    }

    /// Returns whether it can take an entry that has so many rows.
    pub(crate) fn has_room(&self, row_count: u32) -> bool {
        !self.is_frozen && (self.rows.len() + row_count) as usize <= SMALL_SPAN
    }

    /// Adds an entry that there is room for, and returns its number. No other entry's number changes.
    pub(crate) fn push(&mut self, record: Record, extra_keys: &ExtraKeys) -> u32 {
        let entry = self.len();
        if entry == 0 {
            self.key_filter = KeyFilter::with_room_for(SMALL_SPAN);
        }
        self.key_filter.add(KeyHash::of(record.name.folded));

        let own_row = self.first_row_from(0..self.rows.len(), record.name);
        self.push_seniority(record.weight, own_row);
        self.entries
            .push(entry, record)
            .unwrap_or_else(|failure| failure.abort());
        self.rows.push(own_row, record.name.folded, extra_keys);

        self.letter_trie = OnceLock::new();
        self.reversed_keys = OnceLock::new();
        self.by_text = OnceLock::new();
        self.by_external_id = OnceLock::new();
        entry
    }

    /// Ranks a new entry among the others, and moves those that it beats down by one. Its own row is
    /// about to be inserted at `own_row`, so the own rows before that are those of earlier names.
    fn push_seniority(&mut self, weight: u64, own_row: u32) {
        let seniority = self.seniority.to_mut();
        let mut rank = 0;
        for (other, other_rank) in (0..).zip(seniority.iter_mut()) {
            let other_merit = (
                Reverse(self.entries.weight(other)),
                self.rows.own_row(other),
            );
            let is_ahead = other_merit < (Reverse(weight), own_row);
            // Which of the two holds cannot be predicted, so both are counted without a branch.
            rank += u32::from(is_ahead);
            *other_rank += u32::from(!is_ahead);
        }
        seniority.push(rank);
    }

    /// Returns the bytes of all its columns, mapped or not, and of what it has built since.
    pub(crate) fn memory_usage(&self) -> usize {
        let mut bytes = self.entries.slots_size() + self.key_filter.memory_usage();
        for column in self.columns() {
            bytes += column.bytes().len();
        }
        if let Some(letter_trie) = self.letter_trie.get() {
            bytes += letter_trie.memory_usage();
        }
        if let Some(reversed_keys) = self.reversed_keys.get() {
            bytes += reversed_keys.memory_usage();
        }
        for order in [&self.by_text, &self.by_external_id] {
            bytes += order.get().map_or(0, Vec::capacity) * size_of::<u32>();
        }
        bytes
    }

    /// Returns the share of one entry in [`Self::text_size`].
    pub(crate) fn text_size_of(&self, entry: u32) -> u64 {
        let extra_rows = self
            .rows
            .of_entry(entry)
            .filter(|&row| self.owner(row).is_none());
        let extra_size: u64 = extra_rows
            .map(|row| self.rows.key(row).len() as u64 + 1)
            .sum();
        self.record(entry).size() + extra_size
    }

    /// Returns the bytes of its strings, as they count against a ranker's limit.
    pub(crate) fn text_size(&self) -> u64 {
        self.entries.text_size() + self.rows.text_size()
    }
}

/// Reading an entry.
impl Segment {
    /// Returns the number of entries.
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.rows.entry_count()
    }

    #[inline]
    pub(crate) fn record(&self, entry: u32) -> Record<'_> {
        self.entries.record(entry, self.folded_key(entry))
    }

    #[inline]
    pub(crate) fn name(&self, entry: u32) -> Name<'_> {
        self.entries.name(entry, self.folded_key(entry))
    }

    #[inline(always)]
    fn folded_key(&self, entry: u32) -> &[u8] {
        self.rows.key(self.rows.own_row(entry))
    }

    /// Returns the text of [`Self::name`], and reads no more columns than it has to.
    #[inline(always)]
    pub(crate) fn text(&self, entry: u32) -> &[u8] {
        if let Some(text) = self.entries.text_unless_key(entry) {
            return text;
        }
        if let Some(key) = self.entries.key_unless_folded(entry) {
            return key;
        }
        self.folded_key(entry)
    }

    #[inline]
    pub(crate) fn external_id(&self, entry: u32) -> Option<&[u8]> {
        self.entries.external_id(entry)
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
        self.seniority.get_or_index(entry)
    }

    /// Returns the spellings of an entry's folded key and aliases, each with its kind.
    pub(crate) fn spellings(&self, entry: u32) -> impl Iterator<Item = (&str, Kind)> {
        // An entry's rows lie far apart, and each would miss the cache in turn.
        self.rows
            .fetch(self.rows.of_entry(entry).take(FETCHED_ROWS));

        let starts = self.rows.of_entry(entry).filter_map(|row| {
            let kind = self
                .rows
                .kinds(row)
                .iter()
                .find(|kind| kind.form == Form::Start)?;
            Some((self.rows.key(row), kind))
        });
        // The rows of tags begin with the mark, so they sort last. Single words end with it.
        starts
            .take_while(|(key, _)| key.first() != Some(&MARK))
            .filter(|(key, _)| key.last() != Some(&MARK))
            .map(|(key, kind)| (as_text(key), kind))
    }

    /// Brings these entries' folded keys into the cache together.
    #[inline]
    pub(crate) fn fetch_keys(&self, entries: impl Iterator<Item = u32>) {
        self.rows
            .fetch(entries.map(|entry| self.rows.own_row(entry)));
    }
}

/// Searching.
impl Segment {
    #[inline]
    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    #[inline]
    pub(crate) fn trie(&self) -> &Trie {
        &self.trie
    }

    /// Returns its keys letter by letter.
    pub(crate) fn letters(&self) -> Letters<'_> {
        let keys = self.rows.keys();
        let trie = self.letter_trie.get_or_init(|| LetterTrie::new(keys));
        Letters { trie, keys }
    }

    /// Returns its whole keys letter by letter, each from its end.
    pub(crate) fn reversed_letters(&self) -> Letters<'_> {
        let build = || ReversedKeys::new(self.rows.keys());
        self.reversed_keys.get_or_init(build).letters()
    }

    /// Returns whether row i is entry i, and has seniority i, for all i.
    pub(crate) fn is_in_order_of_seniority(&self) -> bool {
        self.seniority.is_empty() && !self.rows.has_extra()
    }

    /// Returns whether any of its entries has a tag. The rows of tags sort last.
    #[inline]
    pub(crate) fn has_tags(&self) -> bool {
        self.rows.has_extra() && self.rows.key(self.rows.len() - 1).first() == Some(&MARK)
    }

    /// A span has no children if it is small, or if all its keys are equal.
    #[inline]
    pub(crate) fn children(&self, span: Span) -> &[Span] {
        match span.node() {
            Some(node) => self.trie.children(node),
            None => &[],
        }
    }

    /// Returns the kinds of the rows under a node.
    #[inline]
    pub(crate) fn kinds_under(&self, node: usize) -> Kinds {
        if self.rows.are_plain() {
            Kinds::PLAIN
        } else {
            self.kind_leaders.kinds(node)
        }
    }

    /// Returns the heaviest entries that have a row of a kind in a large span, if there are any.
    #[inline]
    pub(super) fn heaviest_of_kind(&self, span: Span, kind: Kind) -> Option<&[u32; LEADERS]> {
        let node = span.node()?;
        if !self.kinds_under(node).contains(kind) {
            return None;
        }
        if self.rows.are_plain() {
            Some(self.trie.leaders(node))
        } else {
            Some(self.kind_leaders.list(node, kind))
        }
    }

    /// Returns the rows that begin with `prefix`, unless there are none.
    #[inline]
    pub(crate) fn span(&self, prefix: &[u8]) -> Option<Span> {
        self.trie.span(&self.rows, prefix)
    }

    /// Returns all its rows.
    #[inline]
    pub(crate) fn whole_span(&self) -> Span {
        self.trie.root(&self.rows)
    }

    /// As [`Self::span`], given the span of the first `known_len` bytes of the prefix.
    #[inline]
    pub(crate) fn narrow(&self, span: Span, known_len: usize, prefix: &[u8]) -> Option<Span> {
        self.trie.narrow(&self.rows, span, known_len, prefix)
    }

    /// Of a span whose keys share `len` bytes, returns the rows whose keys have no more.
    #[inline]
    pub(crate) fn ending_at(&self, span: Span, len: usize) -> Option<Span> {
        self.trie.ending_at(&self.rows, span, len)
    }

    /// Returns the rows whose key is `key`, unless there are none.
    pub(crate) fn span_of_key(&self, key: &[u8]) -> Option<Span> {
        self.ending_at(self.span(key)?, key.len())
    }

    /// Returns `false` only if no entry has this as its own key.
    #[inline]
    pub(crate) fn may_have_key(&self, key: KeyHash) -> bool {
        self.key_filter.may_contain(key)
    }

    /// Returns the entries of exactly this name. There are several only if the name was removed
    /// and inserted again, since a removed entry stays in its segment.
    #[inline]
    pub(crate) fn entries_named(&self, name: Name) -> impl Iterator<Item = u32> {
        self.entries_from(name)
            .take_while(move |&entry| self.name(entry) == name)
    }

    /// Returns the entries that have the key and text of `name`, and its external id or a later one.
    pub(crate) fn namesakes_from(&self, name: Name) -> impl Iterator<Item = u32> {
        self.entries_from(name)
            .take_while(move |&entry| self.name(entry).is_namesake_of(&name))
    }

    /// Returns entries in the order of their names, from the first that is not before `name`. They go
    /// on at least as far as they have its folded key.
    #[inline]
    fn entries_from(&self, name: Name) -> impl Iterator<Item = u32> {
        let rows = match self.trie.descend(&self.rows, name.folded) {
            Some(descent) => descent.span.rows(),
            None => 0..0,
        };
        let first_row = self.first_row_from(rows.clone(), name);
        // The own rows of a key come before its extra rows, so the first extra row ends them.
        (first_row..rows.end).map_while(|row| self.owner(row))
    }

    /// Returns the entries that have this text, and some other key.
    pub(crate) fn shown_as(&self, text: &[u8]) -> impl Iterator<Item = u32> {
        let by_text = self.by_text.get_or_init(|| self.sort_by_text());
        let first = by_text.partition_point(|&entry| self.text(entry) < text);
        let entries = by_text[first..].iter().copied();
        entries.take_while(move |&entry| self.text(entry) == text)
    }

    fn sort_by_text(&self) -> Vec<u32> {
        let mut entries: Vec<u32> = (0..self.len())
            .filter(|&entry| self.entries.text_unless_key(entry).is_some())
            .collect();
        entries.sort_by_key(|&entry| self.text(entry));
        entries
    }

    pub(crate) fn with_external_id(&self, id: &[u8]) -> impl Iterator<Item = u32> {
        let id_of = |entry: u32| self.entries.external_id(entry);
        let by_id = self.by_external_id.get_or_init(|| {
            let mut entries: Vec<u32> = (0..self.len()).filter(|&e| id_of(e).is_some()).collect();
            entries.sort_by_key(|&entry| id_of(entry));
            entries
        });
        let first = by_id.partition_point(|&entry| id_of(entry) < Some(id));
        let entries = by_id[first..].iter().copied();
        entries.take_while(move |&entry| id_of(entry) == Some(id))
    }

    /// Returns the entry whose own row this is, or `None` for an extra row.
    #[inline]
    pub(super) fn owner(&self, row: u32) -> Option<u32> {
        let entry = self.rows.entry(row);
        (self.rows.own_row(entry) == row).then_some(entry)
    }

    /// Returns where, among `rows`, the own row of an entry with this name is or would be.
    #[inline]
    fn first_row_from(&self, rows: Range<u32>, name: Name) -> u32 {
        // Keys differ early, so comparing them as iterators beats a call to `memcmp`.
        partition_point(rows, |row| {
            match self.rows.key(row).iter().cmp(name.folded) {
                Ordering::Less => true,
                Ordering::Equal => self.owner(row).is_some_and(|entry| self.name(entry) < name),
                Ordering::Greater => false,
            }
        })
    }
}

#[cfg(test)]
impl Segment {
    /// Panics unless its rows and its seniority are in order.
    pub(crate) fn check(&self) {
        assert!(self.is_sound());
        assert!((0..self.rows.len()).is_sorted_by_key(|row| {
            let owner_name = self.owner(row).map(|entry| self.name(entry));
            (self.rows.key(row), owner_name.is_none(), owner_name)
        }));

        let mut entries: Vec<u32> = (0..self.len()).collect();
        entries.sort_by_key(|&entry| (Reverse(self.weight(entry)), self.rows.own_row(entry)));
        for (rank, entry) in (0..).zip(entries) {
            assert_eq!(self.seniority(entry), rank);
        }
    }
}
