//! The layer under a [`Blend`](crate::Blend), which follows the rule in `ORDER.md`.
//!
//! A blend is a timeline of stages, within each of which the weights are fixed. A stage deals its
//! picks down a Huffman tree whose leaves are the sources, and each node of the tree splits the
//! picks that reach it between its two sides by rounding. What a source gains or loses by that
//! rounding is its debt, which the next stage takes over.
//!
//! From the bottom up, the files are `sides`, `dial`, `split`, `huffman`, `dealer`, `tree`, `stage`,
//! `stage_list`, `timeline`, `draft` and `checkpoint`.

#[cfg(feature = "serde")]
mod checkpoint;
mod dealer;
mod dial;
mod draft;
mod huffman;
mod sides;
mod split;
mod stage;
mod stage_list;
mod timeline;
mod tree;

#[cfg(feature = "serde")]
pub(crate) use checkpoint::Checkpoint;
pub(crate) use dealer::Dealer;
pub(crate) use draft::Draft;
pub(crate) use stage::{Stage, stages_from};
pub(crate) use timeline::Timeline;
