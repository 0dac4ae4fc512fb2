//! Counts the runs of a text, as a rule by sorting a slab at a time.
//!
//! A slab's runs are sorted and added to the rows so far. It has only a few times as many runs as
//! the text has distinct ones, so memory follows those, however often they repeat.

use super::key::{Key, same_key, with_key};
use super::packing::Packing;
use super::slab::Slabs;
use super::table::Table;
use super::totals::Totals;
use crate::{Error, HashMap};

/// The fewest runs in a slab.
const LEAST_RUNS: usize = if cfg!(test) { 1 << 4 } else { 1 << 15 };
/// The runs in a slab for each distinct run. With fewer, adding slabs up would show in the time.
const RUNS_PER_ROW: usize = 3;
/// Where runs repeat this often, as in DNA or tunes, a hash map counts them faster.
const REPETITIVE: usize = 32;
/// So many distinct runs stay in the cache.
const FEW: usize = 1 << 12;

/// Counts the runs of the documents in `text`, which end at `ends` and are not empty.
pub(crate) fn count_text(
    k: usize,
    highest: u32,
    text: &[u32],
    ends: &[usize],
) -> Result<Table, Error> {
    let packing = Packing::new(k + 1, highest);
    let (slabs, runs) = (
        Slabs::new(&packing, highest, text, ends),
        text.len() + k * ends.len(),
    );
    let (keys, totals) = with_key!(packing, K => count::<K>(slabs, runs, packing.limbs()))?;
    Ok(Table::new(packing, highest, keys, totals))
}

type Rows = (Vec<u64>, Totals);

fn count<K: Key>(slabs: Slabs, runs: usize, limbs: usize) -> Result<Rows, Error> {
    // For so few, trying is cheaper than estimating.
    if let Some(counts) = count_by_hash::<K>(slabs.clone(), FEW.min(runs / REPETITIVE)) {
        return sorted_rows(counts);
    }
    let expected = slabs.clone().distinct_runs::<K>(runs / RUNS_PER_ROW);
    let most = if expected < runs / REPETITIVE {
        runs / RUNS_PER_ROW
    } else {
        0
    };
    match count_by_hash::<K>(slabs.clone(), most) {
        Some(counts) => sorted_rows(counts),
        None => count_by_sorting(K::blank(limbs), slabs, expected),
    }
}

/// Gives up past `most` distinct runs.
fn count_by_hash<K: Key>(mut slabs: Slabs, most: usize) -> Option<HashMap<K, u64>> {
    let mut counts = HashMap::default();
    while let Some(slab) = slabs.next(most.clamp(1, FEW)) {
        slab.for_each_run(|key: &K| match counts.get_mut(key) {
            Some(count) => *count += 1,
            None => _ = counts.insert(key.clone(), 1),
        });
        if counts.len() > most {
            return None;
        }
    }
    Some(counts)
}

fn sorted_rows(counts: HashMap<impl Key, u64>) -> Result<Rows, Error> {
    let (mut rows, mut totals) = (Vec::from_iter(counts), Totals::with_capacity(0));
    rows.sort_unstable();
    rows.iter().try_for_each(|&(_, count)| totals.push(count))?;
    Ok((
        rows.iter()
            .flat_map(|(key, _)| key.as_ref())
            .copied()
            .collect(),
        totals,
    ))
}

fn count_by_sorting<K: Key>(blank: K, mut slabs: Slabs, expected: usize) -> Result<Rows, Error> {
    let (mut keys, mut totals) = (Vec::new(), Totals::with_capacity(0));
    while let Some(slab) = slabs.next(LEAST_RUNS.max(RUNS_PER_ROW * expected.max(totals.rows()))) {
        let sorted = slab.sorted_keys::<K>(keys.len());
        (keys, totals) = add_slab(blank.clone(), &keys, &totals, sorted)?;
    }
    Ok((keys, totals))
}

/// Merges the old rows with the sorted runs in `keys`, in place: those follow room for the old.
fn add_slab(
    mut key: impl Key,
    old_keys: &[u64],
    old_totals: &Totals,
    mut keys: Vec<u64>,
) -> Result<Rows, Error> {
    let key = key.as_mut();
    let limbs = key.len();
    let (mut totals, mut new_at, mut old_at) =
        (Totals::with_capacity(keys.len() / limbs), old_keys.len(), 0);
    loop {
        let (new, old) = (
            keys.get(new_at..new_at + limbs),
            old_keys.get(old_at..old_at + limbs),
        );
        key.copy_from_slice(match (new, old) {
            (Some(new), Some(old)) => new.min(old),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => break,
        });
        let mut count = 0;
        if old.is_some_and(|old| same_key(key, old)) {
            (count, old_at) = (old_totals.count((old_at / limbs) as u32), old_at + limbs);
        }
        while keys
            .get(new_at..new_at + limbs)
            .is_some_and(|new| same_key(key, new))
        {
            (count, new_at) = (count + 1, new_at + limbs);
        }
        keys[totals.rows() * limbs..][..limbs].copy_from_slice(key);
        totals.push(count)?;
    }
    keys.truncate(totals.rows() * limbs);
    keys.shrink_to_fit();
    Ok((keys, totals))
}
