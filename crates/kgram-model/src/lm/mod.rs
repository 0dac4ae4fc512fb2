//! Language models: the probability of each word after the words before it.

mod builder;
mod estimate;
mod model;
mod parts;
mod probing;
mod score;
mod state;
mod stored;

pub use builder::{LanguageModelBuilder, Term};
pub use model::{LanguageModel, WordId};
pub use score::{Ends, Score};
pub use state::{State, WordScore};
