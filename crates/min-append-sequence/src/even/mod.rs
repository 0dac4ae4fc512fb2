//! A schedule with equal weights and no caps.
//!
//! The lowest standing then goes next, whatever the method, so the picks run in *rounds*. There is
//! one round for each standing. Its *members* are the sources that started at that standing or
//! below, and they take one turn each, in the order of their indices. Successive rounds with the
//! same members form a *phase*.
//!
//! So a position is found in two steps. `phases` turns it into a phase, a standing and a *rank*
//! within the round. Then `holes` or `wavelet` finds the phase's member of that rank. `rounds` joins
//! the two steps, and `batch` and `walker` take them faster for many positions.

mod batch;
mod counts;
mod holes;
mod phases;
mod rounds;
mod walker;
mod wavelet;

pub(crate) use batch::Batch;
pub(crate) use counts::Counts;
pub(crate) use rounds::Rounds;
pub(crate) use walker::Walker;
