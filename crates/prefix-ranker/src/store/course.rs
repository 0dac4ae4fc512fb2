//! Lessons that were read to their end, with all those about one entry joined.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::limits::{check_bytes, check_entries};
use super::names::with_folded_key;
use super::pins::Spellings;
use super::usage::Usage;
use crate::segment::{Draft, KeyRules, LabelKind, Labels, Record};
use crate::{Error, LearnedEntry, Lesson, memory};

/// What the lessons are called if they do not fit into the memory.
const LESSONS: &str = "what was learned";

#[derive(Default)]
pub(super) struct Course {
    /// Each entry that a lesson names, with the weight and labels that it was added with. Once all
    /// are read, they are sorted by name, as a segment needs them.
    pub(super) records: Draft,
    /// What else is known of each.
    pub(super) facts: Vec<Facts>,
    pub(super) hidden_texts: BTreeSet<String>,
    pub(super) pins: Spellings,
    /// The bytes of the records.
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Facts {
    pub(super) is_added: bool,
    pub(super) usage: Usage,
    /// Whether some lesson gave uses and no time for them.
    pub(super) has_undated_uses: bool,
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

    /// Returns the latest time of any uses.
    pub(super) fn latest_time(&self) -> Option<u64> {
        let times = self.facts.iter().filter_map(|facts| facts.usage.time());
        times.max()
    }

    fn push(&mut self, key_rules: &KeyRules, entry: LearnedEntry) -> Result<(), Error> {
        let mut labels = Vec::new();
        for alias in &entry.aliases {
            Labels::append(&mut labels, LabelKind::Alias, alias);
        }
        for tag in &entry.tags {
            Labels::append(&mut labels, LabelKind::Tag, tag);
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
        let mut joined = memory::with_capacity(self.facts.len(), LESSONS)?;
        self.records = self.records.sorted(|origins| {
            let take = |&index| std::mem::take(&mut self.facts[index as usize]);
            joined.push(Facts::joined(origins.iter().map(take)));
        })?;
        self.facts = joined;
        Ok(self)
    }
}

impl Facts {
    /// Counts and sums are joined apart, since they may come in lessons of their own.
    fn joined(parts: impl Iterator<Item = Self>) -> Self {
        let mut all = Self::default();
        let mut uses: u64 = 0;
        let mut sums = SmallVec::<[_; 2]>::new();
        for part in parts {
            all.is_added |= part.is_added;
            all.has_undated_uses |= part.has_undated_uses;
            uses = uses.saturating_add(part.usage.uses);
            sums.extend(part.usage.sums);
        }
        // A sum without any uses does not count.
        if uses > 0 {
            all.usage = Usage::new(uses, sums);
        }
        all
    }
}
