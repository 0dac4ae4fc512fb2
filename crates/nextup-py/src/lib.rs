//! The extension module of the Python package `nextup`.
//!
//! It only wires: it takes Python's values apart, calls a library without the interpreter's lock where
//! that may take long, and makes Python's values of the answer. The doc comments of the classes and
//! their methods are the docstrings. `python/nextup/_nextup.pyi` has their types.

#![allow(
    clippy::too_many_arguments,
    reason = "the keyword arguments stand for the libraries' builders"
)]

// What the classes share.
mod arguments;
mod corpus;
mod errors;
mod files;
mod job;
mod results;

// The classes.
mod blend;
mod composer;
mod counts;
mod kenlm;
mod language_model;
mod packing;
mod phrase_index;
mod ranker;
mod recipes;
mod schedule;

use pyo3::prelude::*;

#[pymodule]
mod _nextup {
    #[pymodule_export]
    use crate::{
        blend::Blend,
        composer::{Composer, Composition, Reading},
        counts::WordModel,
        kenlm::{BaseModel, FullScoreReturn, State},
        language_model::LanguageModel,
        packing::{Epochs, Packing, Shards},
        phrase_index::PhraseIndex,
        ranker::Ranker,
        recipes::{cap_of_epochs, shares_by_temperature, weights_by_size, weights_from_shares},
        schedule::Schedule,
    };
}
