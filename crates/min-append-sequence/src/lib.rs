#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod counts;
mod course;
mod error;
mod even;
mod method;
mod picks;
mod schedule;
mod sequence;
mod source;
mod tie;
mod weighted;

pub use course::Course;
pub use error::Error;
pub use method::Method;
pub use picks::{Pick, Picks};
pub use schedule::Schedule;
pub use sequence::{Sequence, Values};
pub use source::Source;
pub use tie::Tie;

/// The most sources that a schedule can have.
pub const MAX_SOURCES: usize = 100_000_000;
