//! Compares the model with plain solvers.

mod batches;
mod counts;
mod golden;
mod kneser_ney;
mod language_model;
mod large;
mod phrases;
mod plain;
mod sampling;
mod search;
mod storage;
mod tokens;

use std::fmt::Debug;

use kgram_model::{
    Continuation, LanguageModel, LanguageModelBuilder, Model, Prompt, Sampler, State, Trainer,
    WordModel, WordTrainer,
};

/// The compiler checks this one.
#[test]
fn types_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + Clone + Debug>() {}

    is_shareable::<Model>();
    is_shareable::<WordModel>();
    is_shareable::<Trainer>();
    is_shareable::<WordTrainer>();
    is_shareable::<Prompt<Model>>();
    is_shareable::<Sampler<WordModel>>();
    is_shareable::<Continuation<Model>>();
    is_shareable::<LanguageModel>();
    is_shareable::<LanguageModelBuilder>();
    is_shareable::<State>();
    is_shareable::<kgram_model::lm::Estimator>();
    is_shareable::<kgram_model::lm::KenlmModel>();
    is_shareable::<kgram_model::PhraseIndex>();
}
