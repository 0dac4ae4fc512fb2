//! What a mix takes its weights for, and how it orders and remembers its sources.

use std::path::PathBuf;

/// The options of a [`Mixer`](super::Mixer), and of a [`Plan`](super::Plan).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) seed: Option<u64>,
    pub(super) size: Size,
    pub(super) temperature: Option<f64>,
    pub(super) index: Option<PathBuf>,
}

/// What the weights are shares of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// Rows.
    #[default]
    Rows,
    /// The bytes of the rows, unpacked and without their endings. Rows are left whole.
    Bytes,
    /// The number in a field of each row of JSON, or the length of its array. Rows are left whole.
    Field(String),
    /// Tokens, which are packed into sequences. Each line is then
    /// `{"source": NAME, "input_ids": [...]}`, and positions, counts and caps are of sequences.
    Packed {
        /// The tokens in a sequence: from 1 to 16,777,216.
        len: u32,
        /// The field of each row of JSON that has its token ids.
        field: String,
        /// The token that follows each document.
        end_token: Option<u32>,
    },
}

impl Options {
    /// Takes shares of rows, and shuffles nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shuffles each epoch: the first source's by this seed, the next one's by one more, and so on.
    pub fn seed(self, seed: Option<u64>) -> Self {
        Self { seed, ..self }
    }

    /// Sets what the weights are shares of.
    pub fn size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    /// Weighs each source by its size to the power 1 / `temperature`. The table must have no weights.
    pub fn temperature(self, temperature: Option<f64>) -> Self {
        Self {
            temperature,
            ..self
        }
    }

    /// Keeps what was counted in this file, so that a later run opens only the shards that it reads
    /// from. A source that has changed since, in a way that would change the order, is then an error.
    pub fn index(self, index: Option<PathBuf>) -> Self {
        Self { index, ..self }
    }
}
