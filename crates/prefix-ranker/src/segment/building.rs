//! Makes a segment: of entries in any order by sorting, or of other segments by merging.

use std::cmp::Reverse;

use super::column::Strings;
use super::entries::{Entries, Labels, Record};
use super::frozen::Segment;
use super::key_rules::KeyRules;
use super::rows::Rows;
use super::sorting::{Sorted, sorted};
use super::trie::NONE;

/// Records, in the order in which they came.
#[derive(Default)]
pub(crate) struct Draft {
    folded: Strings,
    entries: Entries,
}

impl Draft {
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.folded.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, record: Record) {
        self.entries.push(self.len(), record);
        self.folded.push(record.name.folded);
    }

    #[inline]
    pub(crate) fn record(&self, index: u32) -> Record<'_> {
        self.entries.record(index, self.folded.get(index))
    }

    /// Sorts the records, and joins those of one name. `slot` is given the index of the last of each
    /// name in turn, and returns its slot.
    pub(crate) fn sorted(self, mut slot: impl FnMut(u32) -> u32) -> Self {
        const BATCH: usize = 64;
        let order = sorted(&self.folded, |equal| {
            let name = |row: &Sorted| self.record(row.index).name;
            equal.sort_unstable_by_key(|row| (name(row), row.index));
            (1..equal.len())
                .for_each(|at| equal[at].is_repeat = name(&equal[at - 1]) == name(&equal[at]));
        });
        let (mut result, mut batches, mut fetched) = (Self::default(), order.chunks(BATCH), 0);
        for repeats in order.chunk_by(|_, next| next.is_repeat) {
            while fetched < repeats.len()
                && let Some(batch) = batches.next()
            {
                self.folded.fetch(batch.iter().map(|row| row.index));
                std::hint::black_box(
                    batch
                        .iter()
                        .fold(0, |any, row| any | self.entries.weight(row.index)),
                );
                fetched += batch.len();
            }
            fetched -= repeats.len();
            let (mut record, mut labels) = (self.record(repeats[0].index), Vec::new());
            for repeat in repeats[1..].iter().map(|repeat| self.record(repeat.index)) {
                record.weight = record.weight.saturating_add(repeat.weight);
                labels.extend(repeat.labels.0);
            }
            if !labels.is_empty() {
                labels = record.labels.united(Labels(&labels));
                record.labels = Labels(&labels);
            }
            result.push(Record {
                slot: slot(repeats[repeats.len() - 1].index),
                ..record
            });
        }
        result
    }

    /// The records are sorted. `check` is given the size of each one's extra keys.
    pub(crate) fn freeze<E>(
        self,
        key_rules: &KeyRules,
        mut check: impl FnMut(&Strings) -> Result<(), E>,
    ) -> Result<Segment, E> {
        let (mut keys, mut owners) = (Strings::default(), Vec::new());
        for entry in (0..self.len()).take_while(|_| key_rules.by_words || self.entries.has_labels())
        {
            let mut extra = Strings::default();
            key_rules.extra_keys(&self.record(entry), &mut extra);
            check(&extra)?;
            (0..extra.len()).for_each(|at| keys.push(extra.get(at)));
            owners.resize(keys.len() as usize, entry);
        }
        let extra = sorted(&keys, |equal| equal.sort_unstable_by_key(|row| row.index));
        let entries = 0..self.len();
        Ok(self.finish(
            extra
                .iter()
                .map(|row| (keys.get(row.index), owners[row.index as usize])),
            entries,
        ))
    }

    /// The sort by seniority is quick if `entries` come in a few runs that are sorted already.
    fn finish<'a>(
        self,
        extra: impl ExactSizeIterator<Item = (&'a [u8], u32)>,
        entries: impl Iterator<Item = u32>,
    ) -> Segment {
        let entries = entries.take_while(|_| self.entries.has_weights());
        let mut order =
            Vec::from_iter(entries.map(|entry| (Reverse(self.entries.weight(entry)), entry)));
        order.sort();
        Segment::new(
            self.entries,
            Rows::new(self.folded, extra),
            order.into_iter().map(|(_, entry)| entry),
        )
    }
}

/// Merges the entries of some segments to which `slot` gives a slot. It is asked about each in the
/// order of the result, by the index of its segment and its number there.
pub(crate) fn merge(
    segments: &[&Segment],
    mut slot: impl FnMut(usize, u32) -> Option<u32>,
) -> Segment {
    let (mut draft, mut numbers) = (
        Draft::default(),
        Vec::from_iter(segments.iter().map(|from| vec![NONE; from.len() as usize])),
    );
    let mut extra = Vec::new();
    for_each_row(segments, |from, row| {
        let Some(entry) = segments[from].owner(row) else {
            return extra.push((from, row));
        };
        if let Some(slot) = slot(from, entry) {
            numbers[from][entry as usize] = draft.len();
            draft.push(Record {
                slot,
                ..segments[from].record(entry)
            });
        }
    });
    let renumbered = |(from, row): (usize, u32)| {
        let rows = segments[from].rows();
        Some((rows.key(row), numbers[from][rows.entry(row) as usize])).filter(|row| row.1 != NONE)
    };
    let extra = Vec::from_iter(extra.into_iter().filter_map(renumbered));
    let by_seniority = segments
        .iter()
        .zip(&numbers)
        .flat_map(|(segment, numbers)| {
            // A file that lies may give two entries one seniority. Those that are left over come last.
            let mut order = vec![NONE; numbers.len()];
            let mut left_over = Vec::new();
            for (entry, &number) in (0..).zip(numbers) {
                match order.get_mut(segment.seniority(entry) as usize) {
                    Some(place @ &mut NONE) => *place = number,
                    _ => left_over.push(number),
                }
            }
            order
                .into_iter()
                .chain(left_over)
                .filter(|&number| number != NONE)
        });
    draft.finish(extra.into_iter(), by_seniority)
}

/// Visits the rows of all segments in order. The first are the largest, so it merges from the last.
fn for_each_row(segments: &[&Segment], mut visit: impl FnMut(usize, u32)) {
    let order = |from: usize, row| {
        let owner = segments[from].owner(row);
        (
            owner.is_none(),
            owner.map(|entry| segments[from].name(entry)),
        )
    };
    let mut merged: Vec<(u32, u32)> = Vec::new();
    for (from, segment) in segments.iter().enumerate().rev() {
        let (later, rows, mut next) = (std::mem::take(&mut merged), segment.rows(), 0);
        let mut take = |source: usize, row| {
            if from == 0 {
                visit(source, row)
            } else {
                merged.push((source as u32, row))
            }
        };
        for (other, theirs) in later.into_iter().map(|(other, row)| (other as usize, row)) {
            let key = segments[other].rows().key(theirs);
            while next < rows.len()
                && rows
                    .key(next)
                    .iter()
                    .cmp(key)
                    .then_with(|| order(from, next).cmp(&order(other, theirs)))
                    .is_lt()
            {
                take(from, next);
                next += 1;
            }
            take(other, theirs);
        }
        (next..rows.len()).for_each(|row| take(from, row));
    }
}
