//! Counts the runs of a text, a slab at a time.
//!
//! A slab's runs are sorted and added to the rows so far. It has only a few times as many runs as
//! the text has distinct ones, so memory follows those, however often they repeat.

use super::packing::{Key, Packing, same_key, with_key};
use super::slab::Slabs;
use super::table::Table;
use super::totals::Totals;
use crate::Error;

/// The fewest runs in a slab.
const LEAST_RUNS: usize = if cfg!(test) { 1 << 4 } else { 1 << 15 };
/// The runs in a slab for each distinct run. With fewer, adding slabs up would show in the time.
const RUNS_PER_ROW: usize = 3;

/// Counts the runs of the documents in `text`, which end at `ends` and are not empty.
pub(crate) fn count_text(
    k: usize,
    highest: u32,
    text: &[u32],
    ends: &[usize],
) -> Result<Table, Error> {
    let packing = Packing::new(k + 1, highest);
    let (mut keys, mut totals) = (Vec::new(), Totals::with_capacity(0));
    with_key!(packing, K => {
        let mut slabs = Slabs::new(&packing, highest, text, ends);
        let expected = slabs.clone().distinct_runs::<K>((text.len() + k * ends.len()) / RUNS_PER_ROW);
        while let Some(slab) = slabs.next(LEAST_RUNS.max(RUNS_PER_ROW * expected.max(totals.rows()))) {
            let sorted = slab.sorted_keys::<K>(keys.len());
            (keys, totals) = add_slab(K::blank(packing.limbs()), &keys, &totals, sorted)?;
        }
    });
    Ok(Table::new(packing, highest, keys, totals))
}

/// Merges the old rows with the sorted runs in `keys`, in place: those follow room for the old.
fn add_slab(
    mut key: impl Key,
    old_keys: &[u64],
    old_totals: &Totals,
    mut keys: Vec<u64>,
) -> Result<(Vec<u64>, Totals), Error> {
    let key = key.as_mut();
    let limbs = key.len();
    let mut old = old_keys.chunks_exact(limbs).zip(0..).peekable();
    let (mut totals, mut at) = (Totals::with_capacity(keys.len() / limbs), old_keys.len());
    let mut write = |keys: &mut [u64], key: &[u64], count| {
        keys[totals.rows() * limbs..][..limbs].copy_from_slice(&key[..limbs]);
        totals.push(count)
    };
    while at < keys.len() {
        key.copy_from_slice(&keys[at..][..limbs]);
        let repeats = keys[at..].chunks_exact(limbs).take_while(|next| same_key(key, next)).count();
        at += repeats * limbs;
        while let Some((before, row)) = old.next_if(|(old, _)| old[..limbs] < *key) {
            write(&mut keys, before, old_totals.count(row))?;
        }
        let same = old.next_if(|(old, _)| same_key(key, old));
        write(&mut keys, key, repeats as u64 + same.map_or(0, |(_, row)| old_totals.count(row)))?;
    }
    old.try_for_each(|(after, row)| write(&mut keys, after, old_totals.count(row)))?;
    keys.truncate(totals.rows() * limbs);
    keys.shrink_to_fit();
    Ok((keys, totals))
}
