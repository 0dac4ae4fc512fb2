//! Tests of the whole ranker against plain solvers. They are inside the crate because they also
//! check the invariants of its layers.
//!
//! A `trial` makes random `changes` to a ranker and to a `model` of it, and compares their answers to
//! `prefix_queries`, `prefixes_of` and `searches`, which go by `terms` and `fits`, and its log of `lessons`.
//! `random_operations` has the trials that are run.

mod changes;
mod distances;
mod fits;
mod item;
mod lessons;
mod model;
mod prefix_queries;
mod prefixes_of;
mod random_operations;
mod searches;
mod shape;
mod terms;
mod trial;
mod typos;
