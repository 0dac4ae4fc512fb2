//! Lessons that were read to their end, with all those about one entry joined.

use std::collections::BTreeSet;

use super::learning::Spellings;
use super::limits::{check_bytes, check_entries};
use super::names::with_folded_key;
use super::usage::Usage;
use crate::segment::{Draft, KeyRules, LabelKind, Labels, Record};
use crate::{Error, LearnedEntry, Lesson, memory};

/// What the lessons are called if they do not fit into the memory.
const LESSONS: &str = "what was learned";

#[derive(Default)]
pub(super) struct Course {
    /// For each lesson about an entry, its name with the weight and labels that it was added with,
    /// and what else it says. Those that join several lessons about one entry come last.
    records: Draft,
    facts: Vec<Facts>,
    /// For each entry, in the order of their names, the index of all that is known of it.
    order: Vec<u32>,
    pub(super) hidden_texts: BTreeSet<String>,
    pub(super) pins: Spellings,
    /// The bytes of the records.
    bytes: u64,
}

#[derive(Default)]
struct Facts {
    is_added: bool,
    usage: Usage,
    /// Whether some lesson gave uses and no time for them.
    has_undated_uses: bool,
}

impl Course {
    pub(super) fn read<'l, E: From<Error>>(
        key_rules: &KeyRules,
        lessons: impl Iterator<Item = Result<Lesson<'l>, E>>,
    ) -> Result<Self, E> {
        let mut course = Self::default();
        for lesson in lessons {
            match lesson? {
                Lesson::Entry(entry) => course.push(key_rules, entry)?,
                Lesson::Hide(text) => {
                    course.hidden_texts.insert(text.into_owned());
                }
                Lesson::Unhide(text) => {
                    course.hidden_texts.remove(&*text);
                }
                Lesson::Pin { typed, name } => {
                    course.pins.insert(typed.into_owned(), name.into_owned());
                }
                Lesson::Unpin(typed) => {
                    course.pins.remove(&*typed);
                }
            }
        }
        Ok(course.joined()?)
    }

    /// Returns the number of entries that the lessons name.
    pub(super) fn len(&self) -> u32 {
        self.order.len() as u32
    }

    /// Returns an entry by its index in the order of names, which is how a segment needs them.
    pub(super) fn record(&self, index: u32) -> Record<'_> {
        self.records.record(self.order[index as usize])
    }

    pub(super) fn usage(&self, index: u32) -> &Usage {
        &self.facts[self.order[index as usize] as usize].usage
    }

    pub(super) fn is_added(&self, index: u32) -> bool {
        self.facts[self.order[index as usize] as usize].is_added
    }

    pub(super) fn has_undated_uses(&self) -> bool {
        self.facts.iter().any(|facts| facts.has_undated_uses)
    }

    /// Returns the latest time of any uses.
    pub(super) fn latest_time(&self) -> Option<u64> {
        // A sum without any uses does not count.
        let used = self.facts.iter().filter(|facts| facts.usage.uses > 0);
        used.filter_map(|facts| facts.usage.time()).max()
    }

    fn push(&mut self, key_rules: &KeyRules, entry: LearnedEntry) -> Result<(), Error> {
        let mut labels = Vec::new();
        for alias in &entry.aliases {
            Labels::append(&mut labels, LabelKind::Alias, alias);
        }
        for tag in &entry.tags {
            Labels::append(&mut labels, LabelKind::Tag, tag);
        }
        if let Some(code) = &entry.code {
            Labels::append(&mut labels, LabelKind::Code, code);
        }
        let folded_key = key_rules.fold(&entry.name.key);
        let record = Record {
            name: with_folded_key(&entry.name, &folded_key),
            labels: Labels::new(&labels),
            weight: entry.added.unwrap_or(0),
            slot: self.records.len(),
        };
        self.bytes += record.size();
        check_entries(self.facts.len() as u64 + 1)?;
        check_bytes(self.bytes)?;
        self.records.push(record)?;

        let facts = Facts {
            is_added: entry.added.is_some(),
            usage: Usage::new(entry.uses, entry.faded.iter().copied()),
            has_undated_uses: entry.uses > 0 && entry.faded.is_empty(),
        };
        Ok(memory::push(&mut self.facts, facts, LESSONS)?)
    }

    fn joined(mut self) -> Result<Self, Error> {
        self.order = self.records.order_by_name(|origins| {
            let take = |&index| std::mem::take(&mut self.facts[index as usize]);
            let joined = Facts::joined(origins.iter().map(take));
            self.facts.push(joined);
        })?;
        Ok(self)
    }
}

impl Facts {
    /// Counts and sums are joined apart, since they may come in lessons of their own.
    fn joined(parts: impl Iterator<Item = Self>) -> Self {
        let mut all = Self::default();
        let mut uses: u64 = 0;
        let mut sums = Vec::new();
        for part in parts {
            all.is_added |= part.is_added;
            all.has_undated_uses |= part.has_undated_uses;
            uses = uses.saturating_add(part.usage.uses);
            sums.extend(part.usage.sums);
        }
        all.usage = Usage::new(uses, sums);
        all
    }
}
