//! What changes beside a segment: its entries' scores, first pages, and deep-rank indexes.

mod deep;
mod paged;
mod part;
mod rank_tree;
mod score;
mod unused;

pub(crate) use paged::Paged;
pub(crate) use part::Part;
pub(crate) use score::{Presence, Standing};
