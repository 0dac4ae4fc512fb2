//! What comes before the keys that are read.

use std::sync::Arc;

use kgram_model::State;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Context {
    pub(crate) state: State,
    /// The last token before the input, which is empty at the start of a sentence. It is `None` if
    /// the keys are only the rest of an input.
    pub(crate) last_token: Option<Arc<str>>,
}

impl Context {
    /// Returns the context of the keys after some words that were fixed.
    pub(crate) fn within_input(state: State) -> Self {
        Self {
            state,
            last_token: None,
        }
    }
}
