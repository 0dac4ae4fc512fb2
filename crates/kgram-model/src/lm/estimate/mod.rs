//! Estimates a language model from counts, by interpolated modified Kneser-Ney.
//!
//! The mathematics is in [`kneser_ney`]. It reads each order as a sorted stream, and knows nothing
//! of where the n-grams come from or go to. The other files take a table of counts through it:
//!
//! 1. [`from_table`] reads the n-grams of every length off the table, into arrays.
//! 2. [`in_memory`] streams those arrays through the mathematics, first to adjust the counts and
//!    then to smooth them, and collects the results.
//! 3. [`to_probing`] puts the results into hash tables.
//!
//! [`estimate`] runs the three steps. [`streaming`] takes a text of any size through the same
//! mathematics, by sorting.

mod fallback_orders;
mod from_table;
mod in_memory;
mod kneser_ney;
mod steps;
pub(super) mod streaming;
mod to_probing;

pub(super) use fallback_orders::FallbackOrders;
pub(super) use kneser_ney::Thresholds;
pub(super) use steps::estimate;
