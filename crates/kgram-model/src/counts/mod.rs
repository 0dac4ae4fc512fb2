//! The counts of runs: a sorted [`Table`], the ways to make one, and the indexes into it.
//!
//! A *run* is k + 1 symbols in a row, and its *context* is the first k of them. A *phrase* is any
//! number of symbols up to k + 1. A *place* is a position within a run, from 0 to k.
//!
//! | To | See |
//! | --- | --- |
//! | Hold runs and their counts | [`table`], which is made of [`key`]s, a [`packing`] and [`totals`] |
//! | Count a text | [`counting`], which takes it a [`slab`] at a time, and [`sorting`] |
//! | Make a table of runs that were counted before | [`merging`], [`stored`] and their [`builder`] |
//! | Find a phrase | [`phrases`] by binary search, and [`index`] by hashing |
//! | Answer a model's queries | [`lookup`], [`followers`], [`frequent`] and [`mod@overlap`] |

mod builder;
mod counting;
mod followers;
mod frequent;
mod index;
mod key;
mod lookup;
mod merging;
mod overlap;
mod packing;
mod phrases;
mod slab;
mod sorting;
pub(crate) mod stored;
mod table;
mod totals;

pub(crate) use counting::count_text;
pub(crate) use frequent::most_frequent_phrases;
pub(crate) use index::RowIndex;
pub(crate) use key::{WideKey, with_key};
pub(crate) use lookup::{Counts, WORK_OF_A_COUNT};
pub(crate) use merging::{Renumbered, merge, sum_runs};
pub(crate) use overlap::overlap;
pub(crate) use phrases::PhraseRows;
pub(crate) use table::Table;
