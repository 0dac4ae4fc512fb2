//! A schedule with any weights, standings and caps.
//!
//! The picks are all the sources' claims in ascending order. A [`Seeker`] finds the state at any
//! position in O(M) time, and a [`Tournament`] goes on from there in O(log M) time a pick.
//!
//! From the bottom up, the files are `claimants`, `curve`, `seeker` and `tournament`.

mod claimants;
mod curve;
mod seeker;
mod tournament;

pub(crate) use seeker::{NewTurns, Seeker};
pub(crate) use tournament::{Tournament, is_stepping_faster};
