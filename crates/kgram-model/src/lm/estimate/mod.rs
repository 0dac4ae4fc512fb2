//! Estimates probabilities from counts.

mod from_table;
mod kneser_ney;

pub(super) use kneser_ney::estimate;
