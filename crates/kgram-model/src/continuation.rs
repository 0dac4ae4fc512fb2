//! The text that a search or a sampler has found.

use std::fmt;

use crate::Vocabulary;
use crate::generate::GeneratedText;

/// The new tokens after a prompt, borrowed from their model `M`.
pub struct Continuation<'m, M> {
    model: &'m M,
    text: GeneratedText,
}

impl<'m, M: Vocabulary> Continuation<'m, M> {
    #[inline]
    pub(crate) fn new(model: &'m M, text: GeneratedText) -> Self {
        Self { model, text }
    }

    /// Returns the new tokens, without the prompt.
    #[inline]
    pub fn tokens(
        &self,
    ) -> impl ExactSizeIterator<Item = M::Token<'m>> + DoubleEndedIterator + Clone {
        let symbols = self.text.symbols.iter();
        symbols.map(|&symbol| self.model.token(symbol))
    }

    /// Returns the quality of the part of the prompt that was used, and the new tokens after it.
    pub fn quality(&self) -> u64 {
        self.text.quality
    }
}

// A derived `Clone` would ask for `M: Clone`, though only a reference to the model is copied.
impl<M> Clone for Continuation<'_, M> {
    fn clone(&self) -> Self {
        Self {
            model: self.model,
            text: self.text.clone(),
        }
    }
}

impl<M: Vocabulary> fmt::Debug for Continuation<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tokens: Vec<_> = self.tokens().collect();
        f.debug_struct("Continuation")
            .field("tokens", &tokens)
            .field("quality", &self.quality())
            .finish()
    }
}
