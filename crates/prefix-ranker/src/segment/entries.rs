//! The fields of a segment's entries, in columns. A column that no entry needs takes no memory.

use super::column::{Column, stored_columns};
use super::record::{Labels, Name, Record};
use super::strings::Strings;
use crate::memory::{self, NoMemory};

/// All of each record but its folded key, which is in the rows. Each column is indexed by entry.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    /// Optional strings: the keys that differ from their folded forms.
    keys: Strings,
    /// Optional strings: the texts that differ from their keys.
    texts: Strings,
    /// Optional strings.
    external_ids: Strings,
    /// Optional strings, packed as [`Labels`].
    labels: Strings,
    /// The zeros at the end are left out.
    weights: Column<u64>,
    /// The slots at the end that equal their entries' numbers are left out. In a file all do, so
    /// this column is not stored.
    slots: Column<u32>,
}

impl Entries {
    stored_columns!(
        keys.bytes,
        keys.ends,
        texts.bytes,
        texts.ends,
        external_ids.bytes,
        external_ids.ends,
        labels.bytes,
        labels.ends,
        weights
    );

    /// Adds the next entry. It is told the number, since all its columns may be shorter than that.
    #[inline]
    pub(super) fn push(&mut self, entry: u32, record: Record) -> Result<(), NoMemory> {
        let name = record.name;
        self.keys
            .push_optional(entry, name.key_unless_folded(), "the keys")?;
        self.texts
            .push_optional(entry, name.text_unless_key(), "the texts")?;
        self.external_ids
            .push_optional(entry, name.external_id, "the ids")?;
        self.labels
            .push_optional(entry, record.labels.unless_empty(), "the aliases and tags")?;

        // A value that has to be stored needs those that were left out before it filled in.
        if record.weight != 0 {
            let weights = self.weights.to_mut();
            memory::reserve(weights, entry as usize + 1 - weights.len(), "the weights")?;
            weights.resize(entry as usize, 0);
            weights.push(record.weight);
        }
        if record.slot != entry {
            let slots = self.slots.to_mut();
            slots.extend(slots.len() as u32..entry);
            slots.push(record.slot);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn record<'a>(&'a self, entry: u32, folded: &'a [u8]) -> Record<'a> {
        Record {
            name: self.name(entry, folded),
            labels: Labels::new(self.labels.get_optional(entry).unwrap_or_default()),
            weight: self.weight(entry),
            slot: self.slot(entry),
        }
    }

    #[inline]
    pub(super) fn name<'a>(&'a self, entry: u32, folded: &'a [u8]) -> Name<'a> {
        let key = self.key_unless_folded(entry).unwrap_or(folded);
        Name {
            folded,
            key,
            text: self.text_unless_key(entry).unwrap_or(key),
            external_id: self.external_id(entry),
        }
    }

    #[inline(always)]
    pub(super) fn key_unless_folded(&self, entry: u32) -> Option<&[u8]> {
        self.keys.get_optional(entry)
    }

    #[inline(always)]
    pub(super) fn text_unless_key(&self, entry: u32) -> Option<&[u8]> {
        self.texts.get_optional(entry)
    }

    #[inline]
    pub(super) fn external_id(&self, entry: u32) -> Option<&[u8]> {
        self.external_ids.get_optional(entry)
    }

    #[inline]
    pub(super) fn weight(&self, entry: u32) -> u64 {
        self.weights.get(entry as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn slot(&self, entry: u32) -> u32 {
        self.slots.get_or_index(entry)
    }

    pub(super) fn has_labels(&self) -> bool {
        self.labels.len() > 0
    }

    pub(super) fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Returns the bytes of its strings.
    pub(super) fn text_size(&self) -> u64 {
        self.keys.size() + self.texts.size() + self.external_ids.size() + self.labels.size()
    }

    /// Returns the bytes of the one column that is not among the stored ones.
    pub(super) fn slots_size(&self) -> usize {
        size_of_val(&*self.slots)
    }
}
