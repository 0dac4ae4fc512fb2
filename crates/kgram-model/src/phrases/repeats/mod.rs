//! Finds the tokens that lie in a *window*, of some fixed length, that also begins at an earlier place.
//!
//! Equal windows are neighbours in a suffix array, so one pass over it finds each group of them, and
//! marks all but the earliest. The arrays of several shards are merged as sorted streams.
//!
//! The marks take a bit for each token. If those of all shards do not fit the budget, the shards are
//! taken in *batches*, and each batch is merged with every earlier one in turn.

mod merging;
mod stretches;
mod windows;

pub use stretches::{Repeat, Repeats};
