//! Files that survive a crash.

pub(crate) mod atomic;
mod draft;
pub mod learned;
mod lock;
