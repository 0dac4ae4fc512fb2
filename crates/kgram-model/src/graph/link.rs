//! Finds the context that each run leads to.

use crate::counts::{BATCH, RowIndex, Table, copy_key};
use crate::vocabulary::PADDING;

/// Fills in the first rung's targets for the rows from `first` on.
///
/// A batch of rows goes through each stage together, so that their cache misses overlap.
pub(crate) fn link(table: &Table, contexts: &RowIndex, first: u32, targets: &mut [u32]) {
    let (words, dead_end) = (table.layout.words(), table.len());
    let (mut keys, mut hashes, mut unsure) = (vec![0; BATCH * words], [0; BATCH], Vec::new());
    for (targets, first) in targets.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
        let rows = first..first + targets.len() as u32;
        for ((row, hash), key) in rows.clone().zip(&mut hashes).zip(keys.chunks_mut(words)) {
            copy_key(key, table.key(row));
            table.layout.roll(key, PADDING);
            *hash = contexts.hash(key);
            contexts.prefetch(*hash);
        }
        for (at, row) in rows.enumerate() {
            if table.last_symbol(row) == PADDING {
                targets[at] = dead_end + 1;
                continue;
            }
            let mut candidates = contexts.candidates(hashes[at]);
            targets[at] = candidates.next().unwrap_or(dead_end);
            // In a text every run has a next one, so a lone candidate needs no look at its key.
            if targets[at] != dead_end && (!table.is_from_text || candidates.next().is_some()) {
                table.prefetch(targets[at]);
                unsure.push(at);
            }
        }
        for at in unsure.drain(..) {
            let key = &keys[at * words..][..words];
            if !contexts.matches(table.key(targets[at]), key) {
                targets[at] = contexts.find_hashed(table, key, hashes[at]).unwrap_or(dead_end);
            }
        }
    }
}
