//! Files that survive a crash.

pub(crate) mod atomic;
pub mod learned;
