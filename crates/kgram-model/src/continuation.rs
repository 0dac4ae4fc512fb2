use std::fmt;

use crate::Vocabulary;
use crate::generate::Text;

/// The new tokens after a prompt, borrowed from their model `M`.
pub struct Continuation<'m, M> {
    model: &'m M,
    text: Text,
}

impl<'m, M: Vocabulary> Continuation<'m, M> {
    #[inline]
    pub(crate) fn new(model: &'m M, text: Text) -> Self {
        Self { model, text }
    }

    /// Returns the new tokens, without the prompt.
    #[inline]
    pub fn tokens(
        &self,
    ) -> impl ExactSizeIterator<Item = M::Token<'m>> + DoubleEndedIterator + Clone {
        self.text
            .symbols
            .iter()
            .map(|&symbol| self.model.token(symbol))
    }

    /// Returns the quality of the part of the prompt that was used, and the new tokens after it.
    pub fn quality(&self) -> u64 {
        self.text.quality
    }
}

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
        f.debug_struct("Continuation")
            .field("tokens", &self.tokens().collect::<Vec<_>>())
            .field("quality", &self.quality())
            .finish()
    }
}
