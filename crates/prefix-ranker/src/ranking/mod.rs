//! What changes beside a segment: its entries' states and scores, the leaders of its nodes, and
//! their deep-rank indexes. A segment with all of that is a [`Part`].

mod best_scores;
mod counted_set;
mod deep_index;
mod heat;
mod paged;
mod part;
mod rank_tree;
mod score;

pub(crate) use heat::Heat;
pub(crate) use paged::Paged;
pub(crate) use part::Part;
pub(crate) use score::{EntryState, Presence};
