//! A hash table from phrases of one length to the rows that begin with them.
//!
//! It holds no keys, since the table has them. A slot is one `u32`. Its low bits, as many as the
//! number of rows takes, hold a row plus 1, so that 0 is an empty slot. The bits to spare hold a
//! *tag*, which is the same bits of the phrase's hash:
//!
//! ```text
//! | tag | row + 1 |      with a million rows, 12 bits and 20
//! ```
//!
//! A phrase lies in the first slot that was empty, going on from its *home* slot, which the high
//! bits of its hash name. A search goes the same way until it meets an empty slot. A row whose tag
//! fits is a *candidate*, and only a candidate's key is fetched and compared. So a search for a
//! phrase that is there usually takes two cache misses, and one for any other phrase takes one.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::key::{Key, same_limbs, start_hash, with_key};
use super::packing::PackedPhrase;
use super::table::Table;
use crate::machine::{Bits, Staged, Threads, heap_bytes, prefetch};
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::PADDING;

const EMPTY: u32 = 0;

/// With more slots, fewer searches have to go on past their home slot.
const SLOTS_PER_RUN: usize = 3;
const SLOTS_PER_CONTEXT: usize = 2;

/// How many rows a thread takes at a time while the index is filled.
const ROWS_PER_TASK: u32 = 1 << 14;

/// An index of a table's runs, or of its contexts. Each method has to be given that same table.
#[derive(Debug)]
pub(crate) struct RowIndex {
    /// At least one is empty, so every search ends. They are atomic only so that several threads
    /// can fill them, and never change after that.
    slots: Vec<AtomicU32>,
    /// The bits of a slot that hold the row. The others hold the tag.
    row_mask: u32,
    /// The length of the phrases that it finds: k + 1 for runs, and k for contexts.
    phrase_len: usize,
    /// The bits of a key's last limb that belong to such a phrase. The others are neither hashed
    /// nor compared.
    last_limb_mask: u64,
    hasher: crate::Hasher,
}

impl RowIndex {
    /// An index that finds a row by its whole run.
    pub(super) fn of_runs(threads: Threads, table: &Table) -> Result<Self, Shortage> {
        let index = Self {
            slots: empty_slots(threads, SLOTS_PER_RUN * table.len() as usize)?,
            row_mask: row_mask(table),
            phrase_len: table.k() + 1,
            last_limb_mask: u64::MAX,
            hasher: crate::Hasher::new(),
        };
        index.fill(threads, table, |_| true);
        Ok(index)
    }

    /// An index that finds the first row of a context. `first_rows` has to be the set of those
    /// rows.
    pub(crate) fn of_contexts(
        threads: Threads,
        table: &Table,
        first_rows: &Bits,
    ) -> Result<Self, Shortage> {
        let index = Self {
            slots: empty_slots(threads, SLOTS_PER_CONTEXT * first_rows.len())?,
            row_mask: row_mask(table),
            phrase_len: table.k(),
            last_limb_mask: !table.packing().symbol_mask(),
            hasher: crate::Hasher::new(),
        };
        index.fill(threads, table, |row| first_rows.contains(row));
        Ok(index)
    }

    /// Inserts the rows for which `is_indexed` holds.
    ///
    /// Which slot a row gets depends on how the threads race. But no two of the rows have the same
    /// phrase, so every search has the same answer either way.
    fn fill(&self, threads: Threads, table: &Table, is_indexed: impl Fn(u32) -> bool + Sync) {
        let task_starts = (0..table.len()).step_by(ROWS_PER_TASK as usize);
        threads.for_each(task_starts, |start| {
            let end = table.len().min(start + ROWS_PER_TASK);
            let hashed_rows = (start..end)
                .filter(|&row| is_indexed(row))
                .map(|row| (row, self.hash_and_prefetch(table.key(row))))
                .ahead();
            for (row, hash) in hashed_rows {
                self.insert(row, hash);
            }
        });
    }

    #[inline]
    fn insert(&self, row: u32, hash: u64) {
        let tag = hash as u32 & !self.row_mask;
        let filled = tag | (row + 1);
        let mut position = self.home(hash);
        loop {
            // Another thread may want the same slot, so testing and filling it are one step.
            let claim = self.slots[position].compare_exchange(EMPTY, filled, Relaxed, Relaxed);
            if claim.is_ok() {
                return;
            }
            position = self.next_position(position);
        }
    }

    /// Whether the index can answer for this phrase: it has the right length, and no unknown token.
    #[inline]
    pub(crate) fn covers<K>(&self, phrase: &PackedPhrase<K>) -> bool {
        phrase.len == self.phrase_len && phrase.is_known
    }

    /// Returns the first row that begins with a phrase, given the key of one that it
    /// [covers](Self::covers).
    #[inline(always)]
    pub(crate) fn find(&self, table: &Table, key: &[u64]) -> Option<u32> {
        let hash = self.hash_and_prefetch(key);
        let mut position = self.home(hash);
        loop {
            let candidate = self.next_candidate(hash, &mut position)?;
            if self.row_has_phrase(table, candidate, key) {
                return Some(candidate);
            }
            position = self.next_position(position);
        }
    }

    /// As [`Self::find`] for each phrase, but their cache misses overlap. Each phrase comes back
    /// with its row, or with `None` if it has none or is not [covered](Self::covers).
    ///
    /// `prefetch_for_row` is told early which row a phrase is likely to have, so that the caller
    /// can prefetch what it will read about that row.
    #[inline]
    pub(crate) fn find_each<K: Key>(
        &self,
        table: &Table,
        phrases: impl Iterator<Item = PackedPhrase<K>>,
        prefetch_for_row: impl Fn(u32),
    ) -> impl Iterator<Item = (PackedPhrase<K>, Option<u32>)> {
        // The first stage prefetches the home slot.
        let hashed = phrases.map(|phrase| (self.hash_and_prefetch(phrase.key.as_ref()), phrase));

        // The second reads the slots, and prefetches the key of the first candidate.
        let with_candidates = hashed.ahead().map(move |(hash, phrase)| {
            let mut position = self.home(hash);
            let candidate = self.next_candidate(hash, &mut position);
            // To prefetch row 0 in vain costs less than a branch.
            let likely_row = candidate.unwrap_or(0);
            table.prefetch_key(likely_row, phrase.key.as_ref().len());
            prefetch_for_row(likely_row);
            (candidate, phrase)
        });

        // The third compares the keys.
        with_candidates.ahead().map(|(candidate, phrase)| {
            let row = self.finish_search(table, &phrase, candidate);
            (phrase, row)
        })
    }

    /// Returns the row of a phrase, given its first candidate.
    #[inline(always)]
    fn finish_search<K: Key>(
        &self,
        table: &Table,
        phrase: &PackedPhrase<K>,
        first_candidate: Option<u32>,
    ) -> Option<u32> {
        let candidate = first_candidate?;
        if !self.covers(phrase) {
            return None;
        }
        let key = phrase.key.as_ref();
        if self.row_has_phrase(table, candidate, key) {
            return Some(candidate);
        }
        // The tag fitted by chance. That is rare enough to search again from the start.
        self.find(table, key)
    }

    /// Finds where each row leads: to the context that its last k symbols make. This has to be an
    /// index of contexts.
    ///
    /// Returns, for each row, what `target` makes of the row and of that context's first row. The
    /// latter is `None` if no row has that context.
    pub(crate) fn link(
        &self,
        threads: Threads,
        table: &Table,
        target: impl Fn(u32, Option<u32>) -> u32 + Sync,
    ) -> Result<Vec<u32>, Shortage> {
        let mut targets = memory::zeroed(table.len() as usize, Purpose::Index)?;
        threads.for_each_part(&mut targets, |first_row, part| {
            let rows = first_row as u32..(first_row + part.len()) as u32;
            with_key!(table.packing(), K => self.link_rows::<K>(table, rows, &target, part));
        });
        Ok(targets)
    }

    /// Does the work of [`Self::link`] for some rows. `targets` has one entry for each of them.
    #[inline]
    fn link_rows<K: Key>(
        &self,
        table: &Table,
        rows: Range<u32>,
        target: &impl Fn(u32, Option<u32>) -> u32,
        targets: &mut [u32],
    ) {
        let first_row = rows.start;
        let contexts = rows.map(|row| context_after::<K>(table, row));
        let found = self.find_each(table, contexts, |_| {});
        for (index, (_, context_row)) in found.enumerate() {
            targets[index] = target(first_row + index as u32, context_row);
        }
    }

    pub(crate) fn memory_usage(&self) -> usize {
        heap_bytes(&self.slots)
    }

    /// Hashes the phrase that a key begins with, and prefetches its home slot.
    #[inline(always)]
    fn hash_and_prefetch(&self, key: &[u64]) -> u64 {
        let last = key.len() - 1;
        let mut state = start_hash(&self.hasher, &key[..last]);
        state.write_u64(key[last] & self.last_limb_mask);
        let hash = state.finish();
        prefetch(&self.slots, self.home(hash));
        hash
    }

    /// The position of the slot at which the search for a hash begins.
    #[inline]
    fn home(&self, hash: u64) -> usize {
        // This scales the hash from 0..2^64 down to the number of slots, which is quicker than a
        // remainder. It goes by the high bits, so it is independent of the tag.
        let scaled = u128::from(hash) * self.slots.len() as u128;
        (scaled >> 64) as usize
    }

    /// The position after this one. After the last comes the first.
    #[inline]
    fn next_position(&self, position: usize) -> usize {
        let next = position + 1;
        if next == self.slots.len() { 0 } else { next }
    }

    /// Returns the next row, from `position` on, whose tag fits the hash, and moves `position` to
    /// its slot. Returns `None` at an empty slot.
    #[inline(always)]
    fn next_candidate(&self, hash: u64, position: &mut usize) -> Option<u32> {
        loop {
            let slot = self.slots[*position].load(Relaxed);
            if slot == EMPTY {
                return None;
            }
            // The tag is the bits above the row's, so it fits if only the row's bits differ.
            let differing_bits = slot ^ hash as u32;
            if differing_bits <= self.row_mask {
                return Some((slot & self.row_mask) - 1);
            }
            *position = self.next_position(*position);
        }
    }

    /// Whether a row begins with the same phrase as `key`.
    #[inline(always)]
    fn row_has_phrase(&self, table: &Table, row: u32, key: &[u64]) -> bool {
        let row_key = table.key_of_size(row, key.len());
        let last = key.len() - 1;
        let last_limb_agrees = (row_key[last] ^ key[last]) & self.last_limb_mask == 0;
        let other_limbs_agree = same_limbs(&row_key[..last], key);
        // `&&` would add a branch.
        last_limb_agrees & other_limbs_agree
    }
}

/// So many empty slots and one more, which even an index of no rows needs to end a search.
fn empty_slots(threads: Threads, len: usize) -> Result<Vec<AtomicU32>, Shortage> {
    threads.collect(len + 1, Purpose::Index, |_| AtomicU32::new(EMPTY))
}

/// The fewest low bits that can hold any row of the table plus 1.
fn row_mask(table: &Table) -> u32 {
    u32::MAX >> table.len().max(1).leading_zeros()
}

/// The last k symbols of a row, which are the context of whatever comes after its run.
#[inline]
fn context_after<K: Key>(table: &Table, row: u32) -> PackedPhrase<K> {
    let mut key = K::blank(table.packing().limbs());
    let limbs = key.as_mut();
    limbs.copy_from_slice(table.key_of_size(row, limbs.len()));
    table.packing().roll(limbs, PADDING);
    PackedPhrase {
        key,
        len: table.k(),
        is_known: true,
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::counts::{WideKey, count_text};

    /// Only a table of billions of rows leaves no bits for a tag. Then every row that a search
    /// meets is a candidate, and only the keys tell them apart.
    #[test]
    fn an_index_without_tags_agrees_with_binary_search() {
        let mut rng = Rng::with_seed(1);
        for k in [1, 3, 11, 12, 60] {
            // Symbols of 5 bits, of which only a few occur, so that many runs begin alike.
            let text: Vec<u32> = (0..600).map(|_| rng.u32(29..=31)).collect();
            let table = count_text(k, 31, &text[..400], &[400]).unwrap();
            let index = RowIndex {
                slots: empty_slots(Threads::Caller, table.len() as usize).unwrap(),
                row_mask: u32::MAX,
                phrase_len: k + 1,
                last_limb_mask: u64::MAX,
                hasher: crate::Hasher::with_seeds(1, 2, 3, 4),
            };
            index.fill(Threads::Caller, &table, |_| true);

            let mut phrases: Vec<PackedPhrase<WideKey>> = Vec::new();
            let mut expected = Vec::new();
            for run in text.windows(k + 1) {
                let phrase: PackedPhrase<WideKey> = table.packing().pack(run.iter().copied());
                let row = table.find(run.iter().copied()).map(|rows| rows.start);
                assert_eq!(index.find(&table, &phrase.key), row);
                phrases.push(phrase);
                expected.push(row);
            }
            let found = index.find_each(&table, phrases.into_iter(), |_| {});
            let found: Vec<_> = found.map(|(_, row)| row).collect();
            assert_eq!(found, expected);
        }
    }
}
