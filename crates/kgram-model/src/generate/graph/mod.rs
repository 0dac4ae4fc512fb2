//! The graph whose nodes are contexts of k symbols, and whose edges are runs.

mod favourites;
mod ladder;
mod nearby;
mod run_graph;
mod subgraph;
mod walks;

pub(crate) use favourites::Favourite;
pub(crate) use ladder::Rung;
pub(crate) use nearby::Nearby;
pub(crate) use run_graph::Graph;
pub(crate) use subgraph::Subgraph;
pub(crate) use walks::Walks;
