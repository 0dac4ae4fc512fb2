//! The counts of runs: a sorted [`Table`], the ways to make one, and the indexes into it.

mod builder;
mod counting;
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
pub(crate) use lookup::Counts;
pub(crate) use merging::{merge, sum_runs};
pub(crate) use overlap::overlap;
pub(crate) use phrases::PhraseRows;
pub(crate) use table::Table;
