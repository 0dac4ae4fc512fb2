//! All the guessing.

pub(crate) mod chosen;
pub(crate) mod columns;
pub(crate) mod format;
pub(crate) mod list;
pub(crate) mod total;
