//! The stages of a blend.

pub(crate) mod split;
pub(crate) mod stage;
pub(crate) mod tree;
