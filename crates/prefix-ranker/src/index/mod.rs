//! Writes a ranker's dictionary as an index, and opens one.
//!
//! An index is one stored segment. It is used where it lies if this release would have written the
//! same rows. Otherwise only its entries are read, and the dictionary is built again from them.

mod folding_field;
mod opening;
mod writing;

pub(crate) use opening::open;
pub(crate) use writing::write;
