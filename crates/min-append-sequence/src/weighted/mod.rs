mod curve;
mod seeker;
mod tournament;

pub(crate) use seeker::{Taken, Weighted};
pub(crate) use tournament::Tournament;
