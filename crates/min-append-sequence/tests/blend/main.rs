//! Compares a blend with its written order, and holds it to its bounds.

mod builder;
#[cfg(feature = "serde")]
mod checkpoints;
mod epochs;
mod evenness;
mod packing;
mod pinned;
mod plain;
mod queries;
mod random;
mod recipes;
mod shares;
mod workers;
