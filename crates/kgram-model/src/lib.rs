#![doc = include_str!("../README.md")]

// The layers, from the bottom up. Each imports only from those before it.
mod machine;

mod store;

mod scratch;

mod vocabulary;

mod counts;

mod generate;

pub mod lm;

pub mod phrases;

#[doc(hidden)]
pub mod threads;

// The public types.
mod constraints;
mod continuation;
mod error;
mod memory;
mod model;
mod model_kind;
mod prompt;
mod quality;
mod sampler;
mod token;
mod trainer;

pub use constraints::{Constraints, Obstacle};
pub use continuation::Continuation;
pub use error::Error;
pub use lm::{Ends, LanguageModel, LanguageModelBuilder, Score, State, Term, WordId, WordScore};
pub use model::{CountModel, Model, WordModel};
pub use model_kind::Vocabulary;
pub use phrases::PhraseIndex;
pub use prompt::Prompt;
pub use quality::Quality;
pub use sampler::Sampler;
pub use token::{AsToken, Token};
pub use trainer::{CountTrainer, Trainer, WordTrainer};

/// The greatest context length k.
pub const MAX_K: usize = 255;

/// The greatest length of a [`LanguageModel`]'s n-grams.
pub const MAX_ORDER: usize = 12;

/// The most tokens that a continuation can be asked to include.
pub const MAX_INCLUDED: usize = 4;

/// The most tokens in one continuation.
pub const MAX_LENGTH: usize = 100_000_000;

/// The most distinct runs in a table. Rows are numbered by `u32`, and a few numbers after the last
/// row have meanings of their own.
const MAX_ROWS: u64 = 4_000_000_000;

/// The hasher of every table here. Its hashes vary between runs, so none may reach a result.
type Hasher = ahash::RandomState;
type HashMap<K, V> = std::collections::HashMap<K, V, Hasher>;
