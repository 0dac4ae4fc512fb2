//! Files that survive a crash.

mod access;
pub(crate) mod atomic;
#[cfg(feature = "prefix-ranker")]
pub mod learned;
#[cfg(any(feature = "phrases", feature = "prefix-ranker"))]
pub(crate) mod lock;
#[cfg(feature = "prefix-ranker")]
mod readable;
