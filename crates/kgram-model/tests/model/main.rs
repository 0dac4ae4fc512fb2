//! Compares the model with plain solvers.

mod batches;
mod counts;
mod golden;
mod kneser_ney;
mod language_model;
mod large;
mod plain;
mod sampling;
mod search;
mod storage;

#[test]
fn types_can_be_shared_between_threads() {
    use kgram_model::{Continuation, Model, Prompt, Sampler, WordModel, WordTrainer};
    fn is_shareable<T: Send + Sync + Clone + std::fmt::Debug>() {}
    is_shareable::<(
        Model,
        WordModel,
        WordTrainer,
        kgram_model::LanguageModel,
        kgram_model::LanguageModelBuilder,
        kgram_model::State,
        Prompt<Model>,
        Sampler<WordModel>,
        Continuation<Model>,
    )>();
}
