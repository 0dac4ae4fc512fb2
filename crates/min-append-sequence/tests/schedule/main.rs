//! Compares every query with the definition.

mod course;
mod extremes;
mod pinned;
mod plain;
mod simulated;
