//! The runs as a graph, and the longest walks in it.
//!
//! A *node* is a context of k symbols. An *edge* is a run: it leads from the context of its first k
//! symbols to that of its last k, and adds its last symbol to a text. A text is therefore a walk,
//! and its quality is the least count among the edges of that walk.
//!
//! This layer knows nothing of prompts or constraints.

mod favourites;
mod ladder;
mod longest;
mod nearby;
mod run_graph;
mod subgraph;
mod walks;
mod walks_at_floor;

pub(crate) use favourites::Favourite;
pub(crate) use ladder::Rung;
pub(crate) use run_graph::Graph;
pub(crate) use subgraph::Subgraph;
pub(crate) use walks::WalkTable;
pub(crate) use walks_at_floor::WalksAtFloor;
