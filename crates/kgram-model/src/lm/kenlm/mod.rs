//! KenLM's probing binary files, which are scored where they lie.
//!
//! Such a file keeps only a hash of each n-gram, so its n-grams cannot be listed, and nothing can be
//! predicted from it or converted.

mod file;
mod hashing;
mod model;

pub use model::{KenlmModel, KenlmState};
