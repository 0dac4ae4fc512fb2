//! The stored forms. `docs/formats.md` describes them.

pub(crate) mod language_model;
mod model;
mod stream;

pub(crate) use model::{VERSION as MODEL_VERSION, read_ids, read_words, write_ids, write_words};
