//! Estimates a model within a budget of memory, with two sorts that may go through files.
//!
//! A *run* is a predicted word with all of its context. Sorted by their contexts read backwards, the
//! runs are the leaves of a tree, in which a context's parent is the context without its first word.
//! That is just the context that it backs off to. So:
//!
//! 1. [`input`] spools the text, as numbers, until all words are known.
//! 2. [`counting`] sorts the runs, and goes up the tree. A context's followers are those of its
//!    children, and a follower's adjusted count is the number of children that have it.
//! 3. [`smoothing`] goes down the tree, where each context needs only its parent's probabilities. It
//!    sorts the results by their words read forwards, which brings each n-gram to its back-off weight.
//! 4. [`to_probing`] fills hash tables from that list, if the fast form is wanted.
//!
//! Besides the sorter, memory holds a few numbers for each word at each depth of the tree.

mod counting;
mod input;
mod smoothing;
mod to_probing;

pub(crate) use counting::{Counted, count};
pub(crate) use input::Input;
pub(crate) use smoothing::{Sequence, smooth};
pub(crate) use to_probing::{memory_for_tables, to_probing};
