//! The beam search over the words that were proposed.

mod beam;
mod first_word;
mod lattice;
mod text_hash;

pub(crate) use first_word::{Candidate, candidates};
pub(crate) use lattice::Lattice;
