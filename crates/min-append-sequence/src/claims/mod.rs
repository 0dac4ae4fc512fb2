//! The arithmetic of the divisor methods.
//!
//! A source *claims* one turn at each standing n, from the one that it starts with. The claim's
//! *quotient* is d(n) / weight, where the method gives d. A schedule grants all claims in ascending
//! order of their quotients, and equal ones in the order of their sources.
//!
//! A quotient can be irrational, so it is never worked out. It is compared instead: exactly with
//! another in `quotient`, quickly with another in `estimate`, and exactly with a number in
//! `threshold`. Every method has n ≤ d(n) ≤ n + 1, which much of the arithmetic relies on.

mod estimate;
mod quotient;
mod threshold;

pub(crate) use estimate::{Estimate, Scale};
pub(crate) use quotient::Quotient;
pub(crate) use threshold::{Bracket, Threshold};

/// A source's claim to one turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub(crate) source: u32,
    /// The standing that the source has just before it takes the turn.
    pub(crate) standing: u64,
}
