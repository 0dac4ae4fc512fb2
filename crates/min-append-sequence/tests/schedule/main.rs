//! Compares every query with the definition.

mod arguments;
mod course;
mod extremes;
mod pinned;
mod plain;
mod random;
mod rounds;
mod simulated;
