#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod counts;
mod course;
mod error;
mod even;
mod method;
mod pick;
mod picks;
mod schedule;
mod sequence;
mod source;
mod tie;
mod weighted;

pub use course::Course;
pub use error::{Error, MAX_SOURCES};
pub use method::Method;
pub use pick::Pick;
pub use picks::Picks;
pub use schedule::Schedule;
pub use sequence::{Sequence, Values};
pub use source::Source;
pub use tie::Tie;
