//! Estimates probabilities from counts.

mod grams;
mod kneser_ney;

pub(super) use kneser_ney::estimate;
