#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod blend;
mod blend_builder;
mod blend_picks;
mod claims;
mod course;
mod engine;
mod epochs;
mod error;
mod even;
mod method;
mod packing;
mod pick;
mod picks;
mod recipes;
mod schedule;
mod sequence;
mod shards;
mod shares;
mod source;
mod stages;
mod tie;
mod weighted;
mod worker;

pub use blend::Blend;
pub use blend_builder::BlendBuilder;
pub use blend_picks::BlendPicks;
pub use course::Course;
pub use epochs::Epochs;
pub use error::{Error, MAX_SOURCES};
pub use method::Method;
pub use packing::{Packing, PackingCursor, Piece};
pub use pick::Pick;
pub use picks::Picks;
pub use recipes::{cap_of_epochs, shares_by_temperature, weights_by_size};
pub use schedule::Schedule;
pub use sequence::{Sequence, Values};
pub use shards::{ShardCursor, ShardRow, Shards, Stretch};
pub use shares::weights_from_shares;
pub use source::Source;
pub use tie::Tie;
pub use worker::Worker;
