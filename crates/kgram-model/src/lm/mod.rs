//! Language models: the probability of each word after the words before it.

mod builder;
mod ends;
mod estimate;
mod model;
mod parts;
mod probing;
mod score;
mod state;
mod stored;
mod term;

pub use builder::LanguageModelBuilder;
pub use ends::Ends;
pub use model::{LanguageModel, WordId};
pub use score::{Score, WordScore};
pub use state::State;
pub use term::Term;
