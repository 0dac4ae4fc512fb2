//! Counts the runs of a text.
//!
//! As a rule it sorts them, a slab at a time, and adds each slab to the rows so far. A slab has
//! only a few times as many runs as the text has distinct ones. So the memory depends on the
//! distinct runs, however often they repeat.
//!
//! Where few runs repeat very often, as in DNA or tunes, a hash map counts them faster. Both ways
//! give the same table, so a wrong choice costs only time.

use std::collections::HashSet;
use std::hash::Hasher;

use super::key::{INLINE_LIMBS, Key, same_limbs, start_hash, with_key};
use super::packing::Packing;
use super::slab::{Slab, Slabs};
use super::sorting::sorted_keys;
use super::table::Table;
use super::totals::Totals;
use crate::memory::{self, Purpose};
use crate::{Error, HashMap};

/// The fewest runs in a slab that is sorted. It is tiny in tests, so that small texts take many
/// slabs.
const LEAST_SLAB_RUNS: usize = if cfg!(test) { 1 << 4 } else { 1 << 15 };

/// The runs in a slab for each distinct run. Adding a slab goes through all rows so far, so with
/// smaller slabs that would show in the time.
const SLAB_RUNS_PER_ROW: usize = 3;

/// A text is *repetitive* if its runs occur this often on average.
const REPETITIVE: usize = 32;

/// A hash map of so many runs stays in the cache.
const CACHED_RUNS: usize = 1 << 12;

/// An estimate of the number of distinct runs samples one in so many of them.
const SAMPLE_ONE_IN: usize = 256;

/// How many runs an estimate goes through before it looks again whether it can stop.
const ESTIMATE_SLAB_RUNS: usize = 1 << 14;

/// An estimate first asks whether its runs would fit into memory when they take so many limbs.
const LIMBS_WORTH_A_CHECK: usize = 1 << 25;

/// Counts the runs of `k` + 1 symbols in some documents, which lie one after another in `text`.
///
/// No document may be empty, and no symbol may be above `highest`.
pub(crate) fn count_text(
    k: usize,
    highest: u32,
    text: &[u32],
    document_ends: &[usize],
) -> Result<Table, Error> {
    let packing = Packing::new(k + 1, highest);
    let slabs = Slabs::new(&packing, highest, text, document_ends);
    // Each token begins a run, and so does each place of the padding before a document.
    let runs = text.len() + k * document_ends.len();
    let rows = with_key!(packing, K => count_runs::<K>(slabs, runs, packing.limbs()))?;
    Ok(Table::new(packing, highest, rows.keys, rows.totals)?)
}

/// Distinct runs in ascending order, and their counts.
struct Rows {
    /// The limbs of their keys, one key after another.
    keys: Vec<u64>,
    totals: Totals,
}

impl Rows {
    fn new() -> Self {
        Self {
            keys: Vec::new(),
            totals: Totals::new(),
        }
    }
}

/// Chooses between hashing and sorting for a text that has so many runs in all, each of so
/// many limbs.
fn count_runs<K: Key>(slabs: Slabs, runs: usize, limbs: usize) -> Result<Rows, Error> {
    let distinct_if_repetitive = runs / REPETITIVE;
    // With this many distinct runs, one slab is the whole text.
    let distinct_for_one_slab = runs / SLAB_RUNS_PER_ROW;

    // An estimate may take a pass over the whole text. A small hash map either counts the text in
    // that time or, on most texts, is full almost at once. So try that first.
    let few = CACHED_RUNS.min(distinct_if_repetitive);
    if let Some(counts) = count_by_hashing::<K>(slabs.clone(), few) {
        return sort_counts(counts);
    }

    // The estimate is random and may be far too low, so this hash map has a limit too. It takes no
    // keys with allocations of their own, since the program would abort if one of those failed.
    let estimate = estimate_distinct_runs::<K>(slabs.clone(), distinct_for_one_slab);
    if estimate < distinct_if_repetitive
        && limbs <= INLINE_LIMBS
        && let Some(counts) = count_by_hashing::<K>(slabs.clone(), distinct_for_one_slab)
    {
        return sort_counts(counts);
    }

    count_by_sorting::<K>(slabs, estimate)
}

/// Estimates the number of distinct runs, but stops early once that is above `enough`, or more
/// than would fit into memory. With long runs, a refusal would otherwise take minutes to come.
///
/// The sample is the runs whose hashes are multiples of [`SAMPLE_ONE_IN`]. So each distinct run has
/// the same chance to be in it, however often it occurs.
fn estimate_distinct_runs<K: Key>(mut slabs: Slabs, enough: usize) -> usize {
    let hasher = crate::Hasher::new();
    let mut sample: HashSet<u64, crate::Hasher> = HashSet::default();
    let mut next_check = LIMBS_WORTH_A_CHECK;
    while sample.len() * SAMPLE_ONE_IN <= enough
        && let Some(slab) = slabs.cut(ESTIMATE_SLAB_RUNS)
    {
        slab.for_each_run(|key: &K| {
            let hash = start_hash(&hasher, key.as_ref()).finish();
            if hash.is_multiple_of(SAMPLE_ONE_IN as u64) {
                sample.insert(hash);
            }
        });

        let limbs = (sample.len() * SAMPLE_ONE_IN).saturating_mul(slab.packing().limbs());
        if limbs >= next_check {
            if !memory::has_room_for::<u64>(limbs) {
                break;
            }
            next_check = limbs.saturating_mul(2);
        }
    }
    sample.len() * SAMPLE_ONE_IN
}

/// Counts each run in a hash map. Gives up if there are more than `most_distinct` distinct runs,
/// or the map cannot grow.
fn count_by_hashing<K: Key>(mut slabs: Slabs, most_distinct: usize) -> Option<HashMap<K, u64>> {
    // The limit is checked between slabs, so small slabs keep the map from growing far past it.
    let slab_runs = most_distinct.clamp(1, CACHED_RUNS);
    let mut counts = HashMap::default();
    while let Some(slab) = slabs.cut(slab_runs) {
        if counts.len() > CACHED_RUNS {
            // A slab may go past its size by the padding of one document.
            let most_new = slab_runs + slab.packing().run_len();
            counts.try_reserve(most_new).ok()?;
        }
        slab.for_each_run(|key: &K| {
            // `entry` would clone every key, although nearly all of them are there already.
            if let Some(count) = counts.get_mut(key) {
                *count += 1;
            } else {
                counts.insert(key.clone(), 1);
            }
        });
        if counts.len() > most_distinct {
            return None;
        }
    }
    Some(counts)
}

/// Puts what a hash map has counted into the order of a table.
fn sort_counts<K: Key>(counts: HashMap<K, u64>) -> Result<Rows, Error> {
    let mut sorted = memory::collect(counts.into_iter(), Purpose::Sorting)?;
    sorted.sort_unstable();

    let mut rows = Rows::new();
    for (key, count) in sorted {
        memory::reserve(&mut rows.keys, key.as_ref().len(), Purpose::Runs)?;
        rows.keys.extend_from_slice(key.as_ref());
        rows.totals.push(count)?;
    }
    Ok(rows)
}

/// Counts slab by slab. `estimate` is about how many distinct runs the text has.
fn count_by_sorting<K: Key>(mut slabs: Slabs, estimate: usize) -> Result<Rows, Error> {
    let mut rows = Rows::new();
    loop {
        // If the estimate turns out to be too low, the slabs grow with the rows.
        let distinct = estimate.max(rows.totals.rows());
        let slab_runs = LEAST_SLAB_RUNS.max(SLAB_RUNS_PER_ROW * distinct);
        let Some(slab) = slabs.cut(slab_runs) else {
            return Ok(rows);
        };
        rows = add_slab::<K>(&rows, &slab)?;
    }
}

/// Merges the sorted runs of a slab with the old rows, and counts equal runs as one row.
///
/// To save memory, the merged keys are written into the buffer that holds the slab's keys:
///
/// ```text
/// at first   | room for as many keys as there are old rows | the slab's keys      |
/// later      | merged keys      | free                             | still unread |
/// ```
///
/// Each merged key uses up an old row or a key of the slab, so none overwrites an unread key.
fn add_slab<K: Key>(old: &Rows, slab: &Slab) -> Result<Rows, Error> {
    let mut keys = sorted_keys::<K>(slab, old.keys.len())?;

    // The least key that is left is copied here, since it may lie in the buffer that is written.
    let mut least = K::blank(slab.packing().limbs());
    let least = least.as_mut();
    let limbs = least.len();

    let mut totals = Totals::with_capacity(keys.len() / limbs)?;
    let mut old_offset = 0;
    let mut slab_offset = old.keys.len();
    loop {
        let slab_key = key_at(&keys, slab_offset, limbs);
        let old_key = key_at(&old.keys, old_offset, limbs);
        match (slab_key, old_key) {
            (Some(slab_key), Some(old_key)) => least.copy_from_slice(slab_key.min(old_key)),
            (Some(only), None) | (None, Some(only)) => least.copy_from_slice(only),
            (None, None) => break,
        }

        // The old rows have that run at most once, and the slab has it once for each occurrence.
        let mut count = 0;
        if old_key.is_some_and(|key| same_limbs(least, key)) {
            let old_row = (old_offset / limbs) as u32;
            count = old.totals.count(old_row);
            old_offset += limbs;
        }
        while key_at(&keys, slab_offset, limbs).is_some_and(|key| same_limbs(least, key)) {
            count += 1;
            slab_offset += limbs;
        }

        let merged_offset = totals.rows() * limbs;
        keys[merged_offset..][..limbs].copy_from_slice(least);
        totals.push(count)?;
    }

    keys.truncate(totals.rows() * limbs);
    keys.shrink_to_fit();
    Ok(Rows { keys, totals })
}

/// The key that begins at this limb of `keys`, or `None` at their end.
#[inline(always)]
fn key_at(keys: &[u64], offset: usize, limbs: usize) -> Option<&[u64]> {
    keys.get(offset..offset + limbs)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use fastrand::Rng;

    use super::*;
    use crate::vocabulary::PADDING;

    fn count_plainly(k: usize, documents: &[Vec<u32>]) -> Vec<(Vec<u32>, u64)> {
        let padding = vec![PADDING; k];
        let mut counts = BTreeMap::new();
        for document in documents {
            let padded = [&padding[..], document, &padding].concat();
            for run in padded.windows(k + 1) {
                *counts.entry(run.to_vec()).or_insert(0) += 1;
            }
        }
        counts.into_iter().collect()
    }

    fn unpack(packing: &Packing, highest: u32, rows: Rows) -> Vec<(Vec<u32>, u64)> {
        let table = Table::new(packing.clone(), highest, rows.keys, rows.totals).unwrap();
        table.check();
        (0..table.len())
            .map(|row| (table.symbols(row).collect(), table.count(row)))
            .collect()
    }

    /// Which way a text takes depends on a random estimate, so here each text is sent both ways.
    #[test]
    fn hashing_and_sorting_each_agree_with_plain_counting() {
        for seed in 0..200 {
            let mut rng = Rng::with_seed(seed);
            let k = [1, 2, 7, 15, 25, 70][rng.usize(..6)];
            let highest = [1, 3, 300][rng.usize(..3)];
            let mut documents: Vec<Vec<u32>> = Vec::new();
            let mut document_ends = Vec::new();
            let mut end = 0;
            for _ in 0..rng.usize(1..6) {
                let len = rng.usize(1..120);
                documents.push((0..len).map(|_| rng.u32(1..=highest)).collect());
                end += len;
                document_ends.push(end);
            }
            let text = documents.concat();
            let expected = count_plainly(k, &documents);

            let packing = Packing::new(k + 1, highest);
            let slabs = Slabs::new(&packing, highest, &text, &document_ends);
            with_key!(packing, K => {
                let counts = count_by_hashing::<K>(slabs.clone(), expected.len()).unwrap();
                assert_eq!(unpack(&packing, highest, sort_counts(counts).unwrap()), expected);
                assert_eq!(count_by_hashing::<K>(slabs.clone(), expected.len() - 1), None);

                for estimate in [0, expected.len()] {
                    let rows = count_by_sorting::<K>(slabs.clone(), estimate).unwrap();
                    assert_eq!(unpack(&packing, highest, rows), expected);
                }
            });
        }
    }
}
