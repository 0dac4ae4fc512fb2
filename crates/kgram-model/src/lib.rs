#![doc = include_str!("../README.md")]

mod constraints;
mod continuation;
mod counts;
mod error;
mod generate;
pub mod lm;
mod machine;
mod model;
mod model_kind;
mod prompt;
mod quality;
mod sampler;
mod store;
mod trainer;
mod vocabulary;
mod word_model;

pub use constraints::{Constraints, Obstacle};
pub use continuation::Continuation;
pub use error::Error;
pub use lm::{Ends, LanguageModel, LanguageModelBuilder, Score, State, Term, WordId, WordScore};
pub use model::Model;
pub use model_kind::Vocabulary;
pub use prompt::Prompt;
pub use quality::Quality;
pub use sampler::{OwnedSampler, Sampler};
pub use trainer::{Trainer, WordTrainer};
pub use word_model::WordModel;

/// The greatest context length k.
pub const MAX_K: usize = 255;

/// The greatest length of a [`LanguageModel`]'s n-grams.
pub const MAX_ORDER: usize = 12;

/// The most tokens that a continuation can be asked to include.
pub const MAX_INCLUDED: usize = 4;

/// The most tokens in one continuation.
pub const MAX_LENGTH: usize = 100_000_000;

/// The hasher of every table here. Its hashes vary between runs, so none may reach a result.
type Hasher = ahash::RandomState;
type HashMap<K, V> = std::collections::HashMap<K, V, Hasher>;
