//! The layer under a [`Schedule`](crate::Schedule), which hides the difference between an even
//! schedule and a weighted one.
//!
//! An [`Engine`] answers for positions that have a pick, and takes that on trust. An [`Extent`]
//! knows which positions those are. A [`Cursor`] visits ascending positions of an engine.
//!
//! From the bottom up, the files are `sources`, `solver`, and then `cursor`, `extent` and `many`.

mod cursor;
mod extent;
mod many;
mod solver;
mod sources;

pub(crate) use cursor::Cursor;
pub(crate) use extent::Extent;
pub(crate) use many::{Request, answer_requests};
pub(crate) use solver::Engine;
