//! Lends this crate's threads to `nextup-io`, so that there is one pool, and one rule for when it may
//! be used. It is no part of the public interface.

use crate::machine::Threads;

/// Does each of a few large tasks, in any order. Together they are so many `items`, each of which is a
/// few nanoseconds of work.
pub fn for_each<T: Send>(items: usize, tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    Threads::all(items).for_each(tasks, work);
}
