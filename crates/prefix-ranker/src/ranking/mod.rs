//! What changes beside a segment: its entries' scores, first pages, and deep-rank indexes.

mod counted_set;
mod deep_index;
mod paged;
mod part;
mod rank_tree;
mod score;

pub(crate) use paged::Paged;
pub(crate) use part::Part;
pub(crate) use score::{EntryState, Presence};
