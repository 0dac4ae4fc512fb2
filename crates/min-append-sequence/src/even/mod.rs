mod counts;
mod holes;
mod rounds;
mod wavelet;

pub(crate) use counts::Counts;
pub(crate) use rounds::{Rounds, Walker};
