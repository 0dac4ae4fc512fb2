//! Lists that may be too long for memory: written once, sorted if need be, and read in order.

mod record;
mod sorter;
mod spool;

pub(crate) use record::{Field, Record, with_limbs};
pub(crate) use sorter::Sorter;
pub(crate) use spool::{Scratch, Spool, SpoolReader};
