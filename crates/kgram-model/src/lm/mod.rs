//! Language models: the probability of each word after the words before it.
//!
//! A [`LanguageModel`] is estimated from the counts of a [`WordModel`](crate::WordModel), in which
//! each document is a sentence. It knows the probabilities of the n-grams that it saw. For any
//! other it *backs off* to a shorter context, so it can score a sentence that it never saw.
//!
//! ```
//! use kgram_model::WordModel;
//! use kgram_model::lm::{Ends, LanguageModel};
//!
//! let lines = ["the tide turns", "the ferry leaves", "the ferry turns"];
//! let counts = WordModel::train(2, lines.map(|line| line.split(' ')))?;
//! let model = LanguageModel::estimate(&counts, 0)?;
//!
//! // Score whole sentences. The lower the perplexity, the likelier the text.
//! let fluent = model.score(["the", "tide", "leaves"], Ends::Both);
//! let garbled = model.score(["leaves", "tide", "the"], Ends::Both);
//! assert!(fluent.perplexity() < garbled.perplexity());
//!
//! // Or go word by word, and ask what may come next.
//! let mut state = model.start();
//! model.advance(&mut state, "the");
//! let (likeliest, _) = model.predict(&state, "").next().unwrap();
//! assert_eq!(likeliest, "ferry");
//! # Ok::<(), kgram_model::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Score many texts quickly | [`LanguageModel::score_each`], which gives a [`Score`] for each |
//! | Drive a decoder or a beam search | [`LanguageModel::advance`], with a [`State`] for each hypothesis |
//! | Store a model, and use it where it lies | [`LanguageModel::write_to`] and [`LanguageModel::open`] |
//! | Prune by order, limit the words, or estimate within a budget of memory | [`Estimator`] |
//! | Make a model a quarter of the size | [`LanguageModel::to_compact`] |
//! | Score with a binary file of KenLM's | [`KenlmModel`] |
//! | Bring in n-grams from another toolkit | [`LanguageModelBuilder`] |
//! | Take the n-grams out | [`LanguageModel::try_for_each_ngram`] |

// The layers, from the bottom up. Each imports only from those before it.
mod ngram;

mod probing;

mod trie;

mod estimate;

// The public types, and their stored form.
mod builder;
mod counted;
mod ends;
mod estimator;
mod form;
mod kenlm;
mod model;
mod score;
mod state;
mod stored;
#[cfg(feature = "tempfile")]
mod stream;
mod term;

pub use builder::LanguageModelBuilder;
#[cfg(feature = "tempfile")]
pub use counted::Estimate;
pub use ends::Ends;
pub use estimator::Estimator;
pub use kenlm::{KenlmModel, KenlmState};
pub use model::{LanguageModel, WordId};
pub use score::{Score, WordScore};
pub use state::State;
#[cfg(feature = "tempfile")]
pub use stream::StreamEstimator;
pub use term::Term;
